"""An event cannot be used against somebody, and pauses for different reasons do not undo each other."""

import pytest

from barpoint.core.errors import Forbidden, TooMany
from barpoint.core.limits import Rate
from games.models import Match
from tourney.events import adjudication, running, setup
from tourney.events.all_actions import offers
from tourney.events.entries import services as entries
from tourney.events.results import match_rulings, reports


@pytest.mark.parametrize(("accepts", "status"), [(False, "playing"), (True, "called")])
def test_only_an_entry_that_a_player_accepted_pauses_their_table(
    club, casual, white, accepts, status, django_capture_on_commit_callbacks
):
    table = casual().match
    night = club.open("swiss", "A", venue="online")
    entrant = night.do(entries.add_entrant, username="white")
    if accepts:
        entries.accept(entrant=entrant, by=white)
    with django_capture_on_commit_callbacks(execute=True):
        night.do(running.start)
    assert Match.objects.get(pk=table.pk).status == status


@pytest.mark.parametrize("put_out", [entries.withdraw, adjudication.disqualify, None])
def test_whoever_was_struck_off_cannot_rejoin_unaided(club, put_out):
    night = club.open("swiss", "AB")
    if put_out:
        night.rule(put_out, entrant=night["A"])
    entries.remove(entrant=night["A"], by=club.user("A") if put_out is entries.withdraw else club.director)
    with pytest.raises(Forbidden, match="Ask them to enter you again"):
        entries.join(event=night.event, user=club.user("A"))
    night.do(entries.add_entrant, username="A")
    entries.remove(entrant=night["A"], by=club.user("A"))
    assert entries.join(event=night.event, user=club.user("A")).status == "active"


def test_an_account_creates_only_so_many_events(club, monkeypatch):
    assert (setup.NEW_EVENTS.count, setup.NEW_EVENTS.seconds) == (300, 600)
    monkeypatch.setattr(setup, "NEW_EVENTS", Rate("new events", 1, 600))
    club.open("swiss")
    with pytest.raises(TooMany):
        club.open("swiss")


def test_the_director_can_pause_during_a_call_and_that_outlasts_it(club):
    night = club.start("swiss", "AB", venue="online")
    night.sit_down("AB")
    reports.call_director(entrant=night["A"], pairing=night.pairing("A-B"))
    assert "Pause the match" in dict(offers(night.pairing("A-B")))
    night.rule(match_rulings.pause_match, pairing=night.pairing("A-B"))
    club.clock.advance(3600)
    assert night.match("A-B").status == "paused"


def test_resuming_the_event_leaves_a_match_that_has_its_own_pause(club):
    night = club.start("swiss", "ABCD", venue="online")
    night.sit_down("ABCD")
    night.rule(match_rulings.pause_match, pairing=night.pairing("A-C"))
    night.rule(adjudication.pause_event)
    night.rule(adjudication.resume_event)
    assert (night.match("A-C").status, night.match("B-D").status) == ("paused", "playing")


def test_a_no_show_fires_although_that_player_has_a_match_in_a_paused_event(club):
    paused = club.start("swiss", "AB", venue="online")
    paused.sit_down("AB")
    paused.take_turns("A-B", 2)
    paused.rule(adjudication.pause_event)
    night = club.start("single-elimination", "AC", venue="online")
    night.sit_down("C")
    club.clock.advance(300)
    assert night.champions() == ["C"]
