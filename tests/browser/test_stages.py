"""Events of several stages, directed from a phone."""

import re
from itertools import product

import pytest
from playwright.sync_api import expect

from tests.browser.test_event_in_person import fits_its_screen, save_results

pytestmark = pytest.mark.slow

FIRST = ("Christopher", "Maria-Antonietta", "Konstantinos", "Zoë", "Bartholomew", "Ann")
NAMES = [" ".join(name) for name in product(FIRST, ("Example", "Placeholder", "Sample-Specimen", "Test"))]


def start(desk, preset, forecast):
    desk.goto("/events/new/")
    desk.get_by_label("Name", exact=True).fill("The winter open")
    desk.get_by_label("In person").check()
    desk.get_by_label(preset, exact=True).check()
    desk.locator("#players").fill("24")
    expect(desk.locator("#forecast")).to_contain_text(forecast)
    desk.get_by_text("Entries and seeding").tap()
    desk.get_by_label("Seeding").select_option("as-entered")
    desk.get_by_role("button", name="Create the event").tap()
    desk.get_by_label("Names, one on each line").fill("\n".join(NAMES[:20]))
    desk.get_by_role("button", name="Add these players").tap()
    desk.get_by_label("Names, one on each line").fill("\n".join(NAMES[20:]))
    desk.get_by_role("button", name="Start the event").tap()
    expect(desk.locator(".desk-table").first).to_be_visible()
    return re.search(r"events/\d+/", desk.url)[0]


def play(desk, event, rounds=99, **only):
    """The better seed wins whatever is on, so many times over."""
    for _ in range(rounds):
        on = [
            p
            for p in desk.api.get(f"{event}pairings/")
            if p["status"] == "ready" and only.items() <= p.items()
        ]
        for pairing in on:
            desk.api.post(f"pairings/{pairing['id']}/result/", winner=min(pairing["entrants"]))
        if not on:
            return


def correct_first_result(desk, event, winner):
    names = {entrant["name"]: entrant["id"] for entrant in desk.api.get(f"{event}entrants/")}
    first = next(
        p for p in desk.api.get(f"{event}pairings/") if names[winner] in p["entrants"] and p["outcome"]
    )
    desk.goto(f"/{event}")
    desk.goto(f"/pairings/{first['id']}/")
    desk.get_by_role("link", name="Correct the result").tap()
    desk.get_by_label(winner, exact=True).check()
    desk.get_by_label("Reason").fill("The slip was misread.")
    desk.get_by_role("button", name="See what it will do").tap()


def test_a_main_of_24_with_a_consolation_and_a_last_chance(visitor):
    desk = visitor("flight-director", phone=True)
    event = start(desk, "Main, progressive consolation and last chance", "24 players: 44 to 65 matches")
    save_results(desk, f"{NAMES[15]}>{NAMES[16]}")
    play(desk, event, rounds=3)
    correct_first_result(desk, event, NAMES[16])
    expect(desk.get_by_text("Voids Main · Round 2")).to_be_visible()
    expect(desk.get_by_text("Voids Consolation · Round").first).to_be_visible()
    desk.get_by_role("button", name="Correct the result").tap()
    assert fits_its_screen(desk)
    play(desk, event)

    expect(desk.get_by_role("heading", name="Start Last chance")).to_be_visible()
    player = visitor(phone=True)
    last = desk.api.get(f"{event}entrants/")[-1]
    player.goto(desk.api.get(f"entrants/{last['id']}/")["private_url"])
    player.get_by_role("button", name="Sign up for Last chance").tap()
    expect(desk.get_by_role("heading", name="Last chance: 1 signed up")).to_be_visible()
    desk.locator("[id^=signing-up]").get_by_text(NAMES[22]).tap()
    desk.on("dialog", lambda dialog: dialog.accept())
    desk.get_by_role("button", name="Start Last chance").tap()
    save_results(desk, f"{NAMES[23]}>{NAMES[22]}")
    expect(desk.get_by_role("heading", name=f"Champion: {NAMES[0]}")).to_be_visible()


def test_four_groups_into_a_playoff(visitor):
    desk = visitor("group-director", phone=True)
    event = start(desk, "Groups, then knockout", "24 players: 67 matches")
    groups, playoff = (stage["id"] for stage in desk.api.get(f"{event}stages/"))
    play(desk, event, stage=groups)
    play(desk, event, rounds=1, stage=playoff)
    # Group A's first, second and last: the last now beats the first, who still wins on their own match.
    correct_first_result(desk, event, NAMES[23])
    expect(desk.get_by_text("Voids no other match.")).to_be_visible()
    desk.get_by_role("button", name="Correct the result").tap()
    expect(desk.locator(".desk-table")).to_have_count(2)
    play(desk, event)
    expect(desk.get_by_role("heading", name=f"Champion: {NAMES[0]}")).to_be_visible()
    desk.get_by_role("link", name="See the results").tap()
    expect(desk.get_by_role("heading", name="Group D")).to_be_visible()
    assert fits_its_screen(desk)
