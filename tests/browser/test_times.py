"""A time has its date unless it is today's, where the viewer is."""

import re

from playwright.sync_api import expect

SHOW_BOTH = """async () => {
  const { showTimes } = await import("/static/barpoint/time.js");
  const today = new Date(), tomorrow = new Date();
  today.setHours(23, 50);
  tomorrow.setHours(24, 10);
  const element = (at) => `<time data-style="time" datetime="${at.toISOString()}"></time>`;
  document.querySelector("main").innerHTML = element(today) + element(tomorrow);
  showTimes();
}"""


def test_a_finishing_time_that_falls_on_another_day_has_its_date(visitor):
    page = visitor("late-planner", locale="en-GB", timezone_id="Asia/Tokyo")
    page.goto("/events/new/")
    page.get_by_label("In person").check()
    page.locator("#players").fill("8")
    page.locator("[name=starts_at]").fill("2099-01-06T23:50")
    expect(page.locator("#takes")).to_contain_text(re.compile(r"ends about Wed,? 7 Jan"), timeout=90_000)
    page.evaluate(SHOW_BOTH)
    expect(page.locator("main time")).to_have_text(["23:50", re.compile(r"\w{3},? \d+ \w+, 0?0:10")])
