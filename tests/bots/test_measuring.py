import pytest
from django.core.management import CommandError, call_command

from bots.players import get_bot
from games.engine import Board, Match, Phase, Rules, get_variant
from tests.support import program
from tools.referees import gnubg
from tools.referees.duel import duel, get_player
from tools.referees.games import TURNS_UNTIL_STOP, play_game
from tools.referees.reviews import compare_reviews, disputed_blunders

pytest.importorskip("numba")

STANDARD = get_variant("standard")


def test_mirrored_dice_leave_no_luck_between_equal_players():
    easy = get_player("easy", STANDARD)
    result = duel(STANDARD, easy, easy, games=6, seed=1)
    assert (result.wins, result.points) == ((0.5, 0), (0, 0))


def test_taking_out_luck_narrows_the_margin_and_agrees_with_the_plain_result():
    variant = get_variant("hypergammon")
    players = get_player("normal", variant), get_player("easy", variant)
    plain, adjusted = (
        duel(variant, *players, games=100, seed=1, luck_adjusted=on).points for on in (False, True)
    )
    assert adjusted.margin < plain.margin
    assert adjusted.mean == pytest.approx(plain.mean, abs=plain.margin)


def test_a_timed_game_is_stopped():
    variant = get_variant("anti-gammon")
    turns = list(play_game(variant, [get_player("easy", variant)] * 2, "1"))
    assert len(turns) == TURNS_UNTIL_STOP and abs(turns[-1].points) == 1


def test_the_hard_that_is_measured_plays_as_the_one_that_is_served():
    served, measured = get_bot("hard", STANDARD), get_player("hard", STANDARD)
    for board, dice, *_ in play_game(STANDARD, (measured, measured), "3"):
        assert served.choose_play(board, dice) == measured.choose_play(board, dice)


@pytest.mark.referee
def test_gnubg_plays_and_judges_the_opening():
    pytest.importorskip("gnubg_nn")
    play = get_player("gnubg", STANDARD).choose_play(STANDARD.start, (3, 1))
    assert str(play) == "8/5 6/5"
    assert gnubg.equity(play, 0) == pytest.approx(0.16, abs=0.03)


def test_gnubg_judges_the_cube():
    program("gnubg", "/usr/games/gnubg")
    won_race = Board.of({3: 3, 2: 3, 1: 3}, {6: 5, 5: 5, 4: 4})
    opening, won = gnubg.cube_values(
        [Match(Rules(STANDARD, 7), board, Phase.ROLL) for board in (STANDARD.start, won_race)]
    )
    assert opening.take < opening.no_double < opening.drop == won.drop < won.take


def test_the_duel_command_shows_normal_beating_easy(capsys):
    call_command("duel", "normal", "easy", "--games", "40")
    assert float(capsys.readouterr().out.split(": ")[1].split("%")[0]) > 60


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["duel", "normal", "genius"], "no player 'genius'"),
        (["duel", "normal:nowhere.npz", "easy"], "nowhere.npz"),
        (["duel", "normal", "gnubg", "--variant", "twister"], "cannot play Twister"),
        (["duel", "easy", "easy", "--games", "2"], "too few"),
        (["duel", "easy", "easy", "--games", "0"], "above 0"),
        (["train", "chess"], "no variant 'chess'"),
        (["train", "flatline", "--house", "checkers=three"], "one-or-two"),
        (["train", "nackgammon"], "standard network"),
        (["judge_reviews", "nowhere"], "no .mat files"),
    ],
)
def test_commands_name_what_is_wrong(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        call_command(*arguments)


TRANSCRIPT = """ 3 point match

 Game 1
 North : 0                          South : 0
  1) 31: 6/3 3/2                     Doubles => 2
  2)  Drops                          Wins 1 point
"""


def test_gnubgs_verdicts_are_matched_to_our_decisions_and_kept(tmp_path, monkeypatch):
    program("gnubg", "/usr/games/gnubg")
    (tmp_path / "short.mat").write_text(TRANSCRIPT)
    (compared,) = compare_reviews(tmp_path, 1, tmp_path / "verdicts")
    ours, theirs = zip(*compared.checked.errors, strict=True)
    assert len(ours) == 3 and ours == pytest.approx(theirs, abs=0.1) and min(theirs) > 0.08
    monkeypatch.setattr(gnubg, "_run", None)
    assert next(compare_reviews(tmp_path, 1, tmp_path / "verdicts")).checked.errors == compared.checked.errors


def test_a_blunder_is_disputed_when_the_other_judge_leaves_it_unmarked():
    assert disputed_blunders([(0.1, 0.01), (0.09, 0.03), (0.2, 0.2), (0.05, 0), (0, 0.3)]) == (3, 1)
