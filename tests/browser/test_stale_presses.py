"""A press is for the button that was on the screen when the finger came down."""

from itertools import count

import pytest
from playwright.sync_api import expect

from tests.browser.club_night import ClubNight

pytestmark = pytest.mark.slow

numbers = count()


@pytest.fixture
def desk(visitor):
    return visitor(f"stale-director-{next(numbers)}", phone=True, timezone_id="Asia/Tokyo")


def timed_swiss(api, **settings):
    timed = {"format": "swiss", "variant": "anti-gammon", "venue": "in-person"}
    event = f"events/{api.post('events/', name='Timed', **timed, **settings)['id']}/"
    for name in ("Ann", "Bob", "Cyd", "Dee"):
        api.post(f"{event}entrants/", name=name)
    return event


def tap_where(page, button):
    """At once, as a finger does. A locator's own tap would wait for the button to be ready."""
    box = button.bounding_box()
    page.touchscreen.tap(box["x"] + 10, box["y"] + box["height"] / 2)


def test_a_button_that_takes_anothers_place_ignores_a_tap_for_a_moment(desk):
    night = ClubNight(desk.api)
    for name in ("Ann", "Bob"):
        caller = desk.context.new_page()
        caller.goto(night.slip_of(name))
        caller.get_by_text("Call the director, or withdraw").tap()
        caller.get_by_role("button", name="Call", exact=True).tap()
        caller.close()
    desk.clock.install()
    desk.goto(night.desk)
    calls = desk.locator("#calls li")
    calls.first.scroll_into_view_if_needed()
    desk.clock.pause_at(desk.evaluate("Date.now()") / 1000 + 1)
    desk.api.post(f"calls/{calls.first.get_attribute('id').rpartition('-')[2]}/answer/")
    expect(calls).to_have_count(1)
    done = calls.get_by_role("button", name="Done")
    tap_where(desk, done)
    assert desk.locator("html[data-sending]").count() == 0
    expect(calls).to_have_count(1)
    desk.clock.resume()
    done.tap()
    expect(calls).to_have_count(0)


def test_settings_left_open_in_another_time_zone_keep_a_start_that_was_moved(desk):
    event = timed_swiss(desk.api, starts_at="2099-01-01T19:00:00Z")
    desk.goto(f"/{event}settings/")
    other = desk.context.new_page()
    other.goto(desk.url)
    other.get_by_label("Start time").fill("2099-01-03T04:00")
    other.get_by_label("Name", exact=True).fill("Theirs")
    other.get_by_role("button", name="Save").tap()
    desk.get_by_label("Name", exact=True).fill("Mine")
    desk.get_by_role("button", name="Save").tap()
    expect(desk.locator("ul.errorlist")).to_have_text(
        ["Somebody else has changed this to “Theirs” since you opened the page. Save again to use yours."]
    )
    expect(desk.get_by_label("Start time")).to_have_value("2099-01-03T04:00")
    desk.get_by_role("button", name="Save").tap()
    saved = desk.api.get(event)
    assert (saved["name"], saved["starts_at"]) == ("Mine", "2099-01-02T19:00:00Z")


def test_a_refused_result_can_be_read_whole_under_the_banner_of_a_call(desk, visitor):
    night = ClubNight(desk.api)
    desk.goto(night.desk)
    desk.route("**/desk/result/", lambda route: route.abort())
    table = desk.locator(".desk-table", has_text="Ann")
    table.get_by_text("Ann", exact=True).tap()
    table.get_by_role("button", name="Save").tap()
    player = visitor(phone=True)
    player.goto(night.slip_of("Ann"))
    player.locator(".entry").get_by_text("Ann", exact=True).tap()
    player.get_by_role("button", name="Report").tap()
    player.goto(night.slip_of("Dee"))
    player.get_by_text("Dispute the winner or the score").tap()
    player.locator("details .picks").get_by_text("Dee", exact=True).tap()
    player.get_by_role("button", name="Dispute").tap()
    desk.unroute_all()
    desk.goto("/rules/")
    expect(desk.locator(".unsent")).to_contain_text("The players dispute this result")
    for part in (".call.waiting", ".unsent"):
        expect(desk.locator(part)).to_be_in_viewport(ratio=0.99)
