"""A club night at real boards, directed from a phone."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def save_results(desk, *results):
    """Two taps for each of "Ann>Dee"."""
    for result in results:
        winner, loser = result.split(">")
        table = desk.locator(".desk-table", has_text=winner).filter(has_text=loser)
        table.get_by_text(winner, exact=True).tap()
        table.get_by_role("button", name="Save").tap()
        expect(desk.get_by_role("alert")).to_contain_text(f"{winner} beat {loser}")


def fits_its_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_double_elimination_recovers_from_a_late_correction(visitor):
    desk = visitor("room-director", phone=True)
    desk.goto("/events/new/")
    desk.get_by_label("Name", exact=True).fill("Club night")
    desk.get_by_label("In person").check()
    desk.get_by_label("Format").select_option("double-elimination")
    expect(desk.locator("#forecast")).to_contain_text("13 players: 4 top rounds")
    expect(desk.get_by_label("Rounds", exact=True)).to_be_hidden()
    desk.get_by_label("Match points").fill("3/2/3")
    desk.get_by_text("Entries and seeding").tap()
    desk.get_by_label("Seeding").select_option("as-entered")
    desk.get_by_role("button", name="Create the event").tap()
    desk.get_by_label("Names, one on each line").fill("Ann\nBob\nCyd\nDee")
    desk.get_by_role("button", name="Add these players").tap()
    desk.get_by_role("button", name="Start the event").tap()
    expect(desk.locator(".desk-table")).to_have_count(2)
    assert fits_its_screen(desk)

    event = re.search(r"events/\d+/", desk.url)[0]
    ids = {entrant["name"]: entrant["id"] for entrant in desk.api.get(f"{event}entrants/")}
    watcher, cyd = visitor(), visitor(phone=True)
    watcher.goto(f"/{event}")
    cyd.goto(desk.api.get(f"entrants/{ids['Cyd']}/")["private_url"])
    cyd.locator(".entry").get_by_text("Bob", exact=True).tap()
    cyd.get_by_role("button", name="Report").tap()
    expect(desk.get_by_text("Cyd reports: Bob wins.")).to_be_visible()
    assert fits_its_screen(cyd)

    save_results(desk, "Ann>Dee", "Bob>Cyd", "Ann>Bob")
    expect(cyd.locator(".entry h2")).to_contain_text("against Dee")
    expect(watcher.locator(".pairing.finished")).to_have_count(3)
    desk.locator("#recent li", has_text="Ann beat Dee").get_by_role("link", name="Correct").tap()
    expect(desk.get_by_label("Ann", exact=True)).to_be_checked()
    desk.get_by_label("Dee", exact=True).check()
    desk.get_by_label("Reason").fill("Dee won that one.")
    desk.get_by_role("button", name="See what it will do").tap()
    expect(desk.get_by_text("Voids Top final, Ann v Bob, which Ann won.")).to_be_visible()
    desk.get_by_role("button", name="Correct the result").tap()
    expect(cyd.locator(".entry h2")).to_contain_text("against Ann")
    expect(watcher.locator("#rulings")).to_contain_text("Dee won that one.")

    save_results(desk, "Dee>Bob", "Ann>Cyd", "Ann>Bob", "Ann>Dee")
    expect(watcher.locator(".round:has-text('Second final') .pairing.ready")).to_be_visible()
    save_results(desk, "Dee>Ann")
    expect(watcher.locator("#champion h2")).to_have_text("Dee")
    expect(watcher.locator("#standings tbody th")).to_have_text(["Dee", "Ann", "Bob", "Cyd"])
    expect(cyd.locator(".entry h2")).to_have_text("Your place: 4")


def test_in_a_field_of_128_a_player_is_found_and_the_desk_keeps_its_place(visitor):
    desk = visitor("open-director", phone=True)
    settings = {"name": "Open", "format": "single-elimination", "venue": "in-person", "seeding": "as-entered"}
    event = f"/events/{desk.api.post('events/', **settings)['id']}/"
    desk.goto(f"{event}desk/")
    roster = "\n".join(["name", *(f"Player {number:03}" for number in range(1, 128)), "Zoë"])
    upload = {"name": "roster.csv", "mimeType": "text/csv", "buffer": roster.encode()}
    desk.get_by_label("Or a CSV or xlsx file").set_input_files(upload)
    desk.get_by_role("button", name="Add these players").tap()
    desk.get_by_role("button", name="Add 128 players").tap()
    desk.get_by_role("button", name="Start the event").tap()
    save_results(desk, "Player 002>Player 127")
    expect(desk.locator('[data-table="34"]')).to_be_in_viewport()
    desk.get_by_label("Find a player or a table").fill("zoe")
    expect(desk.locator(".desk-table:visible")).to_have_count(1)
    save_results(desk, "Zoë>Player 001")

    desk.goto(event)
    desk.get_by_label("Find a player").fill("player 002")
    desk.keyboard.press("Enter")
    expect(desk.locator(".pairing .followed")).to_have_count(2)
    expect(desk.locator(".pairing.waiting .followed")).to_be_in_viewport()
    assert fits_its_screen(desk)


def test_the_desk_takes_a_tap_before_its_scripts_have_arrived(visitor):
    desk = visitor("hasty-director", phone=True)
    event = (
        f"events/{desk.api.post('events/', name='Slow network', format='swiss', venue='in-person')['id']}/"
    )
    for name in ("Ann", "Bob"):
        desk.api.post(f"{event}entrants/", name=name)
    desk.route("**/site.js", lambda request: request.abort())
    desk.goto(f"/{event}desk/")
    desk.get_by_role("button", name="Start the event").tap()
    expect(desk.locator(".desk-table")).to_have_count(1)
