"""The home page."""

import json
import re
from datetime import timedelta
from html import unescape

import pytest
from django.db import connection

from tourney.clubs.models import Club
from tourney.clubs.services import found_club
from tourney.models import Event, Stage
from tourney.public import home

KNOCKOUT = "single-elimination"


def section(html, name):
    return re.search(rf'<section id="{name}".*?</section>', html, re.DOTALL)[0]


def test_it_shows_what_is_on_what_starts_next_and_the_latest_champions(club, client):
    for name, hours in (("Saturday", 90), ("Tonight", 2)):
        club.open(KNOCKOUT, name=name, starts_at=club.clock.now + timedelta(hours=hours))
    club.open(KNOCKOUT, name="Some day")
    club.start(KNOCKOUT, "ABCD", name="Going on")
    club.start(KNOCKOUT, ["Ann", "Bob"], name="Over").results("Bob>Ann")
    page = client.get("/").text
    assert "Going on" in section(page, "in-play") and "2 matches on" in page
    coming = section(page, "coming")
    assert coming.index("Tonight") < coming.index("Saturday") < coming.index("Some day")
    assert "Run by director" in coming and coming.count('data-style="until"') == 2
    assert "<b>Bob</b>" in section(page, "champions")


def test_the_live_board_prefers_an_events_match_and_follows_its_play(club, casual):
    assert "data-position" not in home.featured_match(0)
    casual()
    night = club.start(KNOCKOUT, "AB", venue="online")
    night.sit_down("AB")

    def board():
        return json.loads(unescape(re.search('data-position="(.*?)"', home.featured_match(0))[1]))["board"]

    before = board()
    night.take_turns("A-B", 2)
    assert board() != before and night.match("A-B").get_absolute_url() in home.featured_match(0)


def test_its_cost_does_not_grow_with_the_sites_age(club):
    if connection.vendor != "sqlite":
        pytest.skip("It counts SQLite's steps.")

    def steps_after(years):
        kinds = [
            {"status": "finished", "finished_at": club.clock.now},
            {"starts_at": club.clock.now - timedelta(days=9)},
            {"starts_at": club.clock.now + timedelta(days=9)},
            {},
        ]
        events = Event.objects.bulk_create(
            Event(name="Old", owner=club.director, **kind) for kind in kinds * 10 * years
        )
        Stage.objects.bulk_create(Stage(event=event, format=KNOCKOUT) for event in events)
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 10)
        home.events(0)
        connection.connection.set_progress_handler(None, 0)
        return len(steps)

    young = steps_after(1)
    assert steps_after(20) < 1.2 * young


def test_a_strangers_event_is_on_nobodys_home_page_but_their_own(club, client):
    club.director = club.user("stranger")
    own_club = found_club(by=club.director, name="Mine", time_zone="UTC")
    for where in (None, own_club):
        club.open(KNOCKOUT, name="Buy cheap watches", club=where)
    club.start(KNOCKOUT, "AB", name="Buy cheap watches", venue="online").sit_down("AB")
    club.start(KNOCKOUT, "CD", name="Buy cheap watches").results("C>D")
    assert "cheap watches" not in client.get("/").text
    client.force_login(club.director)
    assert "cheap watches" in client.get("/").text
    Club.objects.update(approved=True)
    assert home.events(0).count("cheap watches") == 1
