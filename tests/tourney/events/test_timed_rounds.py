"""Anti-Gammon online: the hold, START and STOP."""

from datetime import timedelta

import pytest

from barpoint.core.errors import Conflict
from games.models import Match
from games.services import play
from tourney.events import running
from tourney.events.results import match_rulings
from tourney.events.stages import rounds


def released(club, format="swiss", **settings):
    settings = {"venue": "online", "variant": "anti-gammon", "no_show_minutes": 600} | settings
    night = club.start(format, "ABCD", timed_minutes=1, **settings)
    if night.event.pacing == "director":
        night.do(rounds.release)
    return night


def of_each(column):
    return list(Match.objects.order_by("pk").values_list(column, flat=True))


def stop_times():
    return [[action.at for action in match.actions.filter(kind="stop")] for match in Match.objects.all()]


def test_held_tables_run_no_timers_and_start_and_stop_at_one_instant(club):
    night = released(club)
    night.sit_down("ABCD")
    club.clock.advance(3600)
    assert (of_each("status"), of_each("rolls")) == (["held", "held"], [0, 0])
    with pytest.raises(Conflict, match="nothing to STOP"):
        night.do(running.call_stop)
    night.do(running.call_start)
    assert of_each("stops_at") == [club.clock.now + timedelta(minutes=1)] * 2
    club.clock.advance(5)
    night.do(running.call_stop)
    assert stop_times() == [[club.clock.now]] * 2


def test_the_higher_pip_count_after_stop_wins_the_pairing(club):
    night = released(club)
    night.sit_down("AC")
    night.do(running.call_start)
    night.do(running.call_stop)
    while not night.match("A-C").is_finished:
        night.take_turns("A-C", 1)
    game = play.game_of(night.match("A-C"))
    pips = game.board.pips if game.turn == 0 else game.board.pips[::-1]
    assert night.pairing("A-C").winner.name == ("A" if pips[0] > pips[1] else "C")


def test_a_table_that_is_late_or_paused_gets_its_full_time(club):
    night = released(club)
    night.sit_down("AC")
    night.do(running.call_start)
    club.clock.advance(5)
    night.rule(match_rulings.pause_match, pairing=night.pairing("A-C"))
    club.clock.advance(200)
    night.rule(match_rulings.resume_match, pairing=night.pairing("A-C"))
    night.say("B", "ready")
    night.say("D", "ready")
    assert [(moment - club.clock.now).total_seconds() for moment in of_each("stops_at")] == [55, 60]


def test_under_auto_pacing_start_and_stop_are_stored_deadlines_that_survive_an_outage(club):
    night = released(club, pacing="auto")
    night.sit_down("ABCD")
    stop = club.clock.now + timedelta(seconds=60 + 1000)
    club.outage(1000)
    assert of_each("stops_at") == [stop] * 2
    while club.clock.now < stop:
        assert stop_times() == [[], []]
        night.take_turns("A-C", 1)
        night.take_turns("B-D", 1)
        club.clock.advance(12)
    assert stop_times() == [[stop]] * 2


def test_in_a_knockout_start_is_for_one_table_or_for_all_that_are_ready(club):
    night = released(club, "single-elimination")
    night.sit_down("AD")
    night.do(running.call_start)
    night.sit_down("BC")
    assert of_each("status") == ["playing", "held"]
    night.do(running.start_table, pairing=night.pairing("B-C"))
    night.do(running.stop_table, pairing=night.pairing("B-C"))
    assert [len(times) for times in stop_times()] == [0, 1]


def test_a_twisted_sister_round_of_anti_gammon_is_held_whatever_the_clock(club):
    night = club.start("twisted-sister", "AB", venue="online", timer="clock")
    night.do(rounds.release, variant="anti-gammon")
    night.sit_down("AB")
    assert (of_each("status"), of_each("reserve_seconds")) == (["held"], [None])
