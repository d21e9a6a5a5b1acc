"""Phones that sleep, mute pages and lose their sockets."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.club_night import ClubNight
from tests.support.sockets import newcomer

pytestmark = pytest.mark.slow

WAKE = "document.dispatchEvent(new Event('visibilitychange'))"

# Records each socket and each probe, in order.
WATCH_CONNECTIONS = """
window.attempts = [];
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(url) { super(url); attempts.push("socket"); sockets.push(this); }
};
const realFetch = fetch;
window.fetch = (url, options) => {
  if (options?.method === "HEAD") attempts.push("probe");
  return realFetch(url, options);
};
"""

# WebKit's rule: audio starts only while a tap is being handled.
STRICT_AUDIO = """
window.tones = 0;
window.AudioContext = class extends AudioContext {
  unlocked = false;
  get state() { return this.unlocked ? "running" : "suspended"; }
  resume() {
    this.unlocked ||= ["click", "touchend"].includes(window.event?.type);
    return this.unlocked ? Promise.resolve() : new Promise(() => {});
  }
};
OscillatorNode.prototype.start = () => tones++;
OscillatorNode.prototype.stop = () => {};
"""

WATCH_WAKE_LOCK = (
    "window.locks = []; navigator.wakeLock.request = async () => (locks.push({}), locks.at(-1));"
)


def until(page, condition):
    page.wait_for_function(f"() => {condition}", polling=50)


def call_to_a_table(page, server):
    match_id = page.api.post("matches/")["id"]
    newcomer(server.url).post(f"matches/{match_id}/join/")


def test_the_call_to_a_table_reaches_the_projector_and_rings_once_a_tap_has_unlocked_it(visitor, server):
    page = visitor("watching-the-wall", phone=True)
    page.add_init_script(STRICT_AUDIO)
    page.goto(f"{ClubNight(page.api).page}projector/")
    page.get_by_role("img", name="QR code").tap()
    call_to_a_table(page, server)
    expect(page.locator(".call.waiting")).to_be_in_viewport()
    expect(page).to_have_title(re.compile("^Your table is ready"))
    until(page, "tones === 4")


def test_a_director_hears_of_a_dispute_on_any_page(visitor):
    director, player = visitor("roaming-director"), visitor(phone=True)
    night = ClubNight(director.api)
    director.goto("/rules/")
    player.goto(night.slip_of("Ann"))
    player.locator(".entry").get_by_text("Ann", exact=True).tap()
    player.get_by_role("button", name="Report").tap()
    player.goto(night.slip_of("Dee"))
    player.get_by_text("Dispute the winner or the score").tap()
    player.locator("[id^=disputing]").get_by_text("Dee", exact=True).tap()
    player.get_by_role("button", name="Dispute").tap()
    director.locator(".call", has_text="Club night").get_by_role("link", name="Go to the desk").click()
    expect(director.locator("#calls li")).to_have_count(1)
    expect(director.locator(".calls .call")).to_be_hidden()


def test_a_page_that_wakes_replaces_a_dead_socket_within_seconds(visitor):
    page = visitor("sleeper")
    page.add_init_script(WATCH_CONNECTIONS)
    page.clock.install(time=0)
    page.goto("/rules/")
    until(page, "sockets[0]?.readyState === WebSocket.OPEN")
    page.clock.pause_at(3600)
    page.evaluate(WAKE)
    until(page, "sockets.at(-1).readyState === WebSocket.OPEN")
    page.evaluate("sockets.at(-1).send = sockets.at(-1).onmessage = () => {}; attempts.length = 0")
    page.evaluate(WAKE)
    page.clock.run_for(2500)
    assert page.evaluate("attempts[0]") == "probe"


def test_no_handshake_is_tried_until_the_server_answers(visitor, server):
    page = visitor("prober")
    page.add_init_script(WATCH_CONNECTIONS)
    page.goto("/rules/")
    page.route("**/socket.js", lambda route: route.fulfill(status=502))
    page.evaluate("attempts.length = 0; sockets[0].close()")
    until(page, "attempts.length >= 3")
    assert set(page.evaluate("attempts")) == {"probe"}
    call_to_a_table(page, server)
    page.unroute_all()
    expect(page.locator(".call.waiting")).to_be_visible()


def test_table_desk_and_projector_keep_the_screen_on(visitor):
    page = visitor("wakeful")
    page.add_init_script(WATCH_WAKE_LOCK)
    night, table = ClubNight(page.api), f"/matches/{page.api.post('matches/')['id']}/"
    for address, wanted in {table: 1, "/rules/": 0, night.desk: 1, f"{night.page}projector/": 1}.items():
        page.goto(address)
        assert page.evaluate("locks.length") == wanted, address
    page.evaluate(f"locks[0].onrelease(); {WAKE}")
    assert page.evaluate("locks.length") == 2


def test_the_theme_follows_the_device_until_one_is_chosen(visitor):
    page = visitor(color_scheme="dark")
    page.goto("/rules/")
    expect(page.locator("body")).to_have_css("background-color", "rgb(23, 26, 24)")
    page.get_by_role("button", name="Light or dark").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 241, 231)")


def test_the_manifest_names_icons_that_exist(visitor):
    page = visitor()
    page.goto("/rules/")
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert found["errors"] == []
    icons = [icon["url"] for icon in found["manifest"]["icons"]]
    assert icons and all(page.request.get(url).ok for url in icons)
