"""Situations that tournament software is known to get wrong."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from threading import Barrier

import pytest
from django.db import connection

from barpoint.core.errors import Conflict
from games.services import play
from tests.tourney.club import Club
from tourney.events import adjudication, advancing, listeners, running
from tourney.events.audit import event_faults
from tourney.events.loading import as_it_stands
from tourney.events.stages import rounds
from tourney.models import BuxEntry, Event

LAST_CHANCE = {"name": "Last chance", "takes": "sign-up"}


def test_a_loser_waits_in_the_bottom_bracket_when_a_bye_has_nobody_to_send_down(club):
    night = club.start("double-elimination", "ABC", match_points="3/2/3")
    night.results("B>C")
    assert night.listed() == ["A-B"]
    waiting = night.event.pairings.of(night["C"]).get(status="waiting")
    assert (waiting.bracket, waiting.points) == ("bottom", 2)
    night.results("B>A")
    assert night.pairing("A-C", "ready").pk == waiting.pk


def test_the_final_is_played_again_if_the_bottom_brackets_winner_takes_it(club):
    night = club.start("double-elimination", "ABCD")
    night.results("A>D", "B>C", "A>B", "C>D", "B>C", "B>A")
    assert (night.status, night.listed(bracket="final")) == ("running", ["A-B"])
    night.results("B>A")
    assert night.status == "finished"
    assert night.column("place") == {"B": 1, "A": 2, "C": 3, "D": 4}
    assert night.column("losses") == {"B": 1, "A": 2, "C": 2, "D": 2}


def test_the_final_is_played_once_if_the_top_brackets_winner_takes_it(club):
    night = club.start("double-elimination", "ABCD")
    night.results("A>D", "B>C", "A>B", "C>D", "B>C", "A>B")
    assert (night.status, night.event.pairings.filter(bracket="final").count()) == ("finished", 1)


def test_a_late_correction_voids_only_what_depended_on_it(club):
    elsewhere = club.start("double-elimination", "WXYZ")
    elsewhere.results("Z>W", "X>Y")
    night = club.start("double-elimination", "ABCD")
    night.results("A>D", "B>C", "A>B")
    night.correct("D>A")
    assert night.listed("void") == ["A-B", "C-D"]
    assert night.listed("finished") == ["A-D", "B-C"]
    assert night.listed() == ["A-C", "B-D"]
    ratings = club.ratings()
    assert [ratings[name] for name in "ABCD"] == [ratings[name] for name in "WXYZ"]


def test_a_correction_after_the_finish_reopens_the_event_and_takes_back_the_purse(club):
    night = club.start("single-elimination", "ABCD", purse=100)
    night.results("A>D", "B>C", "A>B")
    assert club.bux() == {"A": 50, "B": 30, "C": 10, "D": 10}
    night.correct("D>A")
    assert (night.status, night.listed(), club.bux()) == ("running", ["B-D"], {})
    assert BuxEntry.objects.count() == 8
    night.results("D>B")
    assert club.bux() == {"D": 50, "B": 30, "C": 10, "A": 10}


def test_a_double_forfeit_gives_the_other_finalist_the_title(club):
    night = club.start("single-elimination", "ABCD")
    night.do(running.enter_result, pairing=night.pairing("A-D"), winner=None)
    night.results("B>C")
    assert night.status == "finished"
    assert night.column("place") == {"B": 1, "A": 2, "C": 2, "D": 2}
    assert night.column("wins")["B"] == 1


def test_a_disqualified_player_does_not_drop_into_the_bottom_bracket(club):
    night = club.start("double-elimination", "ABCD")
    night.rule(adjudication.disqualify, entrant=night["D"])
    night.results("B>C")
    assert night.listed("bye", bracket="bottom") == ["C"]
    night.results("A>B", "B>C", "A>B")
    assert night.column("place") == {"A": 1, "B": 2, "C": 3, "D": 4}
    assert "D" not in club.bux()


def test_a_true_swiss_plays_on_with_as_few_rematches_as_there_can_be(club):
    night = club.start("true-swiss", "ABCDEF", rounds=4, pacing="director")
    for opponents in ("DEF", "EFD", "FDE"):
        for player, wanted in zip("ABC", opponents, strict=True):
            given = night.event.pairings.of(night[player]).get(status="waiting").opponent_of(night[player])
            if given.name != wanted:
                night.do(rounds.swap, first=given.pk, second=night[wanted].pk)
        night.do(rounds.release)
        night.results(*(f"{player}>{other}" for player, other in zip("ABC", opponents, strict=True)))
    night.do(rounds.release)
    assert sorted(pairing.rematch for pairing in night.ready()) == [False, False, True]


def test_the_undefeated_meet_and_nobody_else_has_a_rematch(club):
    night = club.start("swiss", "ABCDEF", pacing="director")
    night.do(rounds.release)
    night.results("A>D", "B>E", "C>F")
    for player, wanted in ("AB", "CD"):
        given = night.event.pairings.of(night[player]).get(status="waiting").opponent_of(night[player])
        if given.name != wanted:
            night.do(rounds.swap, first=given.pk, second=night[wanted].pk)
    night.do(rounds.release)
    night.results("A>B", "C>D", "E>F")
    assert night.listed("waiting") == ["A-C", "B-F", "D-E"]


def all_at_once(*jobs):
    start = Barrier(len(jobs))

    def run(job):
        start.wait()
        try:
            with suppress(Conflict):
                job()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        list(pool.map(run, jobs))


@pytest.mark.django_db(transaction=True)
def test_a_last_result_a_retried_task_and_a_click_together_make_one_round(club):
    night = club.start("true-swiss", "ABCD", rounds=3, venue="online")
    night.say("C", "leave")
    match, pairing, winner, event = night.match("B-D"), night.pairing("B-D"), night["B"].pk, night.event
    play.act(match_id=match.pk, user=club.user("D"), command=play.Command("leave"))
    Event.objects.update(due_at=club.clock.now)
    all_at_once(
        lambda: listeners.match_ended(match.pk),
        lambda: listeners.match_ended(match.pk),
        lambda: listeners.run_event_deadline(event.pk, event.version),
        lambda: running.enter_result(pairing=pairing, by=club.director, winner=winner),
        lambda: rounds.release(event=event, by=club.director),
    )
    assert (night.event.first_stage.released_rounds, night.listed()) == (2, ["A-B", "C-D"])
    assert (club.bux(), BuxEntry.objects.count()) == ({"A": 5, "B": 5}, 2)


@pytest.mark.django_db(transaction=True)
def test_two_directors_entering_opposite_results_leave_one(club):
    night = club.start("single-elimination", "ABCD")
    pairing, by = night.pairing("A-D"), club.director
    all_at_once(
        *(partial(running.enter_result, pairing=pairing, by=by, winner=seat) for seat in pairing.seats)
    )
    assert sorted(experience for _, experience in club.ratings().values()) == [3, 3]
    assert night.event.pairings.get(bracket="final").first_id == night.pairing("A-D").winner_id


def test_a_result_delivered_twice_does_not_finish_the_event_early(club):
    night = club.start("true-swiss", "ABCD", rounds=1, venue="online", purse=10)
    night.say("C", "leave")
    listeners.match_ended(night.match("A-C").pk)
    assert (night.status, club.bux()) == ("running", {"A": 5})
    night.say("D", "leave")
    finished_at = night.event.finished_at
    club.clock.advance(1)
    listeners.match_ended(night.match("B-D").pk)
    assert (night.status, night.event.finished_at) == ("finished", finished_at)
    assert club.bux() == {"A": 9, "B": 9, "C": 1, "D": 1}


def test_taking_back_a_round_with_a_bye_leaves_no_trace(club):
    night = club.start("true-swiss", "ABCDE", rounds=4, pacing="director")

    def state():
        (stage,) = as_it_stands(night.event).values()
        return (
            [
                stored_pairing[1:]
                for stored_pairing in sorted(
                    stage.record.state.pairings, key=lambda stored_pairing: stored_pairing.node
                )
            ],
            stage.plan.standings,
            club.bux(),
            club.ratings(),
            night.listed("waiting"),
        )

    def play_round():
        night.do(rounds.release)
        for pairing in night.ready():
            night.do(running.enter_result, pairing=pairing, winner=pairing.second_id)

    play_round()
    before = state()
    play_round()
    assert state() != before
    night.rule(rounds.take_back_round)
    assert state() == before


@pytest.mark.django_db(transaction=True)
def test_results_that_arrive_while_a_large_event_is_catching_up_are_each_followed_once(clock, monkeypatch):
    monkeypatch.setattr(advancing, "LARGE_FIELD", 4)
    night = Club(clock).start("double-elimination", 16, stages=[LAST_CHANCE])

    def enter(pairing):
        try:
            night.do(running.enter_result, pairing=pairing, winner=pairing.first_id)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        while ready := night.ready():
            list(pool.map(enter, ready))
    assert (len(night.listed("finished")), night.listed("void")) == (30, [])
    assert list(event_faults(night.event)) == []
