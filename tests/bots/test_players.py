import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from bots.easy import Easy
from bots.players import LEVELS, UnknownLevel, get_bot
from games.engine import Board, Illegal, Match, Phase, Result, Rules, all_variants, apply, get_variant
from tools.referees.games import play_game, play_match

STANDARD = get_variant("standard")


@pytest.mark.parametrize("level", ["normal", "hard", "expert"])
@pytest.mark.parametrize(
    ("dice", "book"),
    [
        ((3, 1), "8/5 6/5"),
        ((4, 2), "8/4 6/4"),
        ((6, 1), "13/7 8/7"),
        ((5, 3), "8/3 6/3"),
        ((6, 5), "24/13"),
        ((6, 6), "24/18(2) 13/7(2)"),
    ],
)
def test_well_known_openings(level, dice, book):
    assert str(get_bot(level, STANDARD).choose_play(STANDARD.start, dice)) == book


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("variant", all_variants(), ids=repr)
def test_no_level_misses_a_win_or_chooses_a_loss(level, variant):
    bot, easy = get_bot(level, variant), get_bot("easy", variant)
    turns = list(play_game(variant, (easy, easy), "1"))
    for board, dice, state, _ in turns[-3:] if level in ("hard", "expert") else turns:
        plays = variant.legal_plays(board, dice, state)
        chosen = bot.choose_play(board, dice, state)
        assert chosen in plays if plays else chosen is None
        results = {play.result for play in plays}
        if Result.WIN in results:
            assert chosen.result is Result.WIN
        elif None in results:
            assert chosen.result is None


@pytest.mark.parametrize("level", LEVELS)
def test_twisters_mode_decides_whether_to_hit(level):
    twister = get_variant("twister")
    board = Board.of({24: 2, 13: 5, 8: 3, 6: 5}, {24: 1, 20: 1, 13: 5, 8: 3, 6: 5})
    assert get_bot(level, twister).choose_play(board, (3, 1), "ordinary").hits
    assert not get_bot(level, twister).choose_play(board, (3, 1), "no-hitter").hits


@pytest.mark.parametrize("level", LEVELS)
def test_after_stop_the_hit_that_keeps_the_lead_is_chosen(level):
    variant = get_variant("anti-gammon")
    board = Board.of({24: 1, 15: 1, 8: 1, 3: 9}, {23: 1, 4: 1, 2: 13})
    match = Match(Rules(variant, 1), board, Phase.PLAY, dice=(6, 3), stopped=True)
    assert apply(match, get_bot(level, variant).act(match)).winner == 0


@pytest.mark.parametrize("variant", all_variants(), ids=repr)
def test_easy_and_normal_finish_a_match_of_every_variant(variant):
    bots = get_bot("easy", variant), get_bot("normal", variant)
    *_, (match, action) = play_match(Rules(variant, variant.fixed_length or 2), bots, "2")
    over = apply(match, action)
    assert over.winner in (0, 1)
    with pytest.raises(Illegal, match="over"):
        bots[0].act(over)


@pytest.mark.parametrize("level", LEVELS)
def test_a_race_that_is_already_won_is_finished_briskly(level):
    board = Board.of({4: 2, 2: 2, 1: 2}, {6: 7, 5: 7})
    assert str(get_bot(level, STANDARD).choose_play(board, (2, 1))) == "2/off 1/off"


def test_the_state_of_a_match_is_used_when_none_is_given():
    twister = get_variant("twister")
    board = Board.of({24: 2, 13: 5, 8: 3, 6: 5}, {24: 1, 20: 1, 13: 5, 8: 3, 6: 5})
    match = replace(Match.new(Rules(twister)), board=board, state="no-hitter")
    assert not get_bot("easy", twister).choose_play(board, (3, 1), match=match).hits


def test_a_variant_with_no_network_is_played_by_easy(foreign_variant):
    assert all(isinstance(get_bot(level, foreign_variant), Easy) for level in LEVELS)


def test_an_unknown_level_is_refused_with_the_choices():
    with pytest.raises(UnknownLevel, match="easy, normal, hard, expert"):
        get_bot("genius", STANDARD)


def test_easy_loads_no_weights_and_no_level_loads_numba_or_django():
    script = """
import sys
from bots.players import get_bot
from games.engine import get_variant
variant = get_variant("standard")
get_bot("easy", variant).choose_play(variant.start, (6, 2))
assert "bots.weights" not in sys.modules
get_bot("expert", variant).choose_play(variant.start, (6, 2))
import bots.review
print(sorted({"numba", "django"} & set(sys.modules)))
"""
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True).strip() == "[]"
