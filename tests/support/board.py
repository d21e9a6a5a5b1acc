"""Playing on the table page as a person does: by clicking what is lit."""

import re
from itertools import count

from playwright.sync_api import expect

from games.engine import dice
from tests.support import PASSWORD
from tests.support.sockets import newcomer
from tools.sites.processes import wait_until

# What the page is waiting for its player to do, if anything.
NEXT = """() => {
  const table = document.getElementById("table");
  if (table?.dataset.status === "finished") return "finished";
  if (table?.dataset.busy !== "false") return null;
  const spots = (role) => [...document.querySelectorAll(`.spot[data-role=${role}]`)];
  const element = document.querySelector("dialog[open] button")
    ?? document.querySelector("#controls button.primary:not([hidden], [data-when]):enabled")
    ?? spots("target")[0] ?? spots("source").at(-1);
  if (!element || !element.checkVisibility()) return null;
  element.scrollIntoView({ block: "nearest" });
  const box = element.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}"""


def log_in(page, username):
    page.goto("/login/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url("/")


def spot(page, point):
    return page.locator(f'.spot[data-point="{point}"]')


def move(page, source, target):
    expect(spot(page, source)).to_have_attribute("data-role", "source")
    spot(page, source).click()
    spot(page, target).click()


def play_by_clicking(pages, until=lambda: False, clicks=5000):
    """Click for whichever page has something to do, until `until()` holds or the match is finished."""
    for _ in range(clicks):
        waiting = [page.evaluate(NEXT) for page in pages]
        if until() or all(wanted == "finished" for wanted in waiting):
            return
        todo = [(page, place) for page, place in zip(pages, waiting, strict=True) if isinstance(place, list)]
        for page, place in todo:
            (page.touchscreen.tap if page.viewport_size["width"] < 500 else page.mouse.click)(*place)
        if not todo:
            pages[0].wait_for_timeout(20)
    raise AssertionError(f"Still playing after {clicks} rounds of clicks.")


def open_rigged_table(page, server, rolls, rival=None, **options):
    """Seat `page` as White against a player on the API, who picks the value that makes `rolls` come first.

    Only a test can do that: it reads the seed from the server's database.
    """
    rival = rival or newcomer(server.url)
    match_id = page.api.post("matches/", **{"timer": "relaxed"} | options)["id"]
    rival.match = f"matches/{match_id}/"
    rival.post(f"{rival.match}join/")
    page.api.post(f"{rival.match}actions/", type="ready")
    seed = server.seed_of(match_id)
    value = next(
        value
        for value in map(str, count())
        if all(dice.roll(seed, ["", value], number) == roll for number, roll in enumerate(rolls))
    )
    rival.post(f"{rival.match}actions/", type="ready", value=value)
    page.goto(f"/matches/{match_id}/")
    expect(page.locator("#table")).to_have_attribute("data-status", "playing")
    return rival


def answer(rival, *steps):
    """The rival's play, once it is their turn."""
    wait_until(lambda: rival.get(rival.match)["actor"] == 1, "the rival's turn", 30)
    rival.post(f"{rival.match}actions/", type="play", version=rival.get(rival.match)["version"], steps=steps)


def expect_checkers(page, point, text):
    expect(spot(page, point)).to_have_attribute("aria-label", re.compile(f": {text}"))
