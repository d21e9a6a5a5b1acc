"""The table's socket and the live pages, on a real server."""

import http.client
import json
from contextlib import ExitStack, closing
from http.cookies import SimpleCookie
from urllib.parse import urlencode

import pytest
from websockets.exceptions import ConnectionClosed

from barpoint.core.limits import MAX_REQUEST_BYTES
from barpoint.runtime.sockets import SOCKETS_PER_ACCOUNT
from tests.support import PASSWORD
from tests.support.sockets import Line, Seat, newcomer, seated_pair
from tools.sites.api import Api

pytestmark = pytest.mark.server


@pytest.fixture
def pair(server):
    mover, waiter = seated_pair(newcomer(server.url), newcomer(server.url), timer="relaxed")
    with mover, waiter:
        yield mover, waiter


def stored_version(server, seat):
    return Api(server.url).get(f"matches/{seat.match_id}/")["version"]


def close_code(line):
    with pytest.raises(ConnectionClosed) as closed:
        line.hear()
    return closed.value.rcvd.code


def test_a_play_reaches_the_opponent_and_a_spectator_and_a_repeat_does_nothing(server, pair):
    mover, waiter = pair
    with Seat(Api(server.url), mover.match_id) as spectator:
        command = mover.next_command() | {"id": "once"}
        answer = mover.ask(command)
        for line in (waiter, spectator):
            line.until(lambda state: state["version"] >= answer["number"])
            assert [step[:2] for step in line.heard[-1]["actions"][0]["steps"]] == command["steps"]
    assert mover.ask(command) == answer
    assert stored_version(server, mover) == waiter.state["version"]


def test_every_bad_message_gets_its_error_and_changes_nothing(server, pair):
    mover, waiter = pair
    good = mover.next_command()
    with Seat(newcomer(server.url), mover.match_id) as spectator:
        attempts = [
            (mover, good | {"steps": [[24, 1]]}, "illegal"),
            (mover, good | {"steps": good["steps"][:1]}, "illegal"),
            (mover, good | {"type": "double"}, "illegal"),
            (mover, good | {"version": good["version"] - 1}, "stale"),
            (waiter, good, "out_of_turn"),
            (spectator, good, "forbidden"),
            (mover, good | {"steps": "24/18"}, "malformed"),
            (mover, good | {"type": ["play"]}, "malformed"),
            (mover, good | {"id": "\ud800"}, "malformed"),
            (mover, {"type": "explain", "node": "0"}, "malformed"),
            (mover, "not JSON", "malformed"),
            (mover, "[" * 4000, "malformed"),
            (mover, json.dumps(good).encode(), "malformed"),
            (mover, good | {"padding": "x" * 5000}, "too_large"),
            (mover, {"type": "chat", "text": "x" * 301}, "invalid"),
        ]
        answers = [line.ask(message) for line, message, _ in attempts]
    assert [answer["code"] for answer in answers] == [code for *_, code in attempts]
    assert stored_version(server, mover) == good["version"]
    assert mover.ask(good)["type"] == "ack"


def test_a_huge_message_closes_the_socket(pair):
    pair[0].send("x" * 100_000)
    assert close_code(pair[0]) == 1009


def test_a_flood_is_refused_and_then_cut_off(pair):
    flooder, other = pair
    with pytest.raises(ConnectionClosed):
        while True:
            flooder.send({"type": "ping"})
    assert close_code(flooder) == 4429
    assert "too_many" in {message.get("code") for message in flooder.heard}
    assert other.ask({"type": "chat", "text": "Still here."})["type"] == "ack"


def test_a_player_who_comes_back_is_told_what_they_missed(server):
    accounts = newcomer(server.url), newcomer(server.url)
    mover, waiter = seated_pair(*accounts)
    away = waiter.greeting["seat"]
    with mover:
        waiter.socket.close()
        assert mover.until(lambda state: not state["seats"][away]["connected"])["seats"][away]["back_by"]
        number = mover.ask(mover.next_command())["number"]
        with Seat(accounts[away], mover.match_id) as back:
            assert number in [action["number"] for action in back.greeting["actions"]]
            assert mover.until(lambda state: state["seats"][away]["connected"])["status"] == "playing"


def test_nothing_sent_during_a_match_holds_its_seed(server, pair):
    seed = server.seed_of(pair[0].match_id)

    def everything():
        answers = [Api(server.url).get(f"matches/{pair[0].match_id}/{part}") for part in ("", "record/")]
        return json.dumps([answers, pair[0].heard, pair[1].heard])

    assert seed not in everything()
    pair[0].ask({"type": "leave"})
    assert seed in everything()


def session_cookie(server):
    username, token = newcomer(server.url).get("accounts/me/")["username"], "x" * 32
    form = urlencode({"username": username, "password": PASSWORD, "csrfmiddlewaretoken": token})
    headers = {"Cookie": f"csrftoken={token}", "Content-Type": "application/x-www-form-urlencoded"}
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("POST", "/login/", form, headers)
        cookies = SimpleCookie("; ".join(connection.getresponse().headers.get_all("Set-Cookie")))
    return {"Cookie": f"sessionid={cookies['sessionid'].value}"}


def test_a_cookie_needs_our_origin(server, pair):
    cookie, path = session_cookie(server), f"/ws/matches/{pair[0].match_id}/"
    with Line(server.url, path, cookie | {"Origin": server.url}) as ours:
        assert ours.ask({"type": "chat", "text": "Hello."})["type"] == "ack"
    for origin in ({"Origin": "http://elsewhere.example"}, {"Origin": "null"}, {}):
        with Line(server.url, path, cookie | origin) as theirs:
            assert close_code(theirs) == 4403


@pytest.mark.parametrize(
    ("path", "headers", "code"),
    [
        ("/ws/matches/999999/", {}, 4404),
        ("/ws/nothing/", {}, 4404),
        ("/ws/live/event/999999/", {}, 4404),
        ("/ws/live/calls/1/", {}, 4403),
        ("/ws/live/tables/0/", {"Authorization": "Token guess"}, 4403),
    ],
)
def test_a_refused_socket_is_told_not_to_try_again(server, path, headers, code):
    with Line(server.url, path, headers) as line:
        assert close_code(line) == code


def test_an_account_has_only_so_many_sockets(server):
    account = newcomer(server.url)
    with ExitStack() as lines:
        for _ in range(SOCKETS_PER_ACCOUNT):
            lines.enter_context(Line(server.url, "/ws/live/tables/0/", account.headers)).hear("patch")
        assert (
            close_code(lines.enter_context(Line(server.url, "/ws/live/tables/0/", account.headers))) == 4429
        )


def test_the_lobby_hears_of_a_new_table(server):
    host = newcomer(server.url)
    with Line(server.url, "/ws/live/tables/0/") as viewer:
        viewer.hear("patch")
        name = host.post("matches/")["players"][0]
        for _ in range(3):
            if name in json.dumps(viewer.hear("patch")):
                break
    assert name in json.dumps(viewer.heard[1:])


def test_a_request_past_the_limit_is_refused_before_it_is_read(server):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("POST", "/api/v1/accounts/", headers={"Content-Length": MAX_REQUEST_BYTES + 1})
        response = connection.getresponse()
        assert (response.status, json.load(response)["code"]) == (413, "too_large")
