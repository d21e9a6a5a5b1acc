"""The play area fits the screen, and whatever is said or shown, the board stays where it is."""

import re
import uuid

import pytest
from playwright.sync_api import expect

from tests.support import PASSWORD
from tests.support.board import answer, move, open_rigged_table
from tools.sites.api import Api

pytestmark = pytest.mark.slow

SIZES = [(844, 390), (390, 844), (360, 640), (1280, 800)]

# Whatever is off the screen, covered, or too small for its text.
FAULTS = """() => {
  const parts = document.querySelectorAll(
    ".board, #controls :is(button, a), .player, .player :is(.clock, .score, .details), .fitted");
  const faults = [...parts].filter((part) => part.checkVisibility()).flatMap((part) => {
    const { left, top, right, bottom } = part.getBoundingClientRect();
    const name = part.id || part.getAttribute("class");
    if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight) return `${name} is off the screen`;
    const seen = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    if (!seen.closest(".play-area")) return `${name} is covered`;
    const tooWide = !part.matches(".board") && part.scrollWidth > part.clientWidth + 1;
    const tooTall = part.matches(".fitted, .player") && part.scrollHeight > part.clientHeight + 1;
    return tooWide || tooTall ? `${name} is cut` : [];
  });
  const scrolls = scrollY || document.documentElement.scrollWidth > innerWidth;
  return faults.concat(scrolls ? "the page scrolls" : []);
}"""


def long_name():
    return f"Maximiliane-Featherstonehaugh-W-{uuid.uuid4().hex[:8]}"


def board_places(page):
    """Where the board is drawn at each size, once nothing else is wrong there."""
    places = {}
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        expect(page.locator(".board.upright")).to_have_count(int(width < height))
        page.evaluate("async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); }")
        assert page.evaluate(FAULTS) == [], (width, height)
        places[width, height] = page.locator(".board .frame").bounding_box()
    return places


def run_out_of_time(server, match_id):
    """As though the turn had begun ten minutes ago."""
    server.sql(
        "UPDATE games_match SET due_at = created_at,"
        " clock = json_set(clock, '$.since', json_extract(clock, '$.since') - 600) WHERE id = ?",
        match_id,
    )


def test_everything_fits_and_nothing_moves_the_board(visitor, server):
    page, rival = visitor(long_name(), phone=True), Api(server.url).sign_up(long_name(), PASSWORD)
    open_rigged_table(page, server, [(3, 1), (2, 1), (4, 4)], rival=rival, variant="twister")
    expect(page.locator("#status")).to_contain_text("Your turn")
    places = board_places(page)
    assert places[844, 390]["height"] > 370 and places[390, 844]["width"] > 370
    assert places[360, 640]["height"] > 410

    rival.post(f"{rival.match}chat/", text="Good luck, and may the dice be kind")
    expect(page.locator("#message")).to_contain_text(": Good luck, and may the dice be kind")
    assert board_places(page) == places

    run_out_of_time(server, page.locator("#table").get_attribute("data-match"))
    expect(page.locator("#message")).to_have_text("Your time ran out, so the computer played for you.")
    expect(page.locator("#near .warning")).to_have_text("Next timeout forfeits")
    assert board_places(page) == places

    for _ in range(2):
        rival.post(f"matches/{page.api.post('matches/')['id']}/join/")
    expect(page.locator(".call.waiting")).to_have_count(2)
    expect(page.locator(".call.waiting").first.get_by_role("link")).to_be_in_viewport(ratio=1)
    assert board_places(page) == places

    rival.post(f"{rival.match}actions/", type="leave")
    rival.post(f"{rival.match}rematch/")
    expect(page.locator("#message")).to_contain_text("offers a rematch")
    assert board_places(page) == places


@pytest.mark.parametrize(
    "options",
    [{"variant": "anti-gammon"}, {"variant": "flatline"}, {"length": 99, "timer": "clock"}],
    ids=str,
)
def test_what_variants_and_match_clocks_add_fits_too(visitor, server, options):
    page = visitor(long_name(), phone=True)
    open_rigged_table(page, server, [(3, 1)], **options)
    expect(page.locator("#near .clock")).to_have_text(re.compile(r"\d:\d\d"))
    assert len(board_places(page)) == len(SIZES)


def test_a_timeout_is_still_explained_after_a_reload_and_until_the_player_plays(visitor, server):
    page = visitor(long_name(), phone=True)
    rival = open_rigged_table(page, server, [(3, 1), (6, 5), (2, 1)])
    expect(page.locator("#status")).to_contain_text("Your turn")
    run_out_of_time(server, page.locator("#table").get_attribute("data-match"))
    answer(rival, [24, 18], [18, 13])
    page.reload()
    expect(page.locator("#message")).to_contain_text("Your time ran out")
    move(page, 13, 10)
    page.get_by_role("button", name="Done").click()
    expect(page.locator("#message")).to_be_empty()


def test_a_pause_is_explained_by_the_board_and_does_not_move_it(visitor, server):
    page = visitor(long_name(), phone=True)
    open_rigged_table(page, server, [(3, 1)])
    places = board_places(page)
    settings = {"name": "Club night", "format": "single-elimination", "match_points": "1"}
    event = f"events/{page.api.post('events/', **settings)['id']}/"
    page.api.post(f"{event}entrants/")
    page.api.post(f"{event}entrants/", bot="easy")
    page.api.post(f"{event}start/")
    expect(page.locator("#message")).to_contain_text("called to an event")
    expect(page.locator(".call.waiting", has_text="Club night")).to_be_in_viewport()
    assert board_places(page) == places


def test_tapping_chat_leads_to_the_answer_and_sending_it_back_to_the_board(visitor, server):
    page = visitor(long_name(), phone=True)
    rival = open_rigged_table(page, server, [(3, 1)])
    rival.post(f"{rival.match}chat/", text="Hello")
    page.locator("#message").tap()
    expect(page.get_by_label("Message")).to_be_in_viewport()
    page.keyboard.type("Hi\n")
    expect(page.locator("#message")).to_contain_text(": Hi")
    expect(page.locator(".play-area")).to_be_in_viewport(ratio=1)
