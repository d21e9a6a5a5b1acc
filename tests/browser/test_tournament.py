import pytest
from playwright.sync_api import expect

from tests.support import PASSWORD
from tests.support.board import play_by_clicking


@pytest.mark.slow
def test_two_people_play_a_tournament_match_while_a_third_follows_the_bracket(visitor):
    director = visitor("organiser")
    director.goto("/events/new/")
    director.locator("[name=name]").fill("Winter <b>Open</b>")
    director.locator("[name=match_points]").fill("1")
    director.get_by_role("button", name="Create the event").click()
    event = director.url.removesuffix("desk/")

    at_desk, on_phone = visitor("at-a-desk"), visitor(phone=True)
    on_phone.goto(event)
    on_phone.get_by_role("link", name="Sign up to join").click()
    on_phone.get_by_label("Username").fill("on-a-phone")
    on_phone.get_by_label("Password").fill(PASSWORD)
    on_phone.get_by_role("button", name="Sign up").click()
    at_desk.goto(event)
    players = [at_desk, on_phone]
    for page in players:
        page.get_by_role("button", name="Join").click()

    follower = visitor()
    follower.goto(event)
    follower.evaluate("window.neverReloaded = true")
    expect(follower.get_by_role("heading", level=1)).to_have_text("Winter <b>Open</b>")
    director.get_by_role("button", name="Start the event").click()
    for page in players:
        page.get_by_role("link", name="Ready").click()
    expect(follower.locator(".bracket .pairing.playing")).to_have_count(1)

    play_by_clicking(players, until=lambda: at_desk.locator("#undo:enabled").count())
    version = at_desk.locator("#table").get_attribute("data-version")
    at_desk.reload()
    expect(at_desk.locator("#undo")).to_be_enabled()
    expect(at_desk.locator("#table")).to_have_attribute("data-version", version)

    play_by_clicking(players)
    (winner,) = [page for page in players if "You win" in page.locator("#status").inner_text()]
    expect(winner.locator("#status")).to_contain_text("bore off every checker")
    expect(follower.locator("#champion h2")).to_have_text("on-a-phone" if winner is on_phone else "at-a-desk")
    assert follower.evaluate("window.neverReloaded")
