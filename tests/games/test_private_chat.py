"""The chat of a table that was kept for a friend is for its players, and whoever has the link."""

import pytest

from barpoint.core.errors import Forbidden
from games.services import chat, rematch, tables
from tests.support.sockets import Line, Seat, newcomer
from tests.support.tables import Driver


@pytest.fixture
def table(white, black):
    match = tables.open_table(host=white, opponent="link")
    tables.take_seat(match_id=match.pk, user=black, invite=match.invite)
    chat.say(match_id=match.pk, user=white, text="Between us")
    return Driver(match, (white, black)).ready()


@pytest.mark.parametrize("is_finished", [False, True])
def test_counting_ids_finds_none_of_it(table, client, api, onlooker, black, is_finished):
    if is_finished:
        table.send(0, "leave")
    client.force_login(onlooker)
    pages = [f"/matches/{table.id}/{page}" for page in ("", "replay/", "replay/frames/", "record.json")]
    calls = [f"/api/v1/matches/{table.id}/{call}" for call in ("", "record/", "chat/")]
    for answer in [*map(client.get, pages), *map(api(onlooker).get, calls), *map(api().get, calls)]:
        assert answer.status_code == 200
        assert "Between us" not in answer.text and table.match.invite not in answer.text
    assert "Between us" in api(black).get(calls[-1]).text
    with pytest.raises(Forbidden, match="whoever has their link"):
        chat.say(match_id=table.id, user=onlooker, text="Hello", invite="guess")


def test_a_rematch_is_as_private(table, white, black, onlooker):
    table.send(0, "leave")
    rematch.offer(match_id=table.id, user=white)
    again = rematch.offer(match_id=table.id, user=black).rematch
    said = chat.say(match_id=again.pk, user=white, text="Still between us")
    assert chat.history(match=again, user=onlooker) == []
    assert chat.history(match=again, user=onlooker, invite=table.match.invite) == [said]


@pytest.mark.server
def test_only_sockets_with_the_link_hear_it(server):
    host, friend, stranger, fan = (newcomer(server.url) for _ in range(4))
    match = host.post("matches/", opponent="link")
    path = f"/ws/matches/{match['id']}/"
    friend.post(f"matches/{match['id']}/join/", invite=match["invite"])
    with (
        Seat(host, match["id"]) as seat,
        Seat(stranger, match["id"]) as outside,
        Line(server.url, f"{path}?invite={match['invite']}", fan.headers) as inside,
    ):
        inside.hear("state")
        seat.ask({"type": "chat", "text": "Between us"})
        assert inside.hear("chat")["text"] == "Between us"
        assert inside.ask({"type": "chat", "text": "Between us too"})["type"] == "ack"
        assert outside.ask({"type": "chat", "text": "Hello"})["code"] == "forbidden"
        seat.ask({"type": "leave"})
        outside.until(lambda state: state["status"] == "finished")
        outside.send({"type": "sync"})
        outside.hear("state")
        assert "Between us" not in str(outside.heard)
