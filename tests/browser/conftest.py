import pytest
from playwright.sync_api import Locator, expect, sync_playwright

from tests.support import PASSWORD, chromium
from tests.support.board import log_in
from tools.sites.api import Api

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844}

expect.set_options(timeout=15_000)


# By module: while Playwright's event loop runs, Django refuses to touch a database in this thread.
@pytest.fixture(scope="module")
def browser(request):
    path = chromium(whole=getattr(request.module, "SHOWS_NOTIFICATIONS", False))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture(autouse=True)
def _actions_wait_for_forms(monkeypatch):
    """Playwright waits for the page that a click loads, but not for a form that is sent by script."""

    def waiting(action):
        def act(locator, *arguments, **options):
            action(locator, *arguments, **options)
            if not options.get("no_wait_after"):
                locator.page.locator("html[data-sending]").wait_for(state="detached")
                locator.page.wait_for_load_state()

        return act

    for name in ("click", "tap", "press"):
        monkeypatch.setattr(Locator, name, waiting(getattr(Locator, name)))


@pytest.fixture
def visitor(browser, server):
    """Open a page in a browser of its own. With a name it is signed up, and `page.api` has its token.

    A script error or a Content-Security-Policy violation on any page fails the test.
    """
    contexts, problems = [], []

    def open_page(username=None, *, phone=False, **options):
        options = {"viewport": PHONE if phone else DESKTOP, "reduced_motion": "reduce"} | options
        context = browser.new_context(base_url=server.url, has_touch=phone, **options)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
        page.api = Api(server.url).sign_up(username, PASSWORD) if username else Api(server.url)
        if username:
            log_in(page, username)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
