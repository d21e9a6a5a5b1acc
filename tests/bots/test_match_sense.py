from dataclasses import replace

import numpy as np
import pytest

from bots.evaluator import Evaluator
from bots.network import OUTPUTS, WIN_BACKGAMMON
from bots.players import LEVELS, get_bot
from bots.positions import before_roll
from bots.stakes import Stakes, match_table
from games.engine import Action, Board, Kind, Match, Phase, Rules, apply, get_variant
from games.engine.match import Ending, GameResult

STANDARD = get_variant("standard")
HOME = {6: 5, 5: 5, 4: 5}
LEVEL_RACE = Board.of(HOME, HOME)
WON_RACE = Board.of({3: 3, 2: 3, 1: 3}, {6: 5, 5: 5, 4: 4})
GAMMON_COMING = Board.of({2: 2, 1: 2}, {15: 5, 13: 5, 12: 5})


def at_score(board, mine, theirs, length=7, variant=STANDARD, **more):
    games = tuple(GameResult(seat, points, 1, Ending(seat, "")) for seat, points in enumerate((mine, theirs)))
    return Match(Rules(variant, length), board, Phase.ROLL, games=games, **more)


def decision(level, match, *actions):
    for action in actions:
        match = apply(match, action)
    return get_bot(level, match.rules.variant).act(match).kind


@pytest.mark.parametrize(
    ("needs", "published"), [((1, 2), 67.7), ((1, 3), 75.1), ((2, 3), 59.9), ((2, 4), 66.9), ((3, 5), 64.8)]
)
def test_the_match_table_is_close_to_the_published_one(needs, published):
    assert 50 + 50 * match_table(7, True, True, True)[needs] == pytest.approx(published, abs=1.25)


def test_the_match_table_reaches_99_points_and_a_lead_always_helps():
    table = match_table(99, True, True, True)[1:, 1:]
    assert table == pytest.approx(-table.T, abs=1e-9)
    assert (np.diff(table, axis=1) > -1e-9).all()


def test_the_take_point_of_a_gammonless_money_game_is_between_dead_and_live():
    chances = np.array([[0.775, 0, 0, 0, 0], [0.795, 0, 0, 0, 0]], np.float32)
    still_a_take, a_drop = Stakes(i_may_double=True, they_may_double=True).doubled().holding(chances)
    assert still_a_take < 1 < a_drop


def test_gammons_are_valued_by_the_score():
    plain, gammonish = np.array([[0.6, 0, 0, 0, 0], [0.6, 0.3, 0, 0, 0]], np.float32)

    def gain(match):
        stakes = Stakes.of(match, 0)
        return (stakes.cubeless(gammonish) - stakes.cubeless(plain)) / stakes.point

    assert gain(at_score(LEVEL_RACE, 0, 0, length=1)) == 0
    assert gain(at_score(LEVEL_RACE, 6, 3, crawford=True)) == 0
    assert gain(at_score(LEVEL_RACE, 5, 6, crawford=True)) == pytest.approx(0.6, abs=0.02)
    assert gain(at_score(LEVEL_RACE, 0, 0, length=0)) == pytest.approx(0.3)


def test_there_is_no_backgammon_once_the_loser_has_escaped():
    evaluator = Evaluator(STANDARD, lambda rows: np.full((len(rows), OUTPUTS), 0.25, np.float32), None)
    trapped, in_contact = Board.of({2: 2}, {19: 15}), Board.of({8: 2}, {18: 15})
    rows = [before_roll(STANDARD, board, None) for board in (Board.of({2: 2}, {18: 15}), trapped, in_contact)]
    assert evaluator.chances(np.concatenate(rows))[:, WIN_BACKGAMMON].tolist() == [0, 0.25, 0.25]


def test_in_99_cube_an_early_game_is_already_for_the_whole_match():
    variant = get_variant("99-cube")
    stakes = Stakes.of(at_score(variant.start, 0, 0, 99, variant, cube=2), 0)
    assert stakes.outcome(stakes.cube) == 1


@pytest.mark.parametrize("level", LEVELS)
def test_a_won_race_is_doubled_and_dropped_and_a_level_one_is_neither(level):
    double = Action(Kind.DOUBLE, 0)
    won, level_race = at_score(WON_RACE, 0, 0), at_score(Board.of({7: 1, **HOME, 6: 4}, HOME), 0, 0)
    assert (decision(level, won), decision(level, won, double)) == (Kind.DOUBLE, Kind.DROP)
    assert (decision(level, level_race), decision(level, level_race, double)) == (Kind.ROLL, Kind.TAKE)


@pytest.mark.parametrize("level", LEVELS)
def test_after_crawford_the_trailer_doubles_at_once(level):
    assert decision(level, at_score(STANDARD.start, 3, 6)) is Kind.DOUBLE


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_likely_gammon_is_too_good_to_double(level):
    assert decision(level, at_score(GAMMON_COMING, 0, 0)) is Kind.ROLL


def test_on_the_last_roll_hard_doubles_with_any_advantage():
    board = Board.of({5: 1, 2: 1}, {1: 2})  # 19 rolls of 36 bear both off
    assert decision("hard", at_score(board, 0, 0, length=25)) is Kind.DOUBLE


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("turn", [0, 1])
def test_a_resignation_is_accepted_only_if_it_is_enough(level, turn):
    def answer(board, offered, mine=0):
        match = replace(at_score(board.flipped() if turn else board, mine, 0), turn=turn)
        return decision(level, match, Action(Kind.RESIGN, 1, level=offered))

    assert answer(WON_RACE, 1) is Kind.ACCEPT
    assert answer(GAMMON_COMING, 1) is Kind.REJECT
    assert answer(GAMMON_COMING, 2) is Kind.ACCEPT
    assert answer(GAMMON_COMING, 1, mine=6) is Kind.ACCEPT
