import re

from playwright.sync_api import expect

from tests.support.board import answer, expect_checkers, move, open_rigged_table, spot


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_clicking_dragging_and_undoing_send_nothing_until_done(visitor, server):
    page = visitor("dragger")
    rival = open_rigged_table(page, server, [(3, 1), (6, 5)])
    version = rival.get(rival.match)["version"]
    expect(page).to_have_title(re.compile("Your turn"))
    home, entry = spot(page, 1).bounding_box(), spot(page, 24).bounding_box()
    assert home["x"] == entry["x"] > spot(page, 12).bounding_box()["x"] and home["y"] > entry["y"]

    move(page, 13, 9)
    expect(page.locator("#near .pips")).to_contain_text("163")
    button(page, "Undo").click()
    expect(page.locator("#near .pips")).to_contain_text("164")
    expect(button(page, "Done")).to_be_disabled()
    button(page, "Undo").click()
    spot(page, 8).drag_to(spot(page, 5), steps=4)
    move(page, 6, 5)
    expect_checkers(page, 5, "2 white")
    assert rival.get(rival.match)["version"] == version

    button(page, "Done").click()
    answer(rival, [24, 18], [18, 13])
    expect(page.locator("#announcer")).to_contain_text("plays 6-5: 24/13")
    expect(page.locator(".ghost")).to_have_count(1)
    expect(page.locator("#moves")).to_contain_text("dragger plays 3-1: 8/5 6/5.")


def test_a_turn_by_keyboard_alone(visitor, server):
    page = visitor("typist")
    open_rigged_table(page, server, [(6, 5)])
    expect(spot(page, 24)).to_have_attribute("data-role", "source")
    page.keyboard.press("m")
    expect(spot(page, 24)).to_be_focused()
    for key in ("Enter", "ArrowRight", "Enter", "u", "u", "Enter", "ArrowRight", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#moves")).to_contain_text("typist plays 6-5: 24/13.")


def reach_a_blot(page, server, third_roll, **options):
    """White's back checkers face a blot on their 20 point."""
    rival = open_rigged_table(page, server, [(3, 1), (2, 1), third_roll], **options)
    move(page, 8, 5), move(page, 6, 5)
    button(page, "Done").click()
    answer(rival, [13, 11], [6, 5])
    expect_checkers(page, 20, "1 black")


def test_the_player_chooses_between_two_routes_that_hit_differently(visitor, server):
    page = visitor("chooser", phone=True)
    reach_a_blot(page, server, (4, 2))
    assert button(page, "Done").bounding_box()["y"] < page.locator("svg.board.upright").bounding_box()["y"]
    move(page, 24, 18)
    button(page, "Hit on the 20").click()
    expect_checkers(page, 25, "1 black")


def test_a_double_switches_twister_and_a_needless_loss_is_warned_of(visitor, server):
    page = visitor("twisted")
    rival = open_rigged_table(page, server, [(3, 1), (2, 1), (4, 4)], variant="twister")
    expect(page.locator("#badge")).to_contain_text("Ordinary mode")
    move(page, 8, 5), move(page, 6, 5)
    button(page, "Done").click()
    answer(rival, [13, 11], [6, 5])
    expect(page.locator("#badge")).to_have_text("No Hitter mode: a hit loses")
    move(page, 24, 16), move(page, 13, 5)
    button(page, "Done").click()
    expect(page.get_by_role("dialog")).to_contain_text("There is a safe play")
    button(page, "Play it and lose").click()
    expect(page.locator("#status")).to_contain_text("twisted hit a checker in No Hitter mode.")


def test_last_man_moves_refuses_another_checker_and_says_why(visitor, server):
    page = visitor("last-man")
    open_rigged_table(page, server, [(6, 2)], variant="last-man-moves")
    move(page, 24, 18)
    expect(page.locator(".runner")).to_have_count(1)
    spot(page, 13).click()
    expect(page.locator("#status")).to_contain_text("Last Man Moves: the rearmost checker")
    expect_checkers(page, 13, "5 white")


def test_chat_stays_text(visitor, server):
    page = visitor("talker")
    rival = open_rigged_table(page, server, [])
    markup = "<img src=x onerror=alert(1)><b>hello</b>"
    page.get_by_label("Message").fill(markup)
    page.keyboard.press("Enter")
    expect(page.locator("#chat li")).to_have_text([f"talker: {markup}"])
    assert rival.get(f"{rival.match}chat/")[0]["text"] == markup


def test_a_page_that_missed_plays_catches_up_without_a_reload(visitor, server):
    page, links = visitor("tunnelled"), []
    page.route_web_socket("**/ws/matches/**", lambda link: links.append((link, link.connect_to_server())))
    rival = open_rigged_table(page, server, [(5, 6)])
    link, far_end = links[0]
    far_end.on_message(lambda lost: None)
    answer(rival, [24, 18], [18, 13])
    link.close(code=1001)
    expect(page.locator("#moves")).to_contain_text("plays 6-5: 24/13")
    assert len(links) == 2
