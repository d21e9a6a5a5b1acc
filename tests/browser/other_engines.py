"""Firefox and WebKit, driven through Selenium."""

import os
import signal
import socket
from contextlib import contextmanager, suppress

from selenium import webdriver
from selenium.common import TimeoutException, WebDriverException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.support.wait import WebDriverWait

from tests.support import PASSWORD, program
from tools.sites.api import direct
from tools.sites.processes import Web, free_port


class DriverProcess(Web):
    def is_ready(self):
        with suppress(OSError), direct.open(f"{self.url}/status", timeout=5):
            return True
        return False

    def stop(self):
        # xvfb-run passes no signal on, and its display's lock file goes only if Xvfb ends by itself.
        if self.child and self.child.poll() is None:
            os.killpg(self.child.pid, signal.SIGTERM)
        super().stop()


def _firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.failover_direct", False)
    options.set_preference("network.proxy.allow_bypass", False)
    return [program("geckodriver"), "--websocket-port=0"], options


def _webkit():
    options = webdriver.WebKitGTKOptions()
    return [program("xvfb-run"), "--auto-servernum", program("WebKitWebDriver")], options


ENGINES = {"firefox": _firefox, "webkit": _webkit}


@contextmanager
def launch(engine, site, folder):
    command, options = ENGINES[engine]()
    port = free_port()
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "TMPDIR": str(folder)}
    process = DriverProcess([*command, f"--port={port}"], folder / f"{engine}.log", environment, port)
    # Whatever is not for the site goes to a proxy on a port that is held here, and refuses it.
    with socket.socket() as dead_end, process:
        dead_end.bind(("127.0.0.1", 0))
        proxy = f"127.0.0.1:{dead_end.getsockname()[1]}"
        manual = {"proxyType": "manual", "httpProxy": proxy, "sslProxy": proxy, "noProxy": ["127.0.0.1"]}
        options.proxy = webdriver.Proxy(manual)
        direct_to_driver = ClientConfig(process.url, proxy=webdriver.Proxy({"proxyType": "direct"}))
        with webdriver.Remote(process.url, options=options, client_config=direct_to_driver) as driver:
            driver.set_window_size(1200, 900)
            yield Window(driver, site)


class Window:
    def __init__(self, driver, site):
        self.driver, self.site = driver, site

    def goto(self, path):
        self.driver.get(self.site + path)
        # WebKit can apply autofocus after the load, and keys meant for another field would then go there.
        settled = "() => [null, document.activeElement].includes(document.querySelector('[autofocus]'))"
        self.until(lambda: self.evaluate(settled), "the page's autofocus")

    def evaluate(self, function, *arguments):
        return self.driver.execute_script(f"return ({function})(...arguments)", *arguments)

    def until(self, holds, what):
        """A page may be replaced while it is being asked."""
        wait = WebDriverWait(self.driver, 60, 0.05, ignored_exceptions=[WebDriverException])
        try:
            return wait.until(lambda driver: holds())
        except TimeoutException:
            shown = self.evaluate("() => `${location}\\n${document.body.innerText}`")
            raise AssertionError(f"Gave up waiting for {what}, at {shown}") from None

    def find(self, selector, text=""):
        script = """(selector, text) => [...document.querySelectorAll(selector)]
          .find((found) => document.readyState === "complete" && found.getClientRects().length
            && found.textContent.includes(text))"""
        return self.until(lambda: self.evaluate(script, selector, text), f"{selector} with {text!r}")

    def click(self, selector, text=""):
        element = self.find(selector, text)
        self.evaluate("(element) => element.scrollIntoView({ block: 'center' })", element)
        element.click()

    def click_at(self, x, y):
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(round(x), round(y)).click()
        actions.perform()

    def log_in(self, username):
        self.goto("/login/")
        self.find("[name=username]").send_keys(username)
        self.find("[name=password]").send_keys(PASSWORD)
        self.click("main button", "Log in")
        self.find(".masthead .me", username)
