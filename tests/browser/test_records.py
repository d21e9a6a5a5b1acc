import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.support.sockets import newcomer
from tools.sites.clients import ScriptedPlayer


@pytest.fixture(scope="module")
def record(server):
    """A finished game between two who play at random, and so make mistakes."""
    host, guest = newcomer(server.url), newcomer(server.url)
    match_id = host.post("matches/")["id"]
    guest.post(f"matches/{match_id}/join/")

    async def play():
        await asyncio.gather(
            *(ScriptedPlayer([server.url], match_id, api.token).play() for api in (host, guest))
        )

    with ThreadPoolExecutor() as apart:  # Playwright has this thread's event loop.
        apart.submit(asyncio.run, play()).result(120)
    return host.get(f"matches/{match_id}/record/")


def test_replay_by_keyboard_with_a_link_to_each_position(visitor, record):
    page = visitor()
    plays = [action for action in record["actions"] if action["kind"] == "play"]
    page.goto(f"/matches/{record['id']}/replay/#{plays[0]['number']}")
    expect(page.locator("#status")).to_contain_text(plays[0]["text"])
    page.keyboard.press("ArrowDown")
    expect(page.locator("#status")).to_contain_text(plays[1]["text"])
    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile(rf"#{plays[1]['number']}\.\d$"))
    expect(page.locator("#copy-xgid")).to_have_attribute("data-copy", re.compile("^XGID="))
    page.keyboard.press("End")
    expect(page.locator("#status")).to_contain_text("bore off every checker")


@pytest.mark.slow
def test_a_review_draws_the_better_play(visitor, record):
    page = visitor("student")
    page.goto(f"/matches/{record['id']}/replay/")
    page.get_by_role("button", name="Review this match").click()
    page.locator(".worst button").first.click(timeout=120_000)
    expect(page.locator("#status")).to_contain_text("Better:")
    expect(page.locator(".board .arrow").first).to_be_attached()
    expect(page.locator("#review-seats h3")).to_have_text(record["players"])
    expect(page.locator(".worst button").first).to_contain_text("Blunder")
    expect(page.locator("#review-seats .seat").first).to_contain_text("Beginner")
    expect(page.locator("#chances-now")).to_contain_text(re.compile(r"\d%, .* \d+%"))
    # Checking a whole game of random plays is slow, so the quick result is served as the last word.
    report = page.api.get(f"matches/{record['id']}/review/")
    done = {
        "status": "done",
        "progress": 1,
        "result": (report["result"] or report["quick_result"]) | {"checked": True},
    }
    page.route("**/review/", lambda route: route.fulfill(json=done))
    expect(page.get_by_text("Expert has checked every marked move")).to_be_visible()
    expect(page.locator("#review-seats h3")).to_have_count(2)
    expect(page.locator("#chances .area")).to_be_visible()


def test_the_dice_proof_passes_and_catches_a_tampered_roll(visitor, record):
    page = visitor()
    page.add_init_script("delete Crypto.prototype.subtle")  # As over plain HTTP.
    page.goto(f"/matches/{record['id']}/dice/")
    rolls = [action for action in record["actions"] if action["kind"] == "roll"]
    page.get_by_role("button", name="Recompute").click()
    expect(page.locator("#verdict")).to_have_text(f"All {len(rolls)} rolls match.")

    number, (first, second) = rolls[5]["number"], rolls[5]["dice"]
    forged = json.dumps(rolls[5] | {"dice": [first % 6 + 1, second]})
    page.route(
        "**/record.json",
        lambda asked: asked.fulfill(body=json.dumps(record).replace(json.dumps(rolls[5]), forged)),
    )
    page.get_by_role("button", name="Recompute").click()
    expect(page.locator("#verdict")).to_contain_text(f"1 roll did not come from the seed: action {number}.")


def test_a_copied_link_keeps_the_arrows_of_a_suggested_play(visitor, record):
    page, friend = visitor(), visitor()
    play = [action for action in record["actions"] if action["kind"] == "play"][1]
    suggestion = {"number": play["number"], "seat": play["seat"], "steps": [[13, 10], [24, 23]], "text": "So"}
    page.goto(f"/matches/{record['id']}/replay/")
    expect(page.locator("#moves a").first).to_be_attached()
    page.evaluate(
        'detail => document.dispatchEvent(new CustomEvent("replay:suggest", { detail }))', suggestion
    )
    friend.goto(page.locator("#copy-link").get_attribute("data-copy"))
    expect(friend.locator(".arrow")).to_have_count(2)
    arrows = "arrows => arrows.map((arrow) => arrow.outerHTML)"
    assert friend.locator(".arrow").evaluate_all(arrows) == page.locator(".arrow").evaluate_all(arrows)

    friend.keyboard.press("ArrowDown")
    expect(friend.locator(".arrow")).to_have_count(0)
    assert "arrows" not in friend.url
    friend.goto(page.url.replace("13-10", "99-10"))
    expect(friend.locator("#status")).not_to_have_text("Loading…")
    expect(friend.locator(".arrow")).to_have_count(0)


@pytest.mark.parametrize(("width", "height"), [(360, 640), (844, 390)])
def test_on_a_phone_tapping_a_move_brings_the_board_into_view(visitor, record, width, height):
    page = visitor(phone=True, viewport={"width": width, "height": height})
    play = [action for action in record["actions"] if action["kind"] == "play"][5]
    page.goto(f"/matches/{record['id']}/replay/")
    move = page.locator(f'#moves a[href$="#{play["number"]}"]')
    move.scroll_into_view_if_needed()
    expect(page.locator(".board")).not_to_be_in_viewport(ratio=1)
    move.tap()
    expect(page.locator("#status")).to_contain_text(play["text"])
    for part in (".board", "#status", "#controls"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_the_dice_proof_catches_an_altered_play_and_names_rolls_that_it_cannot_check(visitor, record):
    page = visitor()
    page.goto(f"/matches/{record['id']}/dice/")

    def prove(actions):
        page.route("**/record.json", lambda asked: asked.fulfill(json=record | {"actions": actions}))
        page.get_by_role("button", name="Recompute").click()

    log = record["actions"]
    rolls, plays = ([action for action in log if action["kind"] == kind] for kind in ("roll", "play"))
    for play, forged in [(plays[2], {"dice": [7, 7]}), (plays[3], {"steps": [[24, 17, 0]]})]:
        prove([action | forged if action is play else action for action in log])
        expect(page.locator("#findings")).to_contain_text(f"The play of action {play['number']} does NOT")
        expect(page.locator("#verdict")).to_contain_text("The proof fails.")

    prove([*log[:-1], {"number": log[-1]["number"], "kind": "seed-lost", "seat": None}])
    expect(page.locator("#verdict")).to_contain_text(
        f"The rolls of actions {rolls[0]['number']} to {rolls[-1]['number']} cannot be checked"
    )


@pytest.mark.parametrize("fail", [lambda asked: asked.abort(), lambda asked: asked.fulfill(status=503)])
def test_the_proof_and_the_replay_say_when_their_request_fails(visitor, record, fail):
    page = visitor(phone=True)
    page.route(re.compile(r"record\.json|frames/"), fail)
    page.goto(f"/matches/{record['id']}/dice/")
    page.get_by_role("button", name="Recompute").click()
    expect(page.locator("#verdict")).to_contain_text("could not be loaded")
    page.goto(f"/matches/{record['id']}/replay/")
    expect(page.locator("#status")).to_contain_text("could not be loaded")
    page.unroute_all()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#moves a").first).to_be_attached()
