from datetime import timedelta

import pytest

from barpoint.core.errors import Conflict
from barpoint.runtime import uptime
from games import extensions, signals
from games.live.timers import run_match_deadline
from games.services import presence, rulings, tables
from tests.games.conftest import connect, outcome, timeouts
from tests.support.tables import Driver

pytestmark = pytest.mark.usefixtures("dice")


class TestTurnTimer:
    @pytest.mark.parametrize(("timer", "seconds"), [("normal", 60), ("relaxed", 120), ("quick", 30)])
    def test_the_computer_plays_one_turn_and_the_next_forfeits(self, casual, clock, timer, seconds):
        table = casual(timer=timer)
        clock.advance(seconds - 1)
        assert timeouts(table) == []
        clock.advance(1)
        assert timeouts(table) == ["play"]
        table.move()
        clock.advance(seconds)
        assert outcome(table) == ("forfeit", 1)

    def test_a_turn_played_in_between_clears_it(self, casual, clock):
        table = casual()
        clock.advance(60)
        for _ in range(3):
            table.move()
        clock.advance(60)
        assert (timeouts(table), table.match.status) == (["play", "play"], "playing")

    def test_a_passed_turn_neither_counts_nor_clears(self, casual, clock, dice, monkeypatch):
        dice[:] = [(6, 4), (6, 1), (6, 6), (2, 1), (4, 3)]
        split = lambda level, game: tables.engine.Action(game.choices[0], 0, steps=((24, 18), (13, 9)))  # noqa: E731
        monkeypatch.setitem(extensions.computers, "easy", split)
        table = casual()
        clock.advance(60)
        table.send(1, "play", steps=[[13, 7], [8, 7]])
        table.move()
        assert table.match.status == "playing"
        clock.advance(60)
        assert outcome(table) == ("forfeit", 1)

    def test_a_cube_answer_times_out_and_counts(self, casual, clock):
        table = casual(length=5)
        table.move()
        table.send(1, "double")
        clock.advance(60)
        assert (timeouts(table), table.match.players[0].timed_out) == (["take"], True)

    def test_a_late_play_is_refused_even_before_the_sweeper_comes(self, casual, clock):
        table = casual()
        clock.now += timedelta(seconds=61)
        with pytest.raises(Conflict):
            table.move()

    def test_a_task_that_runs_twice_acts_once(self, casual, clock):
        table = casual()
        version = table.match.version
        clock.now += timedelta(seconds=60)
        for _ in range(2):
            run_match_deadline(table.id, version)
        assert timeouts(table) == ["play"]

    def test_an_empty_reserve_loses_the_match(self, casual, clock):
        table = casual(timer="clock")
        clock.advance(112)
        table.move()
        table.move()
        clock.advance(31)
        assert table.match.status == "playing"
        clock.advance(1)
        assert outcome(table) == ("forfeit", 1)

    def test_a_pause_stops_it(self, called, clock):
        table = called().ready()
        clock.advance(50)
        rulings.pause(match_id=table.id, seconds=300)
        clock.advance(300)
        clock.advance(9)
        assert (table.match.status, timeouts(table)) == ("playing", [])
        clock.advance(1)
        assert timeouts(table) == ["play"]


class TestPresence:
    def test_sixty_seconds_without_a_connection_forfeit(self, casual, clock):
        table = casual(timer="relaxed")
        first_tab, second_tab = connect(table, 1), connect(table, 1)
        first_tab()
        clock.advance(59)
        second_tab()
        clock.advance(59)
        assert table.match.status == "playing"
        clock.advance(1)
        assert outcome(table) == ("forfeit", 0)

    def test_coming_back_in_time_costs_nothing_and_timeouts_while_away_are_not_counted(self, casual, clock):
        table = casual(timer="quick")
        connect(table, 0)()
        clock.advance(30)
        table.move()
        clock.advance(29)
        connect(table, 0)
        clock.advance(1)
        assert (timeouts(table), table.match.status) == (["play", "play"], "playing")

    def test_when_both_are_gone_nobody_wins(self, casual, called, clock):
        event = called().ready()
        own = casual()
        for table in (own, event):
            for seat in (0, 1):
                connect(table, seat)()
        clock.advance(60)
        assert outcome(own) == ("abandoned", None)
        assert event.match.pause == "deserted"
        for seat in (0, 1):
            connect(event, seat)
        assert event.match.status == "playing"

    def test_a_killed_process_loses_its_connections(self, casual, clock):
        table = casual()
        connect(table, 1)
        presence.reap()  # No heartbeat was ever stored for this process.
        assert table.state["seats"][1]["back_by"] == clock.now.timestamp() + 60


class TestCalls:
    @pytest.mark.parametrize(("ready", "winner"), [([], None), ([1], 1)])
    def test_no_show(self, called, clock, ready, winner):
        table = called()
        for seat in ready:
            table.send(seat, "ready")
        clock.advance(300)
        assert outcome(table) == ("no-show", winner)

    def test_the_no_show_time_waits_for_another_events_match(self, called, clock):
        other = called(owner="other", turn_seconds=3600).ready()
        table = called()
        clock.advance(400)
        other.send(0, "leave")
        clock.advance(299)
        assert table.match.status == "called"
        clock.advance(1)
        assert table.match.outcome == "no-show"

    def test_a_call_pauses_a_casual_table(self, casual, called, clock, django_capture_on_commit_callbacks):
        table = casual()
        with django_capture_on_commit_callbacks(execute=True):
            called()
        clock.advance(3600)
        assert (table.match.pause, timeouts(table)) == ("elsewhere", [])
        assert table.ready().match.status == "playing"


class TestOutage:
    def test_it_is_charged_to_nobody(self, casual, called, clock):
        waiting, table = called(), casual()
        connect(table, 1)()
        clock.advance(50)
        uptime.beat()
        clock.advance(3600)
        assert (timeouts(table), table.match.status, waiting.match.status) == ([], "playing", "called")
        assert table.state["seats"][1]["back_by"] == clock.now.timestamp() + 60
        for _ in range(5):
            assert timeouts(table) == []
            uptime.beat()
            clock.advance(2)
        assert timeouts(table) == ["play"]

    def test_stop_moves_with_it(self, casual, clock):
        table = casual(variant="anti-gammon")
        uptime.beat()
        clock.advance(3600)
        assert table.match.stops_at == clock.now + timedelta(minutes=10)


class TestAntiGammon:
    def test_a_casual_table_starts_when_both_are_seated_with_fifteen_seconds_a_turn(self, casual, clock):
        table = casual(variant="anti-gammon", timer="relaxed")
        assert table.match.stops_at == clock.now + timedelta(minutes=10)
        clock.advance(15)
        assert timeouts(table) == ["play"]

    def test_tables_are_held_and_then_start_and_stop_together(self, called, clock):
        pair = [called("anti-gammon").ready() for _ in range(2)]
        ids = [table.id for table in pair]
        clock.advance(3600)
        assert [(table.match.status, table.match.due_at) for table in pair] == [("held", None)] * 2
        rulings.start_timed(match_ids=ids, at=clock.now + timedelta(seconds=5))
        clock.advance(7)
        assert {table.match.stops_at for table in pair} == {clock.now + timedelta(seconds=598)}
        rulings.stop_timed(match_ids=ids)
        assert [table.game.stopped for table in pair] == [True, True]

    def test_the_turn_rolled_at_stop_is_played_under_its_timer(self, called, clock):
        table = called("anti-gammon", timed_seconds=10, starts_at=clock.now).ready()
        clock.advance(10)
        assert (table.game.stopped, table.match.status) == (True, "playing")
        clock.advance(5)
        assert table.match.ending == "white had the lower pip count at STOP, 163 to 167."

    def test_a_late_or_paused_table_gets_its_full_time(self, called, clock):
        table = called("anti-gammon", starts_at=clock.now)
        clock.advance(100)
        table.ready()
        clock.advance(10)
        rulings.pause(match_id=table.id)
        clock.advance(1000)
        rulings.resume(match_id=table.id)
        assert table.match.stops_at == clock.now + timedelta(seconds=590)


def test_the_end_of_a_match_is_announced_until_it_is_heard(casual, clock):
    table, heard = casual(), []

    def listen(match_id, **_):
        heard.append(match_id)
        if len(heard) == 1:
            raise OSError

    signals.match_ended.connect(listen)
    table.send(0, "leave")
    with pytest.raises(OSError):
        clock.advance()
    for _ in range(3):
        clock.advance(10)
    signals.match_ended.disconnect(listen)
    assert heard == [table.id] * 2


def test_a_computer_waits_so_that_people_can_follow(white, clock, dice, settings):
    settings.BOT_DELAY, dice[0] = 1, (1, 3)
    table = Driver(tables.open_table(host=white, opponent="computer"), (white, None)).ready()
    clock.advance(0.9)
    assert table.game.actor == 1
    clock.advance(0.1)
    assert table.game.actor == 0
