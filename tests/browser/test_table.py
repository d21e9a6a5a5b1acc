import re
from urllib.parse import urlsplit

import pytest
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
    expect(page.locator(".departed")).to_have_count(1)
    expect(page.locator("#moves")).to_contain_text("dragger plays 3-1: 8/5 6/5.")


@pytest.mark.parametrize(("name", "to_checkers", "undo"), [("typist", "m", "u"), ("caps-lock", "M", "U")])
def test_a_turn_by_keyboard_alone(visitor, server, name, to_checkers, undo):
    page = visitor(name)
    open_rigged_table(page, server, [(6, 5)])
    expect(spot(page, 24)).to_have_attribute("data-role", "source")
    page.keyboard.press(to_checkers)
    expect(spot(page, 24)).to_be_focused()
    for key in ("Enter", "ArrowRight", "Enter", undo, undo, "Enter", "ArrowRight", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#moves")).to_contain_text(f"{name} plays 6-5: 24/13.")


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


@pytest.mark.parametrize("event", ["visibilitychange", "online"])
def test_a_socket_that_died_in_silence_is_replaced_when_the_phone_wakes(visitor, server, event):
    page, links = visitor(f"asleep-{event}"), []
    page.clock.install()
    page.route_web_socket("**/ws/matches/**", lambda link: links.append(link.connect_to_server()))
    rival = open_rigged_table(page, server, [(5, 6)])
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    links[0].on_message(lambda lost: None)
    answer(rival, [24, 18], [18, 13])
    page.evaluate("name => document.dispatchEvent(new Event(name, { bubbles: true }))", event)
    page.clock.run_for(4000)  # Left alone, the page would take 16 s to notice.
    expect(page.locator("#moves")).to_contain_text("plays 6-5: 24/13")


def test_a_reload_in_mid_turn_keeps_the_steps_taken(visitor, server):
    page = visitor("reloader", phone=True)
    rival = open_rigged_table(page, server, [(3, 1), (6, 5), (3, 1)])
    move(page, 8, 5), move(page, 24, 23)
    button(page, "Undo").click()
    page.reload()
    expect_checkers(page, 5, "1 white")
    expect_checkers(page, 24, "2 white")
    move(page, 6, 5)
    button(page, "Done").click()
    answer(rival, [24, 18], [18, 13])
    page.reload()
    expect(page.locator("#status")).to_have_text("Your turn: play 3-1.")
    expect(button(page, "Undo")).to_be_disabled()


def test_the_leave_question_outlasts_a_change_of_turn_but_not_the_match(visitor, server):
    page = visitor("leaver")
    rival = open_rigged_table(page, server, [(5, 6), (3, 1)])
    button(page, "Leave").click()
    answer(rival, [24, 18], [18, 13])
    expect(page.locator("#status")).to_have_text("Your turn: play 3-1.")
    expect(button(page, "Leave and forfeit")).to_be_visible()
    rival.post(f"{rival.match}actions/", type="leave")
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_new_variant_shows_its_rule_and_waits_for_ready_the_first_time_only(visitor):
    page = visitor("newcomer-to-it", phone=True)
    match = page.api.post("matches/", opponent="computer", level="easy", variant="anti-gammon")
    page.goto(f"{match['url']}#ready")
    expect(page.locator("#new-variant").get_by_text("15 seconds a turn")).to_be_in_viewport(ratio=1)
    expect(button(page, "Ready")).to_be_enabled()
    state = page.api.get(f"matches/{match['id']}/")
    assert (state["status"], state["clock"]["since"], state["seats"][0]["ready"]) == ("called", None, False)
    button(page, "Ready").click()
    expect(page.locator("#status")).to_contain_text("Your turn")
    expect(page.locator("#new-variant")).to_have_count(0)

    button(page, "Leave").click()
    button(page, "Leave and forfeit").click()
    button(page, "Play again").click()
    page.wait_for_url(lambda url: match["url"] not in url)
    expect(page.locator("#table")).to_have_attribute("data-status", "playing")
    expect(page.locator("aside")).to_contain_text("Anti-Gammon")


def test_two_friends_sit_down_by_link_and_agree_a_rematch(visitor):
    host, friend = visitor("hosting"), visitor("invited", phone=True)
    match = host.api.post("matches/", opponent="link", length=3, timer="quick")
    host.goto(match["url"])
    friend.goto(match["url"])
    expect(friend.locator("#status")).to_have_text("hosting is keeping this seat for a friend.")
    expect(button(friend, "Sit down")).to_have_count(0)
    friend.goto(f"{match['url']}?invite={match['invite']}")
    button(friend, "Sit down").click()
    expect(host.locator("#table")).to_have_attribute("data-status", "playing")
    host.api.post(f"matches/{match['id']}/actions/", type="leave")

    button(host, "Play again").click()
    expect(friend.locator("#message")).to_have_text("hosting offers a rematch.")
    button(friend, "Decline").click()
    expect(host.locator("#message")).to_have_text("Your opponent declined the rematch.")
    button(friend, "Play again").click()
    button(host, "Rematch").click()
    for page in (host, friend):
        page.wait_for_url(lambda url: match["url"] not in url)
        expect(page.locator("#table")).to_have_attribute("data-status", "playing")
        expect(page.locator("aside")).to_contain_text("Backgammon, match to 3 · 30 s a turn")
    assert host.url == friend.url

    friend.goto(match["url"])
    link = friend.get_by_role("link", name="To the rematch")
    expect(link).to_have_attribute("href", urlsplit(host.url).path)


def test_the_lobby_offers_a_seat_to_all_but_its_host(visitor):
    host, other = visitor("lobby-host"), visitor()
    other.goto("/")
    row = f"#open-{host.api.post('matches/')['id']}"
    expect(button(other.locator(row), "Sit down")).to_be_visible()
    expect(other.locator(row).get_by_role("link")).to_have_count(0)
    expect(host.locator(row).get_by_role("link", name="Back to your table")).to_be_visible()
    expect(button(host.locator(row), "Sit down")).to_have_count(0)


def test_an_open_table_shows_that_its_result_was_overruled(visitor, server):
    page = visitor("corrected")
    open_rigged_table(page, server, [(3, 1)])
    button(page, "Leave").click()
    button(page, "Leave and forfeit").click()
    expect(page.locator("#status")).to_contain_text("corrected left the match.")
    match_id = page.locator("#table").get_attribute("data-match")
    ruling = f"rulings.overrule(match_id={match_id}, winner=0, text=verbatim('It was a slip of the thumb.'))"
    imports = "from barpoint.core.statements import verbatim; from games.services import rulings"
    server.manage("shell", "--command", f"{imports}; {ruling}")
    expect(page.locator("#status")).to_have_text("Overruled. It was a slip of the thumb. You win.")
    expect(page.locator("#original")).to_have_text("At the table: corrected left the match.")


def test_only_the_resignations_that_the_server_lists_are_offered(visitor, server):
    page = visitor("resigner")
    for options, offered in [({}, 3), ({"variant": "flatline"}, 1)]:
        rival = open_rigged_table(page, server, [(3, 1)], **options)
        button(page, "Resign").click()
        expect(page.get_by_role("dialog").get_by_role("button", name="Resign a")).to_have_count(offered)
        assert len(rival.get(rival.match)["resign_levels"]) == offered
