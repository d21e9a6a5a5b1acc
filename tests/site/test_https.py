"""The Caddy set-up, with Pebble as the certificate authority. Everything is on loopback."""

import json
import re
import socket
import ssl
from contextlib import ExitStack, suppress
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode
from urllib.request import HTTPSHandler, ProxyHandler, build_opener

import pytest
import yaml
from websockets.sync.client import connect

from barpoint.site.online.plan import caddy_site
from tests.support import PASSWORD, ROOT, program
from tests.support.certificates import loopback_certificate
from tests.support.server import Server
from tools.sites.cluster import COMPOSE_FILE
from tools.sites.processes import Process, free_port, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.server]
DOMAIN = "club.example.org"
OPTIONS = """{{
	admin off
	skip_install_trust
	default_bind 127.0.0.1
	http_port {http}
	https_port {https}
	ocsp_stapling off
	cert_issuer acme {{
		dir {directory}
		test_dir {directory}
		trusted_roots {trusted}
	}}
}}
"""


class Listener(Process):
    def __init__(self, command, log, environment, port):
        super().__init__(list(map(str, command)), log, environment)
        self.port = port

    def is_ready(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False


class Internet:
    """A DNS server for which every name is 127.0.0.1, a certificate authority, and a browser."""

    def __init__(self, folder, running):
        self.folder, self.running = folder, running
        self.http, self.https, dns, control, acme, management = (free_port() for _ in range(6))
        self.directory, self.trusted = f"https://127.0.0.1:{acme}/dir", loopback_certificate(folder)
        command = [
            program("pebble-challtestsrv"),
            f"-dns01=127.0.0.1:{dns}",
            f"-management=127.0.0.1:{control}",
        ]
        command += ["-defaultIPv6=", "-http01=", "-https01=", "-tlsalpn01="]
        running.enter_context(Listener(command, folder / "dns.log", {}, control))
        pebble = {"listenAddress": f"127.0.0.1:{acme}", "managementListenAddress": f"127.0.0.1:{management}"}
        pebble |= {"certificate": str(self.trusted), "privateKey": str(self.trusted)}
        pebble |= {"httpPort": self.http, "tlsPort": self.https}
        (folder / "pebble.json").write_text(json.dumps({"pebble": pebble}))
        command = [program("pebble"), "-config", folder / "pebble.json", "-dnsserver", f"127.0.0.1:{dns}"]
        steady = {"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0"}
        running.enter_context(Listener(command, folder / "pebble.log", steady, management))
        opener = build_opener(
            ProxyHandler({}), HTTPSHandler(context=ssl.create_default_context(cafile=self.trusted))
        )
        root = opener.open(f"https://127.0.0.1:{management}/roots/0").read().decode()
        self.trust = ssl.create_default_context(cadata=root)

    def start_caddy(self, site, **variables):
        (self.folder / "Caddyfile").write_text(OPTIONS.format_map(vars(self)) + site)
        command = [program("caddy"), "run", "--config", self.folder / "Caddyfile"]
        environment = {"HOME": str(self.folder), **variables}
        self.running.enter_context(Listener(command, self.folder / "caddy.log", environment, self.https))
        wait_until(self._has_certificate, "a certificate")

    def _has_certificate(self):
        with suppress(ssl.SSLError), self.socket():
            return True
        return False

    def socket(self):
        return self.trust.wrap_socket(
            socket.create_connection(("127.0.0.1", self.https)), server_hostname=DOMAIN
        )

    def ask(self, method, path, body=None, *, secure=True, **headers):
        connection = HTTPConnection("127.0.0.1", self.http)
        connection.sock = self.socket() if secure else None
        self.running.callback(connection.close)
        connection.request(method, path, body, {"Host": DOMAIN, **headers})
        return connection.getresponse()

    def post(self, path, body, **headers):
        headers["Content-Type"] = "application/json"
        return json.load(self.ask("POST", f"/api/v1/{path}", json.dumps(body), **headers))


@pytest.fixture
def internet(tmp_path):
    with ExitStack() as running:
        yield Internet(tmp_path, running)


def cookies_in(response):
    cookies = SimpleCookie()
    for header in response.headers.get_all("Set-Cookie"):
        cookies.load(header)
    return cookies


def check_the_site(internet):
    token = internet.post("accounts/", {"username": "ann", "password": PASSWORD})["token"]
    table = internet.post("matches/", {"opponent": "link"}, Authorization=f"Token {token}")["id"]
    plain = internet.ask("GET", "/login/", secure=False)
    assert plain.status == 308 and plain.headers["Location"].startswith(f"https://{DOMAIN}")
    page = internet.ask("GET", "/login/")
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000"
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.read().decode())[1]
    form = urlencode({"username": "ann", "password": PASSWORD, "csrfmiddlewaretoken": token})
    headers = {"Origin": f"https://{DOMAIN}", "Content-Type": "application/x-www-form-urlencoded"}
    login = internet.ask(
        "POST", "/login/", form, Cookie=f"csrftoken={cookies_in(page)['csrftoken'].value}", **headers
    )
    session = cookies_in(login)["sessionid"]
    assert login.status == 302 and session["secure"]
    address = f"ws://{DOMAIN}/ws/matches/{table}/"
    headers = {"Origin": f"https://{DOMAIN}", "Cookie": f"sessionid={session.value}"}
    with connect(address, sock=internet.socket(), additional_headers=headers, legacy=True) as line:
        greeting = json.loads(line.recv(timeout=60))
    assert (greeting["type"], greeting["seat"]) == ("state", 0)


def test_a_certificate_a_login_and_a_socket_through_the_commands_caddy(internet, tmp_path):
    with Server(tmp_path) as server:
        store = f"from barpoint.core.configuration.changes import change; change(address='https://{DOMAIN}')"
        server.manage("shell", "--no-imports", "-c", store)
        internet.start_caddy(caddy_site(DOMAIN, server.port))
        wait_until(lambda: internet.ask("GET", "/healthz").status == 200, "the address to be taken up")
        check_the_site(internet)


def test_and_through_the_clusters_caddy_with_one_web_process_down(internet, tmp_path):
    caddy = yaml.safe_load(COMPOSE_FILE.read_text())["services"]["caddy"]
    site = (ROOT / caddy["volumes"][0].partition(":")[0]).read_text()
    with Server(tmp_path, BARPOINT_URL=f"https://{DOMAIN}") as server:
        upstreams = f"127.0.0.1:{free_port()} 127.0.0.1:{server.port}"
        variables = {"BARPOINT_URL": f"https://{DOMAIN}", "BARPOINT_UPSTREAMS": upstreams}
        assert variables.keys() == caddy["environment"].keys()
        internet.start_caddy(site, **variables)
        check_the_site(internet)
