"""An event's lobby."""

import pytest

from barpoint.core.errors import Forbidden, Refusal, TooMany
from barpoint.runtime import live
from games.services import chat as table_chat
from tests.tourney.leagues.conftest import DAY
from tests.tourney.leagues.test_pages_and_api import browser_of
from tourney.chat import services as chat
from tourney.chat.stream import stream_of
from tourney.clubs.anonymity import anonymise
from tourney.clubs.models import Club, Member, Sanction, Staff
from tourney.events import running, setup
from tourney.events.results import match_rulings
from tourney.events.stages import rounds
from tourney.leagues import services as arranging


def texts(night, *kinds):
    return [item.text for item in stream_of(night.event) if not kinds or item.kind in kinds]


def test_chat_announcements_and_rounds_share_one_stream(club, clock):
    night = club.start("single-elimination", "ABCD")
    for step in (
        lambda: chat.say(event=night.event, person=club.user("A"), text=" Good  luck "),
        lambda: night.do(setup.announce, text="Tea is served."),
        night.play_round,
        night.play_round,
    ):
        clock.advance(60)
        step()
    assert texts(night) == [
        "Started the event with 4 players.",
        "Now called: Semi-finals.",
        "Good luck",
        "Tea is served.",
        "Now called: Final.",
        "The event has finished. A is the champion.",
    ]


@pytest.mark.parametrize("venue", ["in-person", "online"])
@pytest.mark.parametrize("pacing", ["director", "auto"])
def test_start_and_stop_are_heard_once_whether_called_or_by_the_clock(club, clock, venue, pacing):
    night = club.start(
        "single-elimination",
        "ABCD",
        variant="anti-gammon",
        pacing=pacing,
        venue=venue,
        timed_minutes=1,
        timer="relaxed",
    )
    if pacing == "director":
        night.do(rounds.release)
    if venue == "online":
        night.sit_down("ABCD")
    if pacing == "director":
        night.do(running.call_start)
    clock.advance(1)
    assert texts(night, "start", "stop") == ["START"]
    clock.advance(60)
    assert texts(night, "start", "stop") == ["START", "STOP"]


def test_start_waits_for_a_tables_players_and_each_call_names_its_table(club, clock):
    timed = {"variant": "anti-gammon", "pacing": "auto", "timed_minutes": 1, "timer": "relaxed"}
    night = club.start("single-elimination", "ABCD", venue="online", **timed)
    clock.advance(20)
    assert texts(night, "start", "stop") == []
    night.sit_down("AD")
    clock.advance(10)
    night.sit_down("BC")
    for _ in range(3):
        clock.advance(20)
    assert texts(night, "start", "stop") == [
        "START at table 1",
        "START at table 2",
        "STOP at table 1",
        "STOP at table 2",
    ]


def test_a_director_who_calls_one_real_table_is_heard_to(club, clock):
    night = club.start("single-elimination", "ABCD", variant="anti-gammon")
    night.do(rounds.release)
    for service in (running.start_table, running.stop_table):
        clock.advance(60)
        night.do(service, pairing=night.pairing("B-C"))
    assert texts(night, "start", "stop") == ["START at table 2", "STOP at table 2"]


def test_a_twisted_sister_round_names_its_game(club):
    night = club.start("twisted-sister", "ABCD")
    night.do(rounds.release, variant="hypergammon")
    assert texts(night, "round") == ["Now called: Round 1. The game is Hypergammon."]


def test_it_is_for_entrants_and_staff_and_only_staff_delete(club, api):
    night = club.start("swiss", "AB")
    page, names = f"/events/{night.id}/lobby/", ("A", "director", "Stranger")
    route, users = f"/api/v1{page}", [club.user(name) for name in names]
    assert [api(user).post(route, {"text": "<i>Hi</i>"}).status_code for user in (*users, None)] == [
        201,
        201,
        403,
        401,
    ]
    assert [api(user).get(route).status_code for user in (*users, None)] == [200, 200, 403, 401]
    assert [browser_of(user).get(page).status_code for user in users] == [200, 200, 403]
    assert [live.is_open_to("lobby", night.id, user) for user in (*users, None)] == [True, True, False, False]
    assert [live.is_open_to("staff-lobby", night.id, user) for user in users] == [False, True, False]
    own, directors = night.event.lobby_lines.order_by("pk")
    assert browser_of(users[0]).post(page, {"delete": own.pk}).status_code == 403
    assert [api(user).delete(f"{route}{own.pk}/").status_code for user in users] == [403, 204, 403]
    assert night.event.rulings.last().text == "Deleted a line of A from the lobby."
    shown = browser_of(users[0]).get(page).text
    assert shown.count("&lt;i&gt;Hi") == shown.count("Staff deleted this line") == 1
    elsewhere = club.start("swiss", "AB")
    assert (
        api(club.director).delete(f"/api/v1/events/{elsewhere.id}/lobby/{directors.pk}/").status_code == 404
    )


def test_a_private_link_opens_its_own_events_lobby(club, client):
    night, other = club.start("swiss", 2), club.start("swiss", 2)
    entrant = night["Player 0"]
    assert "Hello" in client.post(f"{entrant.private_url}lobby/", {"text": "Hello"}, follow=True).text
    assert [live.is_open_to("lobby", each.id, None, entrant.key) for each in (night, other)] == [True, False]


@pytest.fixture
def pub(club):
    pub = Club.objects.create(name="The Pub", slug="pub", time_zone="UTC")
    Staff.objects.create(club=pub, user=club.director, role="owner")
    return pub


def test_an_anonymous_members_name_leaves_the_lobby_and_the_notes(club, league, pub, clock):
    member = pub.members.create(name="Wilhelmina", user=club.user("Wilhelmina"))
    night = league(players=["Wilhelmina", "Bo"], venue="in-person", club=pub)
    for entrant, words in ((night["Wilhelmina"], "At my house."), (night["Bo"], "Fine, Wilhelmina.")):
        chat.say(event=night.event, person=entrant.user, text=words)
        arranging.propose(pairing=night.ready()[0], entrant=entrant, times=[clock.now + DAY], note=words)
    label = anonymise(member=member, by=club.director).name
    lines = [str(line) for line in night.event.lobby_lines.order_by("pk")]
    assert lines == [f"{label}: At my house.", f"Bo: Fine, {label}."]
    assert [step.note for step in night.ready()[0].fixture.steps.all()] == ["", f"Fine, {label}."]


def test_mutes_and_bans_hold(club, pub):
    night = club.start("swiss", "ABC", club=pub)
    night.rule(match_rulings.mute, entrant=night["A"])
    member = Member.objects.filter(club=pub, user=club.user("B")).first() or pub.members.create(
        name="B", user=club.user("B")
    )
    Sanction.objects.create(member=member, kind="ban", reason="Abuse.", by=club.director)
    for name, why in (("A", "muted"), ("B", "banned")):
        with pytest.raises(Forbidden, match=why):
            chat.say(event=night.event, person=club.user(name), text="Hello")
        page = browser_of(club.user(name)).get(f"/events/{night.id}/lobby/").text
        assert why in page and 'id="say"' not in page
    chat.say(event=night.event, person=club.user("C"), text="Hello")
    assert texts(night, "chat") == ["Hello"]


def test_the_limits_are_those_of_a_table_and_are_shared_with_it(club):
    night, user = club.start("swiss", "AB", venue="online"), club.user("A")
    for text in ("", "x" * 301, "\0"):
        with pytest.raises(Refusal, match="A chat message"):
            chat.say(event=night.event, person=user, text=text)
    for _ in range(table_chat.MESSAGES.count):
        table_chat.say(match_id=night.match("A-B").pk, user=user, text="Hello")
    with pytest.raises(TooMany):
        chat.say(event=night.event, person=user, text="Hello")
