"""Both feeds, against what RFC 5545 requires."""

import re
from datetime import timedelta

import icalendar
import pytest

from tourney.clubs.services import found_club
from tourney.leagues import feeds
from tourney.models import Event


@pytest.fixture
def home(club):
    return found_club(by=club.director, name="The Anchor")


@pytest.fixture(params=["club", "player"])
def feed(request, club, home, client):
    path = f"/clubs/{home.slug}/calendar.ics" if request.param == "club" else feeds.feed_path(club.user("A"))
    return lambda: client.get(path).content


def test_an_empty_feed_has_a_component_and_no_event(feed):
    (zone,) = icalendar.Calendar.from_ical(feed()).subcomponents
    assert zone.name == "VTIMEZONE" and zone.to_tz().utcoffset(None) == timedelta(0)


def test_an_event_has_an_end_and_no_control_characters(club, home, feed):
    club.start("round-robin", "AB", club=home, pacing="arranged")
    Event.objects.update(name="Bell\a, \x1b[2Jnight;\x7f", description="One\r\nTwo\x0bEND:VEVENT")
    (entry,) = icalendar.Calendar.from_ical(feed()).walk("VEVENT")
    assert entry.decoded("dtend") > entry.decoded("dtstart")
    assert "Bell, [2Jnight;" in entry["summary"]
    assert not re.search(rb"[\x00-\x08\x0a-\x1f\x7f]", feed().replace(b"\r\n", b""))


def test_a_club_night_that_has_finished_ends_when_it_did(club, home, client, clock):
    night = club.start("single-elimination", "AB", club=home)
    clock.advance(3600)
    night.play_round()
    (entry,) = icalendar.Calendar.from_ical(client.get(f"/clubs/{home.slug}/calendar.ics").content).walk(
        "VEVENT"
    )
    assert entry.decoded("dtend") == clock.now
