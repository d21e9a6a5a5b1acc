"""A pacing that another package registers is offered, and its answers are followed."""

import pytest
from django.test import Client

from barpoint.core.errors import Conflict
from tourney.desk.event_form import EventForm
from tourney.events import setup
from tourney.models import pacing


class FreePlay(pacing.Pacing):
    key, name = "free", "Play whom you find"
    options = frozenset({"days_per_round"})
    calls_matches = False
    why_fixed_at_the_start = "Free play is for the whole event."


@pytest.fixture(autouse=True)
def free_play(monkeypatch):
    monkeypatch.setitem(pacing.PACINGS, "free", FreePlay())


def test_the_api_takes_it(club, api):
    body = {"name": "Picnic", "format": "swiss", "pacing": "free"}
    answer = api(club.user("director")).post("/api/v1/events/", body, format="json").json()
    assert (answer["pacing"], answer["format"]) == ("free", "swiss")


@pytest.mark.parametrize(("key", "kept"), [("free", (None, 3)), ("auto", (4, 7)), ("", (4, 7))])
def test_the_form_offers_it_and_keeps_only_the_chosen_pacings_settings(club, key, kept):
    entered = {"name": "Picnic", "format": "swiss", "venue": "in-person", "boards": 4, "days_per_round": 3}
    form = EventForm(entered | {"pacing": key}, owner=club.user("director"), like=None, is_new=True)
    assert form.is_valid(), form.errors
    assert (form.settings["boards"], form.settings["days_per_round"]) == kept


def test_one_that_calls_nobody_gives_no_tables_and_is_no_league(club):
    night = club.start("round-robin", "ABCD", pacing="free")
    assert [(pairing.table, pairing.play_by) for pairing in night.ready()] == [(None, None)] * 6
    assert "It is a league" not in Client().get(night.event.get_absolute_url()).text


def test_it_can_refuse_to_be_taken_up_or_given_up_after_the_start(club):
    for before, after in (("free", "auto"), ("auto", "free")):
        with pytest.raises(Conflict, match="Free play is for the whole event"):
            club.start("swiss", "AB", pacing=before).do(setup.change_event, pacing=after)
