"""The page of fixtures, the calendar and the API, and who may use them."""

import icalendar
import pytest
from django.test import Client

from barpoint.runtime import live
from tests.tourney.leagues.conftest import DAY
from tests.tourney.routes import undone
from tourney.events.entries import services as entries
from tourney.events.results import reports
from tourney.leagues import feeds
from tourney.leagues import services as arranging
from tourney.leagues.api import router
from tourney.notices.people import link_of, notices_of


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def test_two_players_get_from_a_proposal_to_their_table_by_buttons(club, league):
    night = league()
    one, other, fixture = (
        browser_of(club.user("A")),
        browser_of(club.user("D")),
        {"pairing": night.pairing("A-D").pk},
    )
    assert 'href="fixtures/"' in one.get(f"/events/{night.id}/").text
    proposal = {"do": "propose", "times": ["2030-01-03T20:00+01:00", "", ""], "note": "<b>Thursday?</b>"}
    assert "has yet to answer" in one.post("/fixtures/", fixture | proposal, follow=True).text
    page = other.get(f"/events/{night.id}/fixtures/", follow=True).text
    assert 'value="2030-01-03T19:00:00+00:00"' in page and "&lt;b&gt;Thursday?" in page
    acceptance = {"do": "accept-time", "time": "2030-01-03T19:00:00+00:00"}
    assert "You have agreed on" in other.post("/fixtures/", fixture | acceptance, follow=True).text
    one.post("/fixtures/", fixture | {"do": "ready"})
    assert "A is waiting for you" in other.get("/fixtures/").text
    assert other.post("/fixtures/", fixture | {"do": "ready"}).url == night.match("A-D").get_absolute_url()


@pytest.mark.parametrize("time", ["", "soon", "0001-01-01T00:00+14:00", "9999-12-31T23:59-14:00"])
def test_an_odd_time_is_refused(club, league, api, time):
    pk = league().pairing("A-D").pk
    for do, route in (("propose", "propose"), ("accept-time", "accept")):
        form = {"do": do, "pairing": pk, "times": [time], "time": time}
        assert browser_of(club.user("A")).post("/fixtures/", form).status_code in (400, 409)
        assert api(club.user("A")).post(
            f"/api/v1/fixtures/{pk}/{route}/", form, format="json"
        ).status_code in (400, 409)


def test_players_with_only_private_links_arrange_and_report(league, client):
    night = league(players=2, venue="in-person")
    pairing = night.ready()[0]
    one, other = (f"{entrant.private_url}fixtures/" for entrant in pairing.entrants)
    client.post(one, {"pairing": pairing.pk, "do": "propose", "times": "2030-01-03T19:00Z"})
    assert "Tap one to accept it" in client.get(other).text
    assert b"Last moment to play" in client.get(one[:-1] + ".ics").content
    for page in (one, other):
        client.post(page, {"pairing": pairing.pk, "do": "report", "winner": pairing.first_id})
    assert night.status == "finished" and "Attach its transcript" in client.get(one).text


def test_notices_lead_to_the_fixture_whose_page_counts_as_seeing_them(club, league, client):
    night = league(players=2, venue="in-person")
    (pairing,) = night.ready()
    one, other = pairing.entrants
    reports.report(pairing=pairing, entrant=one, winner=one.pk)
    anchor = f"fixtures/#fixture-{pairing.pk}"
    assert [link_of(notice) for notice in notices_of(other)] == [other.private_url + anchor] * 2
    page = client.get(f"{other.private_url}fixtures/").text
    assert 'data-stands-for="/fixtures/"' in page and page.count('data-shown-on="/fixtures/"') == 2

    entries.claim(entrant=other, user=club.user("A"))
    assert [link_of(notice) for notice in notices_of(club.user("A"))] == [f"/{anchor}"] * 2
    assert browser_of(club.user("A")).get("/fixtures/").text.count('data-shown-on="/fixtures/"') == 2


def test_live_fixtures_are_for_their_owner_alone(club, league):
    own, named = league()["A"], league(players=2, venue="in-person").ready()[0]
    viewers = [club.user("A"), club.user("D"), club.director, None]
    assert [live.is_open_to("fixtures", own.pk, user) for user in viewers] == [True, False, False, False]
    keys = [named.first.key, named.second.key, "\0", ""]
    assert [live.is_open_to("fixtures", named.first_id, None, key) for key in keys] == [
        True,
        False,
        False,
        False,
    ]


def test_the_desk_shows_who_proposed_what_and_who_came(club, league, clock, api):
    night = league()
    night.agree("A-D", clock.now + DAY)
    night.wait(DAY)
    night.act(arranging.say_ready, "A-D")
    night.report("B>C")
    night.wait(6 * DAY)
    desk = browser_of(club.director).get(f"/events/{night.id}/desk/").text
    assert all(
        words in desk for words in ("A proposed", "D accepted", "A came to play", "Extend it", "Forfeit both")
    )
    assert "D came" not in desk
    (overdue,) = api(club.director).get(f"/api/v1/fixtures/?event={night.id}&overdue=true").json()
    assert [step["kind"] for step in overdue["history"]] == ["proposed", "accepted", "came"]
    assert overdue["pairing"]["play_by"] == "2030-01-08T19:00:00Z"


def test_one_calendar_has_every_league_and_its_address_can_be_replaced(club, league, clock, api, client):
    night, own = league(name="Cup; of, Zoë"), api(club.user("A"))
    league("single-elimination")
    night.agree("A-D", clock.now + DAY)
    night.report("A>B")
    address = own.get("/api/v1/fixtures/feed/").json()["url"]
    entries = icalendar.Calendar.from_ical(client.get(address).content).events
    assert sorted((entry.start - clock.now).days for entry in entries) == [1, 7, 14]
    assert [entry["summary"] for entry in entries if entry["status"] == "CONFIRMED"] == [
        "A v D · Cup; of, Zoë"
    ]
    replaced = own.post("/api/v1/fixtures/feed/").json()["url"]
    assert (client.get(address).status_code, client.get(replaced).status_code) == (404, 200)


def test_only_its_two_players_act_on_a_fixture_and_directors_also_read_it(club, league, api):
    night = league()
    pk, names = night.pairing("A-D").pk, ("A", "D", "B", "director", "Stranger")
    clients = {name: api(club.user(name)) for name in names}
    routes = [extra.url_path for extra in router.registry[0][1].get_extra_actions() if extra.detail]
    assert len(routes) == 5
    for route in routes:
        assert api().post(f"/api/v1/fixtures/{pk}/{route}/").status_code == 401
        with undone():
            answers = {
                name: clients[name].post(f"/api/v1/fixtures/{pk}/{route}/").status_code for name in names
            }
        assert {name for name in names if answers[name] != 403} == {"A", "D"}, route
    readers = {name for name in names if clients[name].get(f"/api/v1/fixtures/{pk}/").status_code == 200}
    assert readers == {"A", "D", "director"} and api().get("/api/v1/fixtures/").status_code == 401
    assert [len(clients[name].get(f"/api/v1/fixtures/?event={night.id}").json()) for name in names] == [
        3,
        3,
        3,
        6,
        0,
    ]
    for name in names[2:]:
        assert (
            browser_of(club.user(name)).post("/fixtures/", {"do": "ready", "pairing": pk}).status_code == 403
        )
    assert Client().get("/fixtures/").url.startswith("/login/")


def test_a_time_that_has_passed_is_no_longer_shown_as_agreed(club, league, clock):
    night = league(players="AB")
    night.agree("A-B", clock.now + DAY)
    player, director = browser_of(club.user("A")), browser_of(club.director)
    feed = feeds.feed_path(club.user("A"))
    assert "You have agreed on" in player.get("/fixtures/").text
    assert "STATUS:CONFIRMED" in player.get(feed).text
    night.wait(2 * DAY)
    page = player.get("/fixtures/").text
    assert "You have agreed on" not in page and "</time>, has passed with no result." in page
    assert "The agreed time has passed" in director.get(f"/events/{night.id}/desk/").text
    assert "Last moment to play B" in player.get(feed).text
