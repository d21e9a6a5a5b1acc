"""Two players over many cubeless games, each sequence of dice played from both sides."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import trange

from bots import weights
from bots.network import WIN, Floats, Network, certain, for_opponent, points_per_game
from bots.neural import BY_LEVEL
from bots.players import LEVELS, get_bot
from games.engine import Variant

from .figures import Estimate, MeasuringError
from .games import PlayChooser, play_game
from .gnubg import GnubgPlayer

PLAYERS = (*LEVELS, "gnubg")
PAIRS_AT_ONCE = 200


class DuelResult(NamedTuple):
    """For the first player."""

    games: int
    wins: Estimate
    points: Estimate

    def __str__(self) -> str:
        return f"{self.wins:.1%} wins, {self.points:+.3f} points a game, over {self.games:,} games"


def get_player(name: str, variant: Variant) -> PlayChooser:
    """A level, `gnubg`, or one such as `normal:FILE` for a network of your own."""
    level, _, file = name.partition(":")
    if name not in PLAYERS and not (file and level in BY_LEVEL):
        raise MeasuringError(
            f"There is no player {name!r}. Choose from: {', '.join(PLAYERS)}, or one such as normal:FILE."
        )
    if name == "gnubg":
        return GnubgPlayer(variant)
    if name == "easy":
        return get_bot(name, variant)
    from bots.training.worlds import World  # Not before now: numba may be missing.

    return BY_LEVEL[level](World(variant).evaluator(_network(variant, file)))


def _network(variant: Variant, file: str = "") -> Network:
    network = weights.load(Path(file)) if file else weights.network_for(variant)
    if network is None:
        raise MeasuringError(f"{variant.name} has no network yet. To make one: manage.py train {variant.key}")
    return network


def duel(
    variant: Variant,
    first: PlayChooser,
    second: PlayChooser,
    *,
    games: int,
    seed: int,
    luck_adjusted: bool = False,
) -> DuelResult:
    outcomes = _luck_adjusted(variant) if luck_adjusted else partial(_plain_outcomes, variant)
    seeds = [f"{seed}:{pair}" for pair in range(-(-games // 2))]
    pairs = []
    for start in trange(0, len(seeds), PAIRS_AT_ONCE, unit=" batches", disable=None):
        some = seeds[start : start + PAIRS_AT_ONCE]
        # The two games share their dice, so the pair is the independent sample.
        pairs.append((outcomes((first, second), some) + for_opponent(outcomes((second, first), some))) / 2)
    chances = np.concatenate(pairs)
    wins, points = chances[:, WIN].tolist(), points_per_game(chances).tolist()
    return DuelResult(2 * len(seeds), Estimate.of(wins), Estimate.of(points))


def _plain_outcomes(variant: Variant, players: Sequence[PlayChooser], seeds: Sequence[str]) -> Floats:
    return certain(np.array([list(play_game(variant, players, seed))[-1].points for seed in seeds], np.int8))


def _luck_adjusted(variant: Variant) -> Callable[[Sequence[PlayChooser], Sequence[str]], Floats]:
    from .luck import Judge  # Not before now: numba may be missing.

    return Judge(variant, _network(variant)).outcomes
