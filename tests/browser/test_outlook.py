"""The outlook, the home page and an embed, on a real server."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.browser.club_night import ClubNight
from tests.support.rest import play_over_rest

pytestmark = pytest.mark.slow


def test_a_visitor_sees_the_chances_follow_the_results(visitor):
    night, page = ClubNight(visitor("outlook-director").api), visitor(phone=True)
    page.goto(night.page)
    favourites = page.locator("#outlook-chances li")
    expect(favourites).to_have_text(["Ann 25%", "Bob 25%", "Cyd 25%", "Dee 25%"], timeout=90_000)
    expect(page.locator("#outlook-time")).to_contain_text("Probably between")
    night.record_win("Cyd")
    expect(favourites).to_have_text(["Cyd 50%", "Ann 25%", "Dee 25%"])
    expect(page.locator("#standings")).to_contain_text("50%")


def test_the_form_says_when_it_ends_and_offers_lengths_that_fit(visitor):
    page = visitor("outlook-planner", locale="en-GB")
    page.goto("/events/new/")
    page.get_by_label("In person").check()
    page.locator("#players").fill("16")
    page.locator("[name=match_points]").fill("7")
    page.locator("[name=starts_at]").fill("2099-01-06T19:00")
    expect(page.locator("#takes")).to_contain_text(
        re.compile(r"16 players: ends about Wed,? 7 Jan, 0?0:3"), timeout=90_000
    )
    page.get_by_label("Closing time").fill("23:10")
    expect(page.locator("#advice")).to_contain_text("may run past closing time")
    page.get_by_role("button", name="To 3-5").click()
    expect(page.locator("#advice")).to_contain_text("should end in time")


def test_an_embedded_bracket_is_live_in_another_site_where_no_other_page_shows(visitor, server):
    director = visitor("outlook-embedder")
    night = ClubNight(director.api)
    director.goto(night.page)
    director.get_by_role("link", name="Embed", exact=True).click()
    line = director.locator("code.line").first.text_content()
    with director.context.browser.new_page() as page:
        refusals = []
        page.on("console", lambda said: "frame-ancestors" in said.text and refusals.append(said.text))
        # The server's other name makes it another site.
        page.goto(f"{server.url.replace('127.0.0.1', 'localhost')}/static/barpoint/site.css")
        page.set_content(f'{line}<iframe src="{server.url}{night.page}"></iframe>')
        bracket = page.frame_locator("iframe").first
        expect(bracket.get_by_text("Cyd").locator("visible=true")).to_have_count(1)
        night.record_win("Cyd")
        expect(bracket.get_by_text("Cyd").locator("visible=true")).to_have_count(2)
        assert len(refusals) == 1


def test_the_home_page_draws_a_match_in_play(visitor, server):
    players, page = [visitor(name).api for name in ("outlook-white", "outlook-black")], visitor()
    server.sql("UPDATE core_user SET is_approved_director = 1 WHERE username = 'outlook-white'")
    event = f"events/{players[0].post('events/', name='On the air', format='swiss', match_points='7')['id']}/"
    for player in players:
        player.post(f"{event}entrants/")
    page.goto("/")
    players[0].post(f"{event}start/")
    expect(page.locator("#in-play")).to_contain_text("On the air")
    play_over_rest(
        f"matches/{players[0].get(f'{event}pairings/')[0]['match']}/", players, random.Random(0), 4
    )
    expect(page.locator("#featured .board .checker").first).to_be_visible()
    players[0].post(f"{event}cancel/", reason="Seen.")
