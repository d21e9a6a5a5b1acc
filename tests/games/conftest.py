import uuid

import pytest

from games.engine import dice as engine_dice
from games.services import presence, tables
from tests.support.tables import Driver


def connect(table, seat):
    connection_id = uuid.uuid4()
    presence.arrive(match_id=table.id, seat=seat, connection_id=connection_id)
    return lambda: presence.depart(match_id=table.id, connection_ids=[connection_id])


def timeouts(table):
    return [action["kind"] for action in table.log if action.get("by") == "timeout"]


def outcome(table):
    return table.match.outcome, table.match.winner


@pytest.fixture
def onlooker(make_user):
    return make_user("onlooker")


@pytest.fixture
def dice(monkeypatch):
    """Rolls put in this list are thrown first. White opens with 3-1 unless it is changed."""
    script, real = [(3, 1)], engine_dice.roll
    monkeypatch.setattr(
        engine_dice, "roll", lambda *given: script.pop(0) if script else real("fixed", *given[1:])
    )
    return script


@pytest.fixture
def called(white, black, clock):
    """A match that an event has called; nobody is ready yet."""

    def call(variant="standard", length=1, owner="test", **options):
        players = tuple(tables.Occupant(user.username, user.pk) for user in (white, black))
        rules = tables.checked_rules(variant, {}, length)
        wanted = tables.NewMatch(
            owner=owner, title="Final", link="/", rules=rules, players=players, **options
        )
        [match] = tables.call_matches([wanted])
        return Driver(match, (white, black))

    return call
