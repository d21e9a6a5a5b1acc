"""A league's match arranged across time zones, and a lobby's chat, by clicking."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tools.sites.processes import wait_until

pytestmark = pytest.mark.slow


def open_league(director, *players, **settings):
    settings = {"format": "round-robin", "pacing": "arranged", "match_points": "3"} | settings
    event = f"events/{director.api.post('events/', name='The Winter League', **settings)['id']}/"
    for player in players:
        player.api.post(f"{event}entrants/")
    return event


def test_two_players_in_different_zones_agree_a_time_and_meet_with_no_director(visitor):
    tokyo = visitor("league-tokyo", phone=True, timezone_id="Asia/Tokyo", locale="en-GB")
    lima = visitor("league-lima", timezone_id="America/Lima", locale="en-GB")
    event = open_league(lima, tokyo, lima)
    lima.api.post(f"{event}start/")
    for page in (tokyo, lima):
        page.goto(f"/{event}")
        page.get_by_role("link", name="Your fixtures").click()
    day = (datetime.now(UTC) + timedelta(days=2)).date()
    tokyo.get_by_label("Time 1").fill(f"{day}T21:30")
    tokyo.get_by_role("button", name="Propose").click()
    expect(lima.get_by_role("button", name="7:30")).to_be_visible()
    wait_until(lambda: not lima.api.get("notices/?unseen=1"), "the page to say that the proposal was seen")
    lima.get_by_role("button", name="7:30").click()
    expect(tokyo.locator(".fixture .success")).to_contain_text("21:30")
    assert lima.api.get("fixtures/")[0]["agreed_at"] == f"{day}T12:30:00Z"

    tokyo.get_by_role("button", name="I am ready to play now").click()
    expect(lima.get_by_text("league-tokyo is waiting for you.")).to_be_visible()
    lima.get_by_role("button", name="I am ready to play now").click()
    match = lima.api.get(f"{event}pairings/")[0]["match"]
    for page in (tokyo, lima):
        page.wait_for_url(f"**/{match}/")


def test_a_lobby_is_live_under_a_private_link_and_staff_delete_from_it(visitor):
    director, guest = visitor("lobby-director"), visitor(phone=True)
    event = open_league(director, venue="in-person")
    entrant = director.api.post(f"{event}entrants/", name="Zoë")["id"]
    guest.goto(director.api.get(f"entrants/{entrant}/")["private_url"])
    guest.get_by_role("link", name="Chat in the lobby").click()
    director.goto(f"/{event}desk/")
    director.get_by_role("link", name="Lobby", exact=True).click()

    guest.get_by_label("Your message").fill("Buy <b>my</b> dice")
    guest.get_by_role("button", name="Send").click()
    expect(director.get_by_role("log")).to_contain_text("Buy <b>my</b> dice")
    expect(guest.get_by_label("Your message")).to_have_value("")
    director.on("dialog", lambda dialog: dialog.accept())
    director.get_by_role("button", name="Delete").click()
    expect(guest.get_by_role("log")).to_contain_text("Staff deleted this line.")

    director.api.post(f"entrants/{entrant}/mute/", reason="Advertising.")
    guest.get_by_label("Your message").fill("Cheap!")
    guest.get_by_role("button", name="Send").click()
    expect(guest.locator("#problem")).to_contain_text("muted you")
    expect(guest.get_by_label("Your message")).to_have_value("Cheap!")


def test_a_refused_proposal_stays_in_its_own_form(visitor):
    player, others = visitor("refused-player", phone=True), [visitor(f"refused-{n}") for n in range(2)]
    player.api.post(f"{open_league(player, player, *others)}start/")
    player.goto("/fixtures/")
    first, second = (player.locator("article.fixture").nth(n) for n in range(2))
    second.get_by_text("Propose times").click()
    today = datetime.now(UTC).date()
    second.get_by_label("Time 1").fill(late := f"{today + timedelta(days=90)}T20:00")
    second.get_by_label("A note").fill("At the Anchor")
    second.get_by_role("button", name="Propose").click()
    expect(second.get_by_role("alert")).to_contain_text("after the play-by date")
    expect(second.get_by_role("alert")).to_be_in_viewport()
    expect(second.get_by_label("Time 1")).to_have_value(late)
    expect(first.get_by_role("alert")).to_have_count(0)

    second.get_by_label("Time 1").fill(f"{today + timedelta(days=2)}T20:00")
    second.get_by_role("button", name="Propose").click()
    expect(second).to_contain_text("has yet to answer your proposal")
    expect(second).to_contain_text("At the Anchor")
    expect(second.get_by_role("alert")).to_have_count(0)


def test_a_line_sent_as_the_network_dies_is_said_once_when_it_is_back(visitor):
    director = visitor("offline-lobby", phone=True)
    event = open_league(director)
    director.goto(f"/{event}lobby/")
    director.get_by_label("Your message").fill("Ten minutes")
    director.context.set_offline(True)
    director.get_by_role("button", name="Send").click()
    expect(director.locator("#problem")).to_contain_text("not sent")
    expect(director.get_by_label("Your message")).to_have_value("Ten minutes")
    director.context.set_offline(False)
    expect(director.get_by_label("Your message")).to_have_value("")
    expect(director.get_by_role("log").get_by_text("Ten minutes")).to_have_count(1)


def test_an_open_lobby_stops_for_whoever_is_struck_off(visitor):
    director, leaver, stayer = (visitor(f"struck-{name}") for name in ("director", "leaver", "stayer"))
    event = open_league(director, stayer)
    entrant = leaver.api.post(f"{event}entrants/")["id"]
    for page in (leaver, stayer):
        page.goto(f"/{event}lobby/")
    director.api.post(f"{event}lobby/", text="Welcome")
    expect(leaver.get_by_role("log")).to_contain_text("Welcome")
    assert director.request.delete(f"/api/v1/entrants/{entrant}/", headers=director.api.headers).ok
    director.api.post(f"{event}lobby/", text="Among ourselves")
    expect(stayer.get_by_role("log")).to_contain_text("Among ourselves")
    expect(leaver.locator("#stream .logged-out")).to_have_count(1)
    expect(leaver.get_by_role("log")).not_to_contain_text("Among ourselves")
