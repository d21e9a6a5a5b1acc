"""Nobody escapes a loss, gains time, or loses without being told why."""

import asyncio
from collections import deque
from dataclasses import replace
from datetime import timedelta

import pytest

from barpoint.core.errors import Refusal
from barpoint.core.statements import verbatim
from barpoint.runtime import backlog
from barpoint.runtime.backlog import COMMANDS
from games import codec, extensions
from games.engine import Action, Board, Kind
from games.live.store import locked_table
from games.models import Match
from games.policy import FRIENDLY, Policy
from games.services import missed_endings, rulings, tables
from tests.games.conftest import connect, outcome, timeouts
from tests.support.tables import Driver

pytestmark = pytest.mark.usefixtures("dice")


class TestLeaving:
    @pytest.fixture
    def set_aside(self, casual, called, django_capture_on_commit_callbacks):
        def play_and_be_called(**options):
            table = casual(**options)
            with django_capture_on_commit_callbacks(execute=True):
                called()
            assert table.match.pause == "elsewhere"
            return table

        return play_and_be_called

    @pytest.mark.parametrize(("ranked", "result"), [(True, ("forfeit", 1)), (False, ("abandoned", None))])
    def test_a_paused_ranked_game_is_lost(self, set_aside, ranked, result):
        table = set_aside(ranked=ranked)
        assert table.state["leaving_forfeits"] is ranked
        table.send(0, "leave")
        assert outcome(table) == result

    @pytest.mark.parametrize(("ranked", "result"), [(True, ("forfeit", 1)), (False, ("abandoned", None))])
    def test_and_so_is_one_that_a_player_never_comes_back_to(self, set_aside, clock, ranked, result):
        table = set_aside(ranked=ranked)
        table.send(1, "ready")
        clock.advance(24 * 3600)
        assert outcome(table) == result

    def test_a_ranked_game_that_has_not_begun_costs_nothing(self, white, black, clock):
        match = tables.open_table(host=white, ranked=True)
        table = Driver(tables.take_seat(match_id=match.pk, user=black), (white, black))
        table.send(0, "leave")
        assert outcome(table) == ("abandoned", None)

    @pytest.mark.parametrize(
        ("owner", "policy", "result"), [("", Policy(), ("forfeit", 1)), ("a", FRIENDLY, ("abandoned", None))]
    )
    def test_the_policy_decides_and_not_the_owner(self, called, owner, policy, result):
        table = called(owner=owner, policy=policy)
        table.send(0, "leave")
        assert outcome(table) == result


class TestNoShow:
    @pytest.mark.parametrize("why", [Match.Pause.ORGANISER, Match.Pause.DIRECTOR, Match.Pause.DESERTED])
    def test_a_match_that_is_paused_for_no_set_time_is_no_excuse(self, called, clock, why):
        other, table = called(turn_seconds=3600).ready(), called()
        clock.advance(200)
        rulings.pause(match_id=other.id, why=why)
        clock.advance(299)
        assert table.match.status == "called"
        clock.advance(1)
        assert table.match.outcome == "no-show"

    def test_one_that_waits_for_the_director_is(self, called, clock):
        other, table = called(turn_seconds=3600).ready(), called(no_show_seconds=60)
        rulings.pause(match_id=other.id, why=Match.Pause.CALL, seconds=300)
        clock.advance(200)
        assert table.match.status == "called"

    def test_a_casual_table_is_not(self, casual, called, clock):
        table = called(no_show_seconds=30)
        casual()
        clock.advance(30)
        assert table.match.outcome == "no-show"


class TestResigning:
    def test_a_refused_offer_leaves_the_turn_timer_where_it_was(self, casual, clock):
        table = casual()
        clock.advance(33)
        table.send(0, "resign")
        clock.advance(50)
        table.send(1, "reject")
        clock.advance(26)
        assert timeouts(table) == []
        clock.advance(1)
        assert timeouts(table) == ["play"]

    def test_also_against_a_computer(self, white, clock, monkeypatch):
        monkeypatch.setitem(extensions.computers, "normal", lambda level, game: Action(Kind.REJECT, 1))
        table = Driver(tables.open_table(host=white, opponent="computer"), (white, None)).ready()
        clock.advance(33)
        table.send(0, "resign")
        clock.advance()
        assert (table.log[-1]["kind"], table.state["clock"]["free"]) == ("reject", 27)

    def test_an_accepted_one_leaves_nothing_for_the_next_game(self, casual, clock, dice):
        table = casual(length=5)
        dice.append((3, 1))
        clock.advance(33)
        table.send(0, "resign")
        table.send(1, "accept")
        clock.advance()
        assert (table.state["clock"]["seat"], table.state["clock"]["free"]) == (0, 60)

    def test_an_impossible_level_is_neither_offered_nor_taken(self, casual):
        table = casual()
        racing = replace(table.game, board=Board.of({6: 14}, {6: 15}))
        Match.objects.update(state=codec.state_to_json(racing))
        assert table.state["resign_levels"] == (1,)
        with pytest.raises(Refusal, match="only resign a single game"):
            table.send(0, "resign", level=2)


class TestMissedEndings:
    def missed(self, *users):
        return [[match.ending for match in missed_endings.of(user.pk)] for user in users]

    def test_a_no_show_is_told_until_they_dismiss_it(self, called, clock, white, black):
        table = called()
        table.send(1, "ready")
        clock.advance(300)
        assert self.missed(white, black) == [["white did not come to the table."], []]
        missed_endings.dismiss(match_id=table.id, user_id=white.pk)
        clock.advance(60)
        assert self.missed(white) == [[]]

    def test_a_disconnected_player_is_told_until_they_open_the_table(self, casual, clock, black):
        table = casual(timer="relaxed")
        connect(table, 1)()
        clock.advance(60)
        connect(table, 0)
        assert self.missed(black) == [["black lost their connection."]]
        connect(table, 1)
        assert self.missed(black) == [[]]

    def test_a_ruling_that_undoes_the_loss_withdraws_it(self, called, clock, white, black):
        table = called()
        clock.advance(300)
        assert self.missed(white, black) == [["white and black did not come to the table."]] * 2
        rulings.reinstate(match_id=table.id, text=verbatim("The wifi was down."))
        assert self.missed(white, black) == [[], []]

    def test_whoever_leaves_knows_why(self, casual, white):
        casual().send(0, "leave")
        assert self.missed(white) == [[]]


class TestTheServersDelay:
    @pytest.fixture
    def tick(self, clock, monkeypatch):
        monkeypatch.setattr(backlog, "_ticks", deque(maxlen=2))

        def tick(after):
            clock.now += timedelta(seconds=after)
            asyncio.run(backlog.tick())

        return tick

    def test_a_play_that_came_in_time_is_taken(self, casual, clock):
        table = casual()
        clock.advance(59)
        with COMMANDS.waiting():
            clock.now += timedelta(seconds=30)
            table.move()
        assert (timeouts(table), table.state["clock"]["free"]) == ([], 60)

    def test_it_is_not_drawn_from_a_reserve(self, casual, clock):
        table = casual(timer="clock")
        clock.advance(22)
        with COMMANDS.waiting():
            clock.now += timedelta(seconds=30)
            table.move()
        assert table.state["clock"]["reserves"] == [110, 120]

    def test_nor_is_a_stall_of_the_event_loop_charged(self, casual, clock, tick):
        table = casual()
        tick(after=58.5)
        tick(after=2.5)  # It has woken, and has yet to read the play.
        with COMMANDS.waiting():
            tick(after=0.1)
            table.move()
        assert timeouts(table) == []

    def test_a_timer_fires_once_the_event_loop_has_read_its_sockets(self, casual, clock, tick):
        table = casual()
        for seconds, expected in (58.5, 0), (2.5, 0), (0.1, 1):
            tick(after=seconds)
            with locked_table(table.id):
                pass
            assert len(timeouts(table)) == expected

    def test_nor_is_the_time_that_news_of_the_turn_took(self, casual, clock, monkeypatch):
        lag = backlog.Lag(lambda: clock.now.timestamp())
        monkeypatch.setattr(backlog, "BROADCASTS", lag)
        table = casual()
        for silence, expected in (0, 0), (backlog.LAG_LIFE_SECONDS, 1):
            clock.now += timedelta(seconds=62)
            lag.note(clock.now.timestamp() - 5)
            clock.now += timedelta(seconds=silence)
            with locked_table(table.id):
                pass
            assert len(timeouts(table)) == expected
            table.move()

    def test_a_play_that_came_late_is_not_taken(self, casual, clock):
        table = casual()
        clock.now += timedelta(seconds=61)
        with COMMANDS.waiting(), pytest.raises(Refusal):
            table.move()
