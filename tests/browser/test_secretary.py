"""A secretary sets up the club's Tuesdays, their fees and a season, on a phone and by clicking alone."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.seeded_site import NAMES


@pytest.mark.slow
def test_tuesdays_with_fees_and_a_season(visitor):
    page = visitor("secretary", phone=True, timezone_id="Pacific/Auckland", locale="en-GB")
    club = page.api.post("clubs/", name="Tuesday Club", time_zone="Europe/London")
    home = f"/clubs/{club['slug']}/"
    page.goto(home)
    page.get_by_role("link", name="New series").click()
    expect(page.get_by_label("Rule", exact=True)).to_be_hidden()
    page.get_by_label("Tuesday").check()
    page.get_by_label("Days before each event").fill("21")
    page.get_by_label("Name", exact=True).fill("Tuesday night")
    page.get_by_label("Main and consolation").check()
    page.get_by_role("button", name="Create the series").click()
    expect(page.get_by_text("Every Tuesday at 19:30")).to_be_visible()
    page.get_by_role("link", name="Fees and pots").click()
    page.locator("[name=pot0-fee]").fill("10")
    page.locator("[name=pot0-split0]").fill("50/25")
    page.locator("[name=pot0-split1]").fill("25")
    page.get_by_role("button", name="Save the fees").click()
    page.get_by_role("button", name="Skip").nth(1).click()
    expect(page.get_by_text("Skipped")).to_have_count(1)
    page.get_by_role("link", name="Add a season").click()
    page.get_by_label("Last day").fill(f"{datetime.now(UTC) + timedelta(days=30):%Y-%m-%d}")
    page.get_by_role("button", name="Create the season").click()

    page.goto(home)
    page.get_by_role("link", name="Calendar", exact=True).click()
    expect(page.locator("[data-day]")).to_contain_text(["Wednesday"] * 2)  # In Auckland it is.

    number = page.api.get(f"clubs/{club['id']}/events/")[0]["id"]
    for name in NAMES[:4]:
        page.api.post(f"events/{number}/entrants/", name=name)
    page.api.post(f"events/{number}/start/")
    while ready := [p for p in page.api.get(f"events/{number}/pairings/") if p["status"] == "ready"]:
        page.api.post(f"pairings/{ready[0]['id']}/result/", winner=ready[0]["entrants"][0])
    page.goto(f"/events/{number}/desk/")
    page.get_by_role("link", name="Money").click()
    for box in page.get_by_role("checkbox").all():
        box.check()
    page.get_by_role("button", name="Save the ticks").click()
    page.get_by_role("link", name="Payouts").click()
    expect(page.locator("tbody .number")).to_have_text(["20.00", "10.00", "10.00", "0.00", "0.00"])
    page.goto(home)
    page.get_by_role("link", name="The whole table").click()
    expect(page.locator("tbody b")).to_have_text(["8", "5", "2.50", "1.50"])
