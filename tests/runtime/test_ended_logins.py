"""A login that ends in one web process ends its sockets in every other."""

import http.client
import uuid
from contextlib import closing, suppress
from http.cookies import SimpleCookie
from urllib.parse import urlencode, urlsplit

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support import PASSWORD, program
from tests.support.sockets import Line, newcomer
from tools.sites.api import Api
from tools.sites.cluster import Cluster

CHAT = {"type": "chat", "text": "Still here."}


@pytest.fixture(
    params=[
        pytest.param("embedded", marks=pytest.mark.server),
        pytest.param("cluster", marks=pytest.mark.cluster),
    ]
)
def site(request, tmp_path):
    """The address that serves the pages, the one that holds the sockets, and the management command."""
    if request.param == "embedded":
        server = request.getfixturevalue("server")
        yield server.url, server.url, server.manage
    else:
        program("postgres"), program("redis-server")
        with Cluster(tmp_path) as cluster:
            yield *cluster.urls[:2], cluster.manage


class Player:
    """An account with a token, and a browser's session."""

    def __init__(self, url):
        self.url, self.name = url, f"player-{uuid.uuid4().hex[:8]}"
        self.api = Api(url).sign_up(self.name, PASSWORD)
        self.cookies = SimpleCookie(f"csrftoken={'x' * 32}")
        self.submit("/login/", username=self.name, password=PASSWORD)

    @property
    def cookie(self):
        return {"Cookie": "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())}

    def submit(self, path, **fields):
        form = urlencode({"csrfmiddlewaretoken": self.cookies["csrftoken"].value, **fields})
        with closing(http.client.HTTPConnection(urlsplit(self.url).netloc)) as connection:
            connection.request(
                "POST", path, form, self.cookie | {"Content-Type": "application/x-www-form-urlencoded"}
            )
            response = connection.getresponse()
        assert response.status == 302
        for header in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(header)


def assert_ended(line):
    assert line.hear("ack", "error")["code"] == "logged_out"
    with pytest.raises(ConnectionClosed) as closed:
        line.hear()
    assert closed.value.rcvd.code == 4403


def test_a_login_that_has_ended_neither_speaks_nor_listens(site):
    pages, sockets, manage = site
    host = newcomer(pages)
    match = host.post("matches/")["id"]
    newcomer(pages).post(f"matches/{match}/join/")
    new_password = {
        "old_password": PASSWORD,
        "new_password1": "another-long-one",
        "new_password2": "another-long-one",
    }
    suspend = "User.objects.named({!r}).update(is_active=False)"
    endings = [
        ({"cookie"}, lambda player: player.submit("/logout/")),
        (
            {"token"},
            lambda player: player.submit(f"/account/tokens/{player.api.get('tokens/')[0]['id']}/revoke/"),
        ),
        ({"cookie", "token"}, lambda player: player.submit("/account/password/", **new_password)),
        ({"cookie", "token"}, lambda player: manage("shell", "-c", suspend.format(player.name))),
    ]
    listeners = []
    for ends, end in endings:
        player = Player(pages)
        ways_in = {"cookie": player.cookie | {"Origin": sockets}, "token": player.api.headers}
        speakers = {way: Line(sockets, f"/ws/matches/{match}/", headers) for way, headers in ways_in.items()}
        calls = f"/ws/live/calls/{player.api.get('accounts/me/')['id']}/"
        for way in ends:
            listeners.append(Line(sockets, calls, ways_in[way]))
            listeners[-1].hear("patch")
        assert [line.ask(CHAT)["type"] for line in speakers.values()] == ["ack", "ack"]
        end(player)
        for way, line in speakers.items():
            with line:
                with suppress(ConnectionClosed):
                    line.send(CHAT)
                if way in ends:
                    assert_ended(line)
                else:
                    assert line.hear("ack", "error")["type"] == "ack"
    for line in listeners:
        with line:
            assert_ended(line)
