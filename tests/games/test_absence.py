"""Each player has their own time to come, and to come back, and nobody can stop a ranked game for good."""

import pytest

from games.models import Match
from games.services import tables
from games.services.presence import READING_SECONDS
from tests.games.conftest import connect, outcome
from tests.support.tables import Driver

pytestmark = pytest.mark.usefixtures("dice")


class TestBothAway:
    @pytest.fixture
    def table(self, casual, clock):
        """White has been gone for 61 s, and Black for the last 9 of them."""
        table = casual(ranked=True)
        black_leaves = connect(table, 1)
        connect(table, 0)()
        clock.advance(52)
        black_leaves()
        clock.advance(9)
        assert table.match.status == "playing"
        return table

    def test_whoever_is_back_in_their_own_time_wins(self, table, clock):
        clock.advance(50)
        connect(table, 1)
        assert outcome(table) == ("forfeit", 1)

    def test_the_first_to_go_gains_no_time_from_the_others_absence(self, table):
        connect(table, 0)
        assert outcome(table) == ("forfeit", 1)

    def test_the_table_is_deserted_once_both_have_run_out(self, table, clock):
        clock.advance(51)
        assert outcome(table) == ("abandoned", None)


class TestCalledAwayFromARankedGame:
    @pytest.fixture
    def call_white(self, white, django_capture_on_commit_callbacks):
        def call(opponent):
            players = tables.Occupant("white", white.pk), opponent
            rules = tables.checked_rules("standard", {}, 1)
            with django_capture_on_commit_callbacks(execute=True):
                wanted = tables.NewMatch(
                    title="Final", link="/", rules=rules, players=players, no_show_seconds=30
                )
                [match] = tables.call_matches([wanted])
            return Driver(match, (white, None))

        return call

    def test_a_computer_does_not_stop_it_and_waits_for_its_end(self, casual, call_white, clock):
        ranked = casual(ranked=True)
        event = call_white(tables.Occupant("Easy", bot="easy"))
        clock.advance(50)
        assert (ranked.match.status, event.match.status) == ("playing", "called")
        ranked.send(1, "leave")
        clock.advance(30)
        assert outcome(event) == ("no-show", 1)

    def test_one_that_was_begun_after_the_call_is_no_excuse(self, casual, call_white, clock):
        event = call_white(tables.Occupant("Easy", bot="easy"))
        clock.advance(1)
        casual(ranked=True)
        clock.advance(29)
        assert outcome(event) == ("no-show", 1)

    def test_whoever_was_called_loses_it_if_nobody_comes_back(self, casual, call_white, onlooker, clock):
        ranked = casual(ranked=True)
        call_white(tables.Occupant("onlooker", onlooker.pk))
        clock.advance(tables.DAY)
        assert outcome(ranked) == ("forfeit", 1)

    def test_it_does_not_go_on_behind_the_back_of_one_who_gave_up_waiting(self, casual, call_white, onlooker):
        ranked = casual(ranked=True)
        black_leaves = connect(ranked, 1)
        call_white(tables.Occupant("onlooker", onlooker.pk))
        ranked.send(1, "ready")
        black_leaves()
        ranked.send(0, "ready")
        assert ranked.match.status == "called"
        ranked.send(1, "ready")
        assert ranked.match.status == "playing"


class TestReadingTheRules:
    def seconds_left(self, table, clock):
        return table.state["ready_by"] - clock.now.timestamp()

    def test_the_no_show_time_stands_still_while_a_newcomer_has_them_open(self, called, clock):
        table = called(variant="twister")
        clock.advance(100)
        leave = connect(table, 0)
        clock.advance(400)
        assert table.match.status == "called" and table.state["seats"][0]["reading_until"]
        leave()
        assert (self.seconds_left(table, clock), table.state["seats"][0]["reading_until"]) == (200, None)

    def test_and_runs_on_once_they_are_ready(self, called, clock):
        table = called(variant="twister")
        connect(table, 0)
        clock.advance(400)
        table.send(0, "ready")
        clock.advance(299)
        assert table.match.status == "called"
        clock.advance(1)
        assert outcome(table) == ("no-show", 0)

    def test_reading_cannot_hold_up_an_event_for_ever(self, called, clock):
        table = called(variant="twister")
        for _ in range(2):
            connect(table, 0)()
            connect(table, 1)
            clock.advance(READING_SECONDS / 2)
        clock.advance(300)
        assert table.match.outcome == "no-show"

    @pytest.mark.parametrize("variant", ["standard", "twister"])
    def test_whoever_knows_the_game_gets_no_more_time(self, called, clock, variant):
        called(variant=variant)
        Match.objects.filter(variant="twister").update(rolls=1)
        table = called(variant=variant)
        connect(table, 0)
        assert self.seconds_left(table, clock) == 300
