"""Events that end without a final result: ended early, cancelled and reopened, or forfeited by both."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps

from barpoint.core.errors import Conflict
from barpoint.runtime import uptime
from barpoint.site.audit import faults
from tests.tourney.routes import confirmed
from tourney.clubs import discipline
from tourney.clubs.members import add_member
from tourney.clubs.services import found_club
from tourney.events import adjudication, reopening, running
from tourney.events.results import reports
from tourney.events.stages import rounds, stage_running
from tourney.leagues import play_by_rulings
from tourney.money.pots import among, share
from tourney.seasons.scoring import Finish, Outcome, Rules, points_of


def page_of(night, client, part=""):
    return " ".join(client.get(f"/events/{night.id}/{part}").text.split())


def all_about(night):
    event = night.event
    pairings = event.pairings.exclude(status="waiting").order_by(
        "stage", "bracket", "round", "slot", "status"
    )
    return (
        (event.status, event.finished_at, night.column("place"), night.club.bux()),
        list(
            pairings.values("first", "second", "status", "winner", "table", "match", "void_reason", "play_by")
        ),
        event.pairings.count(),
        list(event.stages.values("status", "closed", "released_rounds", "proposed_round")),
    )


def cancel_and_reopen(night):
    before = all_about(night)
    night.rule(adjudication.cancel_event)
    assert night.status == "cancelled"
    night.rule(reopening.reopen_event)
    assert (all_about(night), list(faults())) == (before, [])


@pytest.mark.parametrize(
    "settings",
    [
        {"format": "double-elimination", "boards": 2},
        {"format": "swiss"},
        {"format": "true-swiss", "rounds": 2, "pacing": "director"},
        {"format": "", "preset": "groups", "groups": 2, "pacing": "arranged"},
        {"format": "", "preset": "consolation", "venue": "online"},
    ],
    ids=str,
)
def test_an_event_that_is_reopened_at_any_point_is_as_it_was_and_plays_on(club, settings):
    night = club.open(players="ABCDEF", **settings)
    cancel_and_reopen(night)
    night.do(running.start)
    while night.status != "finished":
        cancel_and_reopen(night)
        if not night.ready():
            night.do(rounds.release)
        for pairing in night.ready()[:2]:
            night.do(running.enter_result, pairing=pairing, winner=min(pairing.seats))
    assert "A" in night.champions()


def test_reopening_keeps_a_pause_a_dispute_and_sign_ups(club):
    night = club.start("", "ABCDEFGH", preset="last-chance")
    night.results("A>H", "D>E", "E>H")
    night.do(stage_running.sign_up, stage=night.stage("Last chance"), entrant=night["H"].pk)
    for name in "BG":
        reports.report(pairing=night.pairing("B-G"), entrant=night[name], winner=night[name].pk)
    night.rule(adjudication.pause_event)
    cancel_and_reopen(night)
    assert night.status == "paused" and night.pairing("B-G").disputed
    assert [entry.entrant.name for entry in night.stage("Last chance").entries.all()] == ["H"]


def test_an_online_match_goes_on_from_where_it_stood(club):
    night = club.start("single-elimination", "AB", venue="online")
    night.sit_down("AB")
    night.take_turns("A-B", 6)
    plays = night.match("A-B").actions.filter(kind="play").count()
    cancel_and_reopen(night)
    night.sit_down("AB")
    night.take_turns("A-B", 4)
    assert night.match("A-B").actions.filter(kind="play").count() > plays > 0
    assert night.match("A-B").status == "playing"


def test_a_league_gets_back_the_time_for_which_it_was_cancelled(club):
    night = club.start("single-elimination", "AB", pacing="arranged")
    night.rule(play_by_rulings.extend, pairing=night.pairing("A-B"), days=2)
    date = night.pairing("A-B").play_by
    night.rule(adjudication.cancel_event)
    club.clock.advance(30 * 86400)
    night.rule(reopening.reopen_event)
    assert night.pairing("A-B").play_by == date + timedelta(days=30)


@pytest.fixture
def with_fee(club):
    organiser = found_club(by=club.director, name="Riverside")
    organiser.approved = True
    organiser.save()
    for name in "ABC":
        member = add_member(club=organiser, by=club.director, username=club.user(name).username)
        discipline.grant(member=member, by=club.director, amount=30, reason="To begin with.")
    return lambda players: club.open("single-elimination", players, club=organiser, bux_fee=20)


def test_fees_are_in_the_purse_and_are_taken_again_on_reopening(club, with_fee, client):
    night = with_fee("ABC")
    assert "The purse is 63 Bux so far" in page_of(night, client)
    cancel_and_reopen(night)
    night.do(running.start)
    cancel_and_reopen(night)
    assert club.bux() == {"A": 10, "B": 10, "C": 10}
    night.rule(adjudication.cancel_event)
    with_fee("C")
    with pytest.raises(Conflict, match="Entry costs 20 Bux, and C has 10"):
        night.rule(reopening.reopen_event)
    assert night.status == "cancelled"


def test_one_that_too_few_came_to_reopens_from_the_desk_and_waits_for_its_director(club, client, api):
    night = club.open("swiss", "A", venue="online", min_entrants=2, starts_at=club.clock.now)
    club.clock.advance(60)
    client.force_login(club.director)
    assert night.status == "cancelled" and f"/events/{night.id}/desk/reopen/" in page_of(
        night, client, "desk/"
    )
    confirmed(client, f"/events/{night.id}/desk/reopen/", {"reason": "More are coming."})
    club.clock.advance(60)
    assert night.status == "registering" and "The event is cancelled" not in page_of(night, client)
    reopen = f"/api/v1/events/{night.id}/reopen/", {"reason": "By mistake."}
    assert api(club.director).post(*reopen).status_code == 409
    night.rule(adjudication.cancel_event)
    assert api(club.director).post(*reopen).json()["status"] == "registering"


def test_a_clock_that_leaps_over_the_start_time_cancels_nothing(club):
    starts_at = club.clock.now + timedelta(minutes=30)
    night = club.open("swiss", "A", venue="online", min_entrants=2, starts_at=starts_at)
    uptime.beat()
    club.clock.advance(3600)  # The deadline comes before the next heartbeat.
    assert (night.status, night.event.starts_at) == ("registering", club.clock.now + timedelta(minutes=5))


@pytest.mark.parametrize("ending", [adjudication.end_event, adjudication.cancel_event])
def test_those_who_were_still_in_keep_their_seats_in_the_bracket(club, client, ending):
    night = club.start("single-elimination", "ABCD")
    night.results("A>D")
    night.rule(ending)
    page = page_of(night, client)
    assert "walkover" not in page
    seats = [page.count(f'<span class="seat " data-entrant="{night[name].pk}">') for name in "ABCD"]
    assert seats == [1, 1, 1, 0]
    assert ("Final standings" in page) == (ending is adjudication.end_event)


@pytest.mark.parametrize("stages", [(), [{"name": "Play-off", "takes": "places", "places": "1-4"}]])
def test_two_finalists_who_both_forfeit_are_second_and_nobody_is_champion(club, client, stages):
    prizes = {"purse": 100, "purse_split": "50/30/10/10"}
    if stages:
        night = club.start("round-robin", "ABCD", bux_per_win=0, stages=[stages[0] | prizes])
        night.play_out(stage=night.event.first_stage)
    else:
        night = club.start("single-elimination", "ABCD", **prizes)
    night.results("A>D", "B>C")
    night.do(running.enter_result, pairing=night.pairing("A-B", "ready"), winner=None)
    assert (night.status, night.column("place")) == ("finished", {"A": 2, "B": 2, "C": 3, "D": 3})
    assert club.bux() == {"A": 15, "B": 15, "C": 10, "D": 10}
    client.force_login(club.director)
    for page in (page_of(night, client), page_of(night, client, "desk/")):
        assert "first place" not in page and "Champion" not in page


def test_a_forfeited_final_that_was_stored_as_a_shared_first_place_is_put_right(club):
    night = club.start("single-elimination", "AB")
    night.do(running.enter_result, pairing=night.pairing("A-B"), winner=None)
    night.event.entrants.update(final_place=1)
    migration = import_module("tourney.migrations.0011_admin_rulings_and_empty_first_places")
    migration.place_forfeited_finals_again(apps, None)
    club.clock.advance()
    assert (night.champions(), night.status, night.event.is_catching_up) == ([], "finished", False)


def test_nobody_takes_the_cash_or_the_points_of_a_first_place_that_is_empty():
    places = {1: 2, 2: 2, 3: 3, 4: 3}
    shares = share(100, 0, {1: [50, 30, 10, 10]}, {1: among(places, places, best=2)})
    assert ([prize.amount for prize in shares.prizes], shares.left_over) == ([15, 15, 10, 10], 50)
    outcome = Outcome(finishes=[Finish(*each) for each in places.items()])
    assert points_of(Rules("simple", places=[9, 5, 3, 1]), outcome) == {1: 2.5, 2: 2.5, 3: 2, 4: 2}


def test_the_finished_desk_names_every_stages_champion(club, client):
    night = club.start("", "ABCD", preset="consolation")
    night.play_out()
    client.force_login(club.director)
    desk = page_of(night, client, "desk/")
    assert "Champion: A" in desk and "Champion of Consolation: <b>C</b>" in desk
