"""Double taps, the Back button and a dying network, at the table and in its records."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.board import answer, expect_checkers, move, open_rigged_table

pytestmark = pytest.mark.slow


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def stop_time(page):
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)


def press_at_once(page, name):
    """The second half of a double tap. The page's clock stands still, so no time has passed."""
    expect(button(page, name)).to_have_js_property("disabled", False)
    button(page, name).tap(force=True)
    expect(button(page, name)).to_have_js_property("disabled", False)


def test_a_double_tap_does_only_one_thing(visitor, server):
    page, sent = visitor("double-tapper", phone=True), []
    page.clock.install()
    page.on(
        "websocket", lambda link: link.on("framesent", lambda text: sent.append(json.loads(text)["type"]))
    )
    rival = open_rigged_table(page, server, [(3, 1), (2, 1), (4, 4)], variant="twister")
    move(page, 8, 5), move(page, 6, 5)
    button(page, "Done").tap()
    answer(rival, [13, 11], [6, 5])
    expect_checkers(page, 20, "1 black")
    move(page, 24, 16), move(page, 13, 5)
    stop_time(page)
    button(page, "Done").tap(force=True)
    expect(button(page, "Go back")).to_be_focused()
    press_at_once(page, "Play it and lose")
    for meant, next_in_its_place in [("Play it and lose", "Play again"), ("Play again", "Withdraw")]:
        page.clock.run_for(700)
        button(page, meant).tap(force=True)
        press_at_once(page, next_in_its_place)
    assert [kind for kind in sent if "rematch" in kind] == ["rematch"]
    assert rival.get(rival.match)["rematch"]["offered_by"] == 0


def test_after_back_the_new_table_form_describes_the_game_that_it_shows(visitor):
    page = visitor("goes-back")
    page.goto("/play/")
    page.get_by_label("Game").select_option("pipeline")
    rule, summary = page.locator('[name^="house:pipeline:"]').first, page.locator("#summary").text_content()
    rule.select_option("any-prime")
    page.get_by_role("link", name="Rules", exact=True).click()
    page.go_back()
    expect(page.get_by_label("Game")).to_have_value("pipeline")
    expect(page.locator("#summary")).to_have_text(summary)
    button(page, "Play").click()
    page.wait_for_url(re.compile("/matches/"))
    match_id = page.locator("#table").get_attribute("data-match")
    assert page.api.get(f"matches/{match_id}/")["house"]["block"] == "any-prime"


@pytest.mark.parametrize("lost", ["message", "answer"])
def test_chat_that_is_sent_as_the_network_dies_is_kept_and_said_once(visitor, server, lost):
    page, links = visitor(f"loses-the-{lost}"), []
    page.route_web_socket("**/ws/matches/**", lambda link: links.append((link, link.connect_to_server())))
    rival = open_rigged_table(page, server, [])
    link, far_end = links[0]
    (link if lost == "message" else far_end).on_message(lambda lost: None)
    page.get_by_label("Message").fill("Good luck")
    page.keyboard.press("Enter")
    expect(page.locator("#say-problem")).to_contain_text("Not sent yet")
    expect(page.get_by_label("Message")).to_have_value("Good luck")
    link.close(code=1001)
    expect(page.get_by_label("Message")).to_have_value("")
    assert [said["text"] for said in rival.get(f"{rival.match}chat/") if said["author"]] == ["Good luck"]


def test_a_player_who_goes_to_the_lobby_is_told_that_they_will_forfeit(visitor, server):
    page = visitor("wanders-off", phone=True)
    open_rigged_table(page, server, [(3, 1)])
    page.goto("/")
    expect(page.locator(".call")).to_contain_text(re.compile(r"You forfeit in [01]:\d\d unless you go back"))
    page.locator(".call").get_by_role("link", name="Back to the table").tap()
    expect(page.locator("#status")).to_contain_text("Your turn")
    expect(page.locator(".call")).to_be_hidden()


def test_on_a_phone_a_refused_resignation_is_said_with_the_board_in_view(visitor, server):
    page = visitor("made-to-play-on", phone=True)
    rival = open_rigged_table(page, server, [(3, 1)])
    button(page, "Resign").tap()
    button(page, "Resign a single game").tap()
    expect(page.locator("#status")).to_contain_text("offers to resign")
    expect(page.locator(".play-area")).to_be_in_viewport(ratio=1)
    page.get_by_label("Message").scroll_into_view_if_needed()
    rival.post(f"{rival.match}actions/", type="reject", version=rival.get(rival.match)["version"])
    expect(page.locator("#message")).to_contain_text("refused your resignation")
    expect(page.locator(".play-area")).to_be_in_viewport(ratio=1)


def test_a_link_to_a_cube_mistake_keeps_the_advice(visitor, server):
    page = visitor("cube-student")
    rival = open_rigged_table(page, server, [(3, 1)], length=3)
    move(page, 8, 5), move(page, 6, 5)
    button(page, "Done").click()
    expect(page.locator("#status")).to_contain_text("roll or double")
    for player, kind in [(rival, "double"), (page.api, "drop"), (page.api, "leave")]:
        player.post(f"{rival.match}actions/", type=kind, version=rival.get(rival.match)["version"])
    page.goto(f"/{rival.match}replay/")
    button(page, "Review this match").click()
    page.locator(".worst button", has_text="Better: take").click(timeout=120_000)
    friend = visitor()
    friend.goto(page.locator("#copy-link").get_attribute("data-copy"))
    expect(friend.locator("#status")).to_have_text("cube-student drops. Better: take.")
