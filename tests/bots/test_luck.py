import numpy as np
import pytest

pytest.importorskip("numba")

from bots import weights
from bots.network import OUTPUTS, ROLLS, certain
from bots.training import scouting
from games.engine import get_variant
from tools.referees.duel import duel, get_player
from tools.referees.games import play_game
from tools.referees.luck import Judge

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("key", ["standard", "twister", "no-hit-no-bear-off", "last-man-moves"])
def test_games_side_by_side_end_as_they_do_one_at_a_time(key, monkeypatch):
    monkeypatch.setattr(scouting, "BRIEFING_LESSONS", 0)
    monkeypatch.setattr(Judge, "by_roll", lambda self, rows: np.zeros((len(rows), len(ROLLS), OUTPUTS)))
    variant, seeds = get_variant(key), list("abcdefgh")
    players = (
        get_player("normal", variant),
        get_player("hard" if key == "last-man-moves" else "easy", variant),
    )
    points = [list(play_game(variant, players, seed))[-1].points for seed in seeds]
    outcomes = Judge(variant, weights.network_for(variant)).outcomes(players, seeds)
    np.testing.assert_allclose(outcomes, certain(np.array(points)), atol=1e-4)


def test_the_luck_of_stop_is_taken_out_without_moving_the_mean(monkeypatch):
    variant = get_variant("anti-gammon")
    players = get_player("normal", variant), get_player("easy", variant)
    adjusted = duel(variant, *players, games=60, seed=1, luck_adjusted=True).wins
    monkeypatch.setattr(scouting, "BRIEFING_LESSONS", 0)
    monkeypatch.setattr(Judge, "by_roll", lambda self, rows: np.full((len(rows), len(ROLLS), OUTPUTS), 0.5))
    clueless = duel(variant, *players, games=200, seed=2, luck_adjusted=True).wins
    assert adjusted.margin < clueless.margin
    assert adjusted.mean == pytest.approx(clueless.mean, abs=adjusted.margin + clueless.margin)
    assert adjusted.mean - adjusted.margin > 0.5
