"""A new secretary's first five minutes and first Tuesday, on a phone, by tapping alone."""

import pytest
from playwright.sync_api import expect

from tests.support import PASSWORD

pytestmark = pytest.mark.slow

LAST_YEAR = """First name,Surname,E-mail,Federation number
María de los Ángeles,Fernández-Villaverde y Rodríguez,first.member.with.a.long.address@example.org,101
Player,Two,,
Player,Three,,103
Player,Four,,
Player,Absent,,
"""


def test_from_signing_up_to_the_seasons_table(visitor):
    page = visitor(phone=True, timezone_id="Europe/London")

    def tap(role, name):
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
        page.get_by_role(role, name=name).first.tap()

    page.goto("/")
    tap("link", "Clubs")
    tap("link", "Found a club")
    tap("link", "Sign up")
    page.get_by_label("Username").fill("new-secretary")
    page.get_by_label("Password").first.fill(PASSWORD)
    tap("button", "Sign up")
    page.get_by_label("Name", exact=True).fill("The Riverside and District Backgammon Society")
    expect(page.get_by_label("Time zone")).to_have_value("Europe/London")
    tap("button", "Found the club")

    tap("link", "Add members")
    page.locator("#file").set_input_files(
        {"name": "list.csv", "mimeType": "text/csv", "buffer": LAST_YEAR.encode()}
    )
    tap("button", "Read the names")
    tap("button", "Add 5 members")
    expect(page.get_by_role("link", name="Members (5)")).to_be_visible()

    tap("link", "New series")
    page.get_by_label("Tuesday").check()
    page.get_by_label("Name", exact=True).fill("Tuesday night")
    page.get_by_label("Main and consolation").check()
    tap("button", "Create the series")
    tap("link", "The Riverside")
    tap("link", "New season")
    page.get_by_label("Name", exact=True).fill("This year")
    tap("button", "Create the season")
    tap("link", "The Riverside")

    tap("link", "Desk")
    for name in ("María", "Player Two", "Player Three", "Player Four"):
        page.locator("#tick-list").get_by_text(name).tap()
    tap("button", "Start the event")
    expect(page.locator(".desk-table")).to_have_count(2)
    for _ in range(4):  # Two semi-finals, the final, and the consolation's.
        table = page.locator("#" + page.locator(".desk-table").first.get_attribute("id"))
        table.locator(".pick").first.tap()
        table.get_by_role("button", name="Save").tap()
        expect(table).to_have_count(0)
    champion = page.get_by_role("heading", name="Champion:").inner_text().partition(": ")[2]
    tap("link", "The Riverside")
    expect(page.locator("section", has_text="The last winners")).to_contain_text(champion)
    expect(page.locator("section", has_text="This year").locator("tbody tr").first).to_contain_text(champion)
