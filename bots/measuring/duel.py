"""Two players over many cubeless games, each sequence of dice played from both sides."""

from pathlib import Path
from typing import NamedTuple

from tqdm import trange

from bots import weights
from bots.measuring.figures import Estimate, MeasuringError
from bots.measuring.games import Player, play_game
from bots.measuring.gnubg import GnubgPlayer
from bots.neural import Hard, Normal
from bots.players import LEVELS, get_bot
from bots.training.worlds import World
from games.engine import Variant

PLAYERS = (*LEVELS, "gnubg")


class DuelResult(NamedTuple):
    """For the first player."""

    games: int
    wins: Estimate
    points: Estimate

    def __str__(self) -> str:
        return f"{self.wins:.1%} wins, {self.points:+.3f} points a game, over {self.games:,} games"


def get_player(name: str, variant: Variant) -> Player:
    """A level, `gnubg`, or `normal:FILE` or `hard:FILE` for a network of your own."""
    level, _, file = name.partition(":")
    if name not in PLAYERS and not (file and level in ("normal", "hard")):
        raise MeasuringError(
            f"There is no player {name!r}. Choose from: {', '.join(PLAYERS)}, normal:FILE, hard:FILE."
        )
    if name == "gnubg":
        return GnubgPlayer(variant)
    if name == "easy":
        return get_bot(name, variant)
    network = weights.load(Path(file)) if file else weights.network_for(variant)
    if network is None:
        raise MeasuringError(
            f"{variant.name} has no network yet. Make one with: manage.py train {variant.key}"
        )
    return (Normal if level == "normal" else Hard)(World(variant).evaluator(network))


def duel(variant: Variant, first: Player, second: Player, *, games: int, seed: int) -> DuelResult:
    wins, points = [], []
    for pair in trange(-(-games // 2), unit=" games", unit_scale=2, disable=None):
        *_, opened = play_game(variant, (first, second), f"{seed}:{pair}")
        *_, answered = play_game(variant, (second, first), f"{seed}:{pair}")
        # The two games share their dice, so the pair is the independent sample.
        wins.append(((opened.points > 0) + (answered.points < 0)) / 2)
        points.append((opened.points - answered.points) / 2)
    return DuelResult(2 * len(wins), Estimate.of(wins), Estimate.of(points))
