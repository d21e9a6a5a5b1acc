import random

import pytest

from tests.stored import VERSIONS, notes, unpack
from tests.support import PASSWORD
from tests.support.rest import play_over_rest
from tests.support.server import Server
from tools.sites.api import Api
from tools.sites.processes import wait_until


def as_far_as(old, new):
    """`new`, less the fields and log entries that have been added since `old`."""
    if isinstance(old, dict):
        return {name: as_far_as(old[name], new[name]) for name in old}
    if isinstance(old, list):
        return [as_far_as(item, new[index]) for index, item in enumerate(old)]
    return new


@pytest.mark.server
@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.slow
def test_a_stored_site_opens_whole_replays_and_plays_on(version, tmp_path):
    unpack(version, tmp_path / "data")
    tokens, answers = notes(version)["tokens"], notes(version)["answers"]
    with Server(tmp_path, BARPOINT_SHOW_SECONDS="0") as server:
        director, *players = (Api(server.url, token) for token in tokens.values())
        for address, old in answers.items():
            assert as_far_as(old, director.get(address)) == old, address
        assert Api(server.url).post("tokens/", username="north", password=PASSWORD)["token"]

        unfinished = director.get("matches/")
        assert len({match["variant"] for match in unfinished}) >= 6
        for match in unfinished:
            state = play_over_rest(f"matches/{match['id']}/", players, random.Random(0), actions=6)
            assert state["version"] > match["version"] and state["outcome"] in (None, "played")
        play_over_rest(
            f"matches/{director.get('events/4/pairings/')[0]['match']}/", players, random.Random(0)
        )
        wait_until(lambda: director.get("events/4/")["status"] == "finished", "the online event to end")
        assert "No faults" in server.manage("audit")


@pytest.mark.server
@pytest.mark.slow
def test_events_in_awkward_states_become_events_of_one_stage_and_play_on(tmp_path):
    unpack("awkward/1", tmp_path / "data")
    stored = notes("awkward/1")
    with Server(tmp_path) as server:
        director = Api(server.url, stored["tokens"]["director"])
        wait_until(
            lambda: not server.sql("SELECT id FROM tourney_event WHERE is_catching_up"), "events to catch up"
        )
        for address, old in stored["answers"].items():
            assert as_far_as(old, director.get(address)) == old, address
        # Version 1 rated the newcomer for a corrected match that somebody else had played.
        assert director.get("players/f/")["experience"] == 0
        events = {event["name"]: f"events/{event['id']}/" for event in director.get("events/")}
        director.post(f"{events['Paused']}resume/", reason="Back.")
        match = director.get(f"{events['Paused']}pairings/")[0]["match"]
        assert director.get(f"matches/{match}/")["status"] == "called"
        director.post(f"{events['Open']}start/")
        for name in ("Open", "Draw proposed", "Round proposed", "Late entry", "Replaced"):
            while director.get(event := events[name])["status"] == "running":
                if ready := [p for p in director.get(f"{event}pairings/") if p["status"] == "ready"]:
                    director.post(f"pairings/{ready[0]['id']}/result/", winner=ready[0]["entrants"][0])
                else:
                    director.post(f"{event}release/")
        assert "No faults" in server.manage("audit")
