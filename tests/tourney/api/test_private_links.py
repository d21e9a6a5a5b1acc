"""All that the holder of a private link can do on their pages, they can do by the API, and no more."""

import pytest

from tests.support.api_writes import WRITES, World, on
from tourney.events import player_actions
from tourney.events.entries import services as entries
from tourney.leagues.actions import FIXTURE
from tourney.models import Entrant

ROUTES = [route for route in WRITES if "passes/" in route and "notices/" not in route]
READS = ["", "entrants/", "pairings/", "fixtures/", "lobby/"]


@pytest.fixture
def world(db, clock, api):
    return World(clock, api, receiver=None)


def read(world, key, part=""):
    return world.did(f"get passes/{{key}}/{part}", on(key, by=None))


def test_every_button_of_a_player_has_a_call():
    paths = {"return": "ask-to-return", "confirm": "report", "call": "call-director", "accept-time": "accept"}
    tables = {
        "": player_actions.ENTRY,
        "stages/{id}/": player_actions.STAGE,
        "pairings/{id}/": player_actions.PAIRING,
        "fixtures/{pairing}/": FIXTURE,
    }
    buttons = {f"{under}{paths.get(key, key)}/" for under, actions in tables.items() for key in actions}
    assert {f"post passes/{{key}}/{path}" for path in [*buttons, "lobby/"]} == set(ROUTES)


@pytest.mark.parametrize("route", ROUTES)
def test_a_call_is_open_to_the_holder_alone(world, route):
    call = WRITES[route](world)
    key, *ids = call.ids
    holder = Entrant.objects.get(key=key)
    for by in (None, "director"):
        assert world.send(route, call._replace(ids=("x" * len(key), *ids), by=by)).status_code == 404
    if ids:
        outsider = world.link_of(world.start("swiss", "YZ")["Y"])
        refused = world.send(route, call._replace(ids=(outsider, *ids), by="director"))
        assert refused.status_code == (404 if "stages/" in route else 403)
    Entrant.objects.filter(pk=holder.pk).update(user=world.user("Claimant"))
    assert world.send(route, call).status_code == 404
    world.link_of(holder)
    world.did(route, call)


def test_a_link_that_has_been_claimed_reads_nothing(world):
    for part in READS:
        read(world, world.link, part)
    entries.claim(entrant=world.coming["Bare"], user=world.user("Claimant"))
    for part in READS:
        assert world.send(f"get passes/{{key}}/{part}", on(world.link, by=None)).status_code == 404


def test_two_holders_settle_their_match_and_no_other(world):
    pairing, other = world.night.ready()
    route = "post passes/{key}/pairings/{id}/report/"
    first, second = (world.link_of(entrant) for entrant in pairing.entrants)
    assert read(world, first)["id"] == pairing.first_id
    assert [each["id"] for each in read(world, first, "pairings/")] == [pairing.pk]
    assert world.send(route, on(first, other, by=None, winner=other.first_id)).status_code == 403

    result = {"winner": pairing.first_id, "scores": [3, 1]}
    reported = world.did(route, on(first, pairing, by=None, **result))
    assert (reported["status"], reported["reported_winner"]) == ("ready", pairing.first_id)
    confirmed = world.did(route, on(second, pairing, by=None, **result))
    assert (confirmed["status"], confirmed["scores"]) == ("finished", [3, 1])


def test_a_directors_token_adds_nothing_to_a_link(world):
    key = world.link_of(world.night["A"])
    assert world.did("post passes/{key}/withdraw/", on(key, by="director"))["status"] == "withdrawn"
    entry = world.night.event.rulings.latest("pk")
    assert (entry.kind, entry.by) == ("withdrew", None)


def test_a_holder_sees_who_has_entered_a_closed_event(world):
    made = world.did("post events/{id}/entrants/", on(world.invited.id, name="Guest"))
    world.did("post events/{id}/entrants/", on(world.invited.id, name="Other"))
    assert world.send("get events/{id}/entrants/", on(world.invited.id, by=None)).status_code == 403
    listed = read(world, made["private_url"].split("/")[-2], "entrants/")
    assert [each["name"] for each in listed] == ["Guest", "Other"]
    assert not any("private_url" in each for each in listed)


def test_a_holder_reads_the_lobby_and_their_fixtures(world):
    key = world.link_of(world.league["A"])
    world.did("post passes/{key}/lobby/", on(key, by=None, text="Hello"))
    said = read(world, key, "lobby/")[-1]
    assert (said["author"], said["text"]) == ("A", "Hello")
    assert [each["id"] for each in read(world, key, "fixtures/")] == [world.fixture.pk]
