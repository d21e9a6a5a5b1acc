"""The network fails while a form is being sent."""

import re
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.browser.club_night import ClubNight
from tests.support import PASSWORD
from tests.support.board import log_in

pytestmark = pytest.mark.slow

numbers = count()


@pytest.fixture
def desk(visitor):
    name = f"wifi-director-{next(numbers)}"
    page = visitor(name, phone=True)
    page.username, page.night = name, ClubNight(page.api)
    page.goto(page.night.desk)
    return page


def on_posts(target, handle):
    target.route("**/*", lambda route: handle(route) if route.request.method == "POST" else route.fallback())


def cut(route):
    route.abort()


def lose_the_answer(route):
    route.fetch()
    route.abort()


def save(desk, winner, **options):
    table = desk.locator(".desk-table", has_text=winner)
    table.get_by_text(winner, exact=True).tap()
    table.get_by_role("button", name="Save").tap(**options)


def announcement(desk):
    return desk.locator('form[action*="announce"] [name=text]')


def announce(desk, text, **options):
    announcement(desk).fill(text)
    desk.locator('form[action*="announce"] button').tap(**options)


def unsent(page):
    return page.locator(".unsent")


def test_results_saved_offline_are_sent_when_the_network_is_back(desk):
    desk.context.set_offline(True)
    save(desk, "Ann")
    save(desk, "Bob")
    expect(unsent(desk)).to_have_text(
        [re.compile("Not sent yet.*Ann won"), re.compile("Not sent yet.*Bob won")]
    )
    expect(unsent(desk).first).to_be_in_viewport()
    expect(desk.locator("form[data-unsent]")).to_have_count(2)
    desk.context.set_offline(False)
    expect(unsent(desk)).to_have_count(0)
    expect(desk.locator(".desk-table")).to_have_count(1)
    assert desk.night.has_won("Ann") and desk.night.has_won("Bob")


def test_a_change_of_mind_while_the_network_hangs_replaces_the_result(desk):
    hanging, held = True, []
    on_posts(desk, lambda route: held.append(route) if hanging else route.fallback())
    save(desk, "Cyd", no_wait_after=True)
    desk.locator(".desk-table").get_by_text("Bob", exact=True).tap(no_wait_after=True)
    desk.get_by_role("button", name="Save").tap(no_wait_after=True)
    expect(unsent(desk)).to_have_text([re.compile("Not sent yet.*Bob won")])
    hanging = False
    desk.evaluate("dispatchEvent(new Event('online'))")
    expect(unsent(desk)).to_have_count(0)
    assert desk.night.has_won("Bob")
    for route in held:
        route.abort()


def test_a_kept_result_that_conflicts_is_shown_beside_the_one_that_stands(desk):
    on_posts(desk, cut)
    save(desk, "Ann")
    expect(unsent(desk)).to_contain_text("Not sent yet")
    desk.night.record_win("Dee")
    other_tab = desk.context.new_page()
    other_tab.goto("/rules/")
    for page in (other_tab, desk):
        expect(unsent(page).locator("p")).to_contain_text(["Not saved", "You entered: Ann won.", "Dee"])
    assert desk.night.has_won("Dee")
    unsent(desk).get_by_role("button", name="Discard").tap()
    expect(unsent(other_tab)).to_have_count(0)


def test_a_players_report_is_sent_when_their_page_is_next_loaded(desk, visitor):
    cyd = visitor(phone=True)
    cyd.goto(slip := desk.night.slip_of("Cyd"))
    on_posts(cyd, cut)
    cyd.locator(".entry").get_by_text("Bob", exact=True).tap()
    cyd.get_by_role("button", name="Report").tap()
    expect(unsent(cyd)).to_contain_text("You entered: Bob won.")
    later = cyd.context.new_page()
    cyd.close()
    later.goto(slip)
    expect(desk.get_by_text("Cyd reports: Bob wins.")).to_be_visible()
    expect(unsent(later)).to_have_count(0)


def test_a_kept_result_waits_for_its_own_account(desk, visitor):
    desk.api.sign_up(other := f"{desk.username}-friend", PASSWORD)
    on_posts(desk, cut)
    save(desk, "Ann")
    desk.context.clear_cookies()
    desk.unroute_all()
    desk.evaluate("dispatchEvent(new Event('online'))")
    waiting = f"is sent once {desk.username} logs in"
    expect(unsent(desk)).to_contain_text(waiting)
    log_in(desk, other)
    expect(unsent(desk)).to_contain_text(waiting)
    assert not desk.night.has_won("Ann")
    desk.context.clear_cookies()
    log_in(desk, desk.username)
    expect(unsent(desk)).to_have_count(0)
    assert desk.night.has_won("Ann")


def wifi_sign_in_page(route):
    route.fulfill(content_type="text/html", body="<h1>Welcome to the Red Lion</h1>")


@pytest.mark.parametrize("fault", [cut, lose_the_answer, wifi_sign_in_page])
def test_another_form_says_that_it_was_not_sent_and_a_repeat_acts_once(desk, fault):
    on_posts(desk, fault)
    announce(desk, "Dinner at eight")
    expect(unsent(desk)).to_contain_text("This was not sent.")
    expect(announcement(desk)).to_have_value("Dinner at eight")
    desk.unroute_all()
    unsent(desk).get_by_role("button", name="Try again").tap()
    expect(desk.locator("main > .notice.success")).to_have_count(1)
    assert desk.night.announcements == ["Dinner at eight"]


def test_a_network_that_hangs_is_reported_and_a_late_answer_still_counts(desk):
    held = []
    desk.clock.install()
    on_posts(desk, lambda route: held.append(route))
    announce(desk, "Last orders", no_wait_after=True)
    desk.clock.fast_forward(10_000)
    expect(unsent(desk)).to_contain_text("the server has not answered")
    held[0].continue_()
    expect(desk.locator("main > .notice.success")).to_have_count(1)


def test_a_form_outlives_the_end_of_its_session(desk):
    desk.context.clear_cookies()
    announce(desk, "Still here")
    expect(unsent(desk)).to_contain_text(f"You are no longer logged in as {desk.username}.")
    log_in(desk.context.new_page(), desk.username)
    unsent(desk).get_by_role("button", name="Try again").tap()
    expect(desk.locator("main > .notice.success")).to_have_count(1)
    assert desk.night.announcements == ["Still here"]


def test_a_page_that_answers_a_form_runs_its_own_scripts(desk):
    desk.goto("/events/new/")
    desk.get_by_label("Name", exact=True).fill("Twice wrong")
    for points in ("many", "lots"):
        desk.get_by_label("Match points").fill(points)
        desk.get_by_role("button", name="Create the event").tap()
        expect(desk.locator(f'input[value="{points}"]')).to_be_visible()
    desk.get_by_label("Format").select_option("double-elimination")
    expect(desk.locator("#forecast")).to_contain_text("top rounds")
    desk.get_by_label("Match points").fill("3")
    desk.get_by_role("button", name="Create the event").tap()
    expect(desk).to_have_url(re.compile("/desk/$"))
