"""Draw sheets of ordinary full names can be read on a screen, a phone, a wall and paper."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.layout import LAYOUT_FAULTS
from tests.support.fields import full_names, longest_names, longest_title, played_event

#: Letter is the shorter and A4 the narrower. Less their margins, in CSS pixels.
PAPER = {"width": 718, "height": 980}
NINE_POINTS = 12

CUT_NAMES = """() => [...document.querySelectorAll(".name")].filter((name) => {
  const range = document.createRange();
  range.selectNodeContents(name);
  const letters = range.getBoundingClientRect();
  const frames = [name, name.closest(".seat, th, td")].map((frame) => frame.getBoundingClientRect());
  return frames.some((frame) => letters.right > frame.right + 1 || letters.bottom > frame.bottom + 4);
}).map((name) => name.textContent)"""
BROKEN_WORDS = r"""() => [...document.querySelectorAll(".seat .name")].flatMap(({ firstChild: text }) =>
  [...(text?.data ?? "").matchAll(/\p{L}+/gu)].filter(({ 0: word, index }) => {
    const range = document.createRange();
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    return range.getClientRects().length > 1;
  }).map(([word]) => word))"""
SMALLEST_TYPE = """() => Math.min(...[...document.querySelectorAll("main *")]
  .filter((element) => element.checkVisibility() && [...element.childNodes].some((node) => node.data?.trim()))
  .map((element) => parseFloat(getComputedStyle(element).fontSize)))"""
TALLEST_PART = "Math.max(...[...document.querySelectorAll('.tree')].map((tree) => tree.offsetHeight))"


def faults(page):
    page.evaluate("document.querySelectorAll('.tree').forEach((tree) => (tree.open = true))")
    return page.evaluate(CUT_NAMES) + page.evaluate(BROKEN_WORDS) + page.evaluate(LAYOUT_FAULTS)


def printed_pages(page, paper):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "settings"), [(32, {"format": "double-elimination"}), (128, {"preset": "consolation"})]
)
def test_no_name_is_cut_and_nothing_overlaps(visitor, players, settings):
    page = visitor(f"director-of-{players}")
    event = played_event(page.api, players, 24, **settings)
    for part, width, height in [("", 1366, 768), ("", 390, 844), ("projector/", 1920, 1080)]:
        page.set_viewport_size({"width": width, "height": height})
        page.goto(event + part)
        assert faults(page) == [], (part, width)
    assert page.evaluate(TALLEST_PART) <= 1080

    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    for sheet in ("pairings", "standings", "bracket"):
        page.goto(f"{event}print/?sheet={sheet}")
        assert faults(page) == [], sheet
        assert page.evaluate(SMALLEST_TYPE) >= NINE_POINTS, sheet
    assert set(page.locator("[data-entrant] .name").all_text_contents()) == set(full_names(players))
    first = page.locator(".tree").first.bounding_box()
    assert max(first["y"] + first["height"], page.evaluate(TALLEST_PART)) <= PAPER["height"]
    for paper in ("A4", "Letter"):
        assert 1 < printed_pages(page, paper) <= page.locator(".tree").count()

    page.add_style_tag(content=".name { overflow: hidden; white-space: nowrap; max-width: 8em }")
    assert "Christopher Johnston" in page.evaluate(CUT_NAMES)


@pytest.mark.slow
def test_the_longest_names_print_on_as_few_pages_as_short_ones_and_turn_well_on_the_wall(visitor):
    page = visitor("director-of-long-names")
    name = longest_title("Winter")
    event = played_event(page.api, 32, 24, longest_names, format="single-elimination", name=name)
    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    page.goto(f"{event}print/?sheet=bracket")
    assert faults(page) == []
    first = page.locator(".tree").first.bounding_box()
    assert first["y"] + first["height"] <= PAPER["height"]
    assert max(printed_pages(page, paper) for paper in ("A4", "Letter")) == 3

    page.emulate_media(media="screen")
    page.clock.install()
    for width, height in ((1920, 1080), (1024, 768)):
        page.set_viewport_size({"width": width, "height": height})
        page.goto(f"{event}projector/")
        assert faults(page) == []
        expect(page.locator("#progress")).to_be_in_viewport()
        stops = [0]
        while len(stops) == 1 or stops[-1]:
            page.clock.run_for(12_000)
            stops.append(page.evaluate("scrollY"))
        assert min(after - before for before, after in pairwise(stops[:-1])) > height / 10


def test_a_phone_goes_round_by_round_and_follows_one_players_path(visitor):
    page = visitor("phone-director", phone=True)
    page.goto(played_event(page.api, 8, 4, format="single-elimination"))
    rounds, cards = page.locator(".round h3:visible"), page.locator(".bracket .pairing:visible")
    expect(rounds).to_have_text([re.compile("Semi-finals")])
    page.get_by_role("button", name="Quarter-finals").tap()
    expect(cards).to_have_count(4)
    winner = page.locator(".seat.won .name").first.text_content()
    page.get_by_label("Find a player").fill(winner)
    page.keyboard.press("Enter")
    expect(rounds).to_have_text([re.compile("Quarter-finals"), re.compile("Semi-finals")])
    expect(cards).to_have_text([re.compile(winner)] * 2)


def test_the_projector_turns_a_long_table_under_its_headings(visitor):
    page = visitor("wall-director")
    event = played_event(page.api, 40, 1, format="swiss")
    page.clock.install()
    page.goto(f"{event}projector/")
    page.locator(".standings tbody tr").first.evaluate("(row) => row.scrollIntoView()")
    page.clock.run_for(12_000)
    expect(page.locator(".standings tbody tr").first).not_to_be_in_viewport()
    expect(page.get_by_role("columnheader", name="Won")).to_be_in_viewport()
