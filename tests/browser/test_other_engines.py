"""A game and a club night in Firefox and in WebKit. The other browser tests use Chromium."""

import uuid

import pytest

from tests.browser.club_night import ClubNight
from tests.browser.other_engines import ENGINES, launch
from tests.support import PASSWORD
from tests.support.board import NEXT
from tools.sites.api import Api

pytestmark = [pytest.mark.browser, pytest.mark.slow]


@pytest.fixture(scope="module", params=ENGINES)
def window(request, server, tmp_path_factory):
    with launch(request.param, server.url, tmp_path_factory.mktemp(request.param)) as window:
        username = f"{request.param}-{uuid.uuid4().hex[:6]}"
        window.api = Api(server.url).sign_up(username, PASSWORD)
        window.log_in(username)
        yield window


def test_a_game_is_played_to_its_end(window):
    match_id = window.api.post(
        "matches/", variant="hypergammon", opponent="computer", level="easy", timer="relaxed"
    )["id"]
    window.goto(f"/matches/{match_id}/")
    while (place := window.until(lambda: window.evaluate(NEXT), "something to click")) != "finished":
        window.click_at(*place)
    assert window.api.get(f"matches/{match_id}/")["outcome"] == "played"


def test_a_club_night_is_directed_with_live_updates(window):
    night = ClubNight(window.api)
    window.goto(night.desk)
    card = window.find(".desk-table", "Ann")
    assert card.value_of_css_property("background-color").startswith(
        ("rgb(255, 253, 248", "rgba(255, 253, 248")
    )
    window.click(".desk-table label", "Ann")
    window.click(".desk-table:has(:checked) button", "Save")
    window.find("main > .notice", "Ann beat Dee")
    night.record_win("Bob")
    window.find("#recent", "Bob beat Cyd")

    # A correction is answered with a page, which is written over this one.
    window.click("#recent li:last-child a", "Correct")
    window.click("[data-field=winner] label", "Dee")
    window.find("[name=reason]").send_keys("Dee won that one.")
    window.click("main button", "See what it will do")
    window.click("main button", "Correct the result")
    window.find("#recent", "Dee beat Ann")

    window.goto(night.page)
    final = next(
        pairing for pairing in window.api.get(f"{night.path}pairings/") if pairing["status"] == "ready"
    )
    window.api.post(f"pairings/{final['id']}/result/", winner=night.ids["Dee"])
    window.find("#champion", "Dee")
