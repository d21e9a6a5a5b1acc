"""Events played on the site, by people who are called to their tables."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.board import play_by_clicking

pytestmark = pytest.mark.slow


def open_event(desk, players, bots=0, **settings):
    """The players join from the event's page, and the director starts it from the desk."""
    event = f"events/{desk.api.post('events/', seeding='as-entered', match_points='1', **settings)['id']}/"
    for player in players:
        player.goto(f"/{event}")
        player.get_by_role("button", name="Join").click()
        expect(player.get_by_role("heading", name="You are in")).to_be_visible()
    for _ in range(bots):
        desk.api.post(f"{event}entrants/", bot="easy")
    desk.goto(f"/{event}desk/")
    desk.get_by_role("button", name="Start the event").click()
    return f"/{event}"


def answer_the_call(player):
    player.locator(".call.waiting").get_by_role("link", name="Ready").click()
    expect(player.locator("#table")).to_have_attribute("data-status", re.compile("called|held|playing"))
    if player.locator("#new-variant").count():
        player.get_by_role("button", name="Ready").click()


def leave(player):
    player.locator("#leave").click()
    player.get_by_role("button", name="Leave and forfeit").click()


def test_an_online_swiss_pairs_itself_from_the_results_at_its_tables(visitor):
    desk, ann, bob = visitor("swiss-director"), visitor("swiss-ann"), visitor("swiss-bob", phone=True)
    event = open_event(desk, [ann, bob], bots=1, name="Quick Swiss", format="swiss")
    watcher = visitor()
    watcher.goto(event)
    expect(desk.locator(".desk-table .tag")).to_contain_text(["not ready", "not ready"])
    answer_the_call(ann)
    answer_the_call(bob)
    play_by_clicking([ann], until=lambda: bob.locator("#resign:visible:enabled").count())
    expect(watcher.locator(".pairing.playing")).to_have_attribute(
        "href", re.search(r"/matches/\d+/", ann.url)[0]
    )

    bob.get_by_text("Call the director").click()
    bob.get_by_label("What it is about").fill("May I resign?")
    bob.get_by_role("button", name="Call", exact=True).click()
    expect(ann.locator("#status")).to_contain_text("the director has been called")
    desk.locator("#calls li", has_text="May I resign?").get_by_role("button", name="Done").click()
    bob.locator("#resign").click()
    bob.locator("dialog[open] button").first.click()
    ann.get_by_role("button", name="Accept").click()

    expect(watcher.locator("#pairings h2")).to_have_text("Round 2 pairings")
    expect(watcher.locator("#pairings .name")).to_have_text(["swiss-ann", "Easy bot 1", "swiss-bob", "bye"])
    answer_the_call(ann)
    leave(ann)
    expect(watcher.locator("#champion h2")).to_have_text("Easy bot 1")
    expect(watcher.locator("#standings tbody tr").nth(1).locator(".cell")).to_have_text(
        ["W swiss-bob", "Lf Easy bot 1"]
    )


def test_twisted_sister_announces_each_rounds_game_with_its_rules(visitor):
    desk, ann = visitor("twisted-director"), visitor("twisted-ann", phone=True)
    open_event(desk, [ann], bots=2, name="Twisted", format="twisted-sister")
    expect(ann.locator("#progress")).to_contain_text("Round 1 is about to be released")
    expect(ann.locator("#game")).to_have_count(0)
    desk.get_by_label("This round's game").select_option(label="No Hitter")
    desk.get_by_role("button", name="Release round 1").click()
    expect(ann.locator("#game h2")).to_have_text("Round 1: No Hitter")
    expect(ann.locator("#game .timer")).to_contain_text("Begins in")
    rule = ann.locator("#game details p").first.inner_text()
    answer_the_call(ann)
    expect(ann.get_by_text(rule).last).to_be_visible()
    leave(ann)
    ann.get_by_role("link", name="To the event").click()

    expect(desk.get_by_role("heading", name="Round 2 is paired")).to_be_visible()
    expect(desk.get_by_label("This round's game")).not_to_contain_text("No Hitter")
    desk.get_by_label("This round's game").select_option(label="Flatline")
    desk.get_by_role("button", name="Release round 2").click()
    expect(ann.locator("#game h2")).to_have_text("Round 2: Flatline")
    expect(ann.locator("#game")).to_contain_text("House rule")


def test_an_anti_gammon_round_goes_from_hold_through_start_to_stop(visitor):
    desk, players = visitor("timed-director"), [visitor("timed-ann"), visitor("timed-bob", phone=True)]
    desk.on("dialog", lambda question: question.accept())
    open_event(desk, players, bots=2, name="Slow race", format="true-swiss", rounds=1, variant="anti-gammon")
    desk.get_by_role("button", name="Release round 1").click()
    for player in players:
        answer_the_call(player)
        expect(player.locator("#status")).to_have_text("Held until the director calls START.")
    expect(desk.get_by_text("2 of them have both players seated.")).to_be_visible()
    desk.get_by_role("button", name="START").click()
    for player in players:
        expect(player.locator("#timed")).to_contain_text("STOP in 9:")
    play_by_clicking(players, until=lambda: players[0].locator("#moves li").count() > 3)
    desk.get_by_role("button", name="STOP").click()
    play_by_clicking(players)
    for player in players:
        expect(player.locator("#status")).to_contain_text("pip count at STOP")
    expect(desk.get_by_role("heading", name="Sharing first place")).to_be_visible()
