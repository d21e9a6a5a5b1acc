"""Many games played side by side, giving a target for every position that they pass through."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bots.network import (
    OUTPUTS,
    ROLL_ODDS,
    ROLLS,
    SLOTS,
    Floats,
    Network,
    Positions,
    certain,
    for_opponent,
    points_per_game,
)
from bots.positions import Expansion, Results, best_of_groups, every_roll
from bots.training.forward import Forward
from bots.training.worlds import World

EXPLORATION = 0.2  # of turns add up to NOISE to each play's value
NOISE = 0.2  # in points
BLUNDERS = 0.012  # take any play at all, since people will


class _Plays(NamedTuple):
    rows: Positions
    results: Results
    starts: NDArray[np.int64]
    chances: Floats
    """The mover's."""
    best: NDArray[np.int64]

    @classmethod
    def of(cls, expansion: Expansion, evaluate: Forward) -> "_Plays":
        rows, results, starts = expansion
        chances = for_opponent(evaluate(rows))
        chances[results != 0] = certain(results[results != 0])
        return cls(rows, results, starts, chances, best_of_groups(points_per_game(chances), starts))

    def explored(self, rng: np.random.Generator) -> NDArray[np.int64]:
        """One play of each roll: mostly the best."""
        draws = rng.random(len(self.starts))
        noise = np.select([draws < BLUNDERS, draws < BLUNDERS + EXPLORATION], [10, NOISE])
        noise = noise.repeat(np.diff(self.starts, append=len(self.rows))) * (self.results == 0)
        return best_of_groups(points_per_game(self.chances) + noise * rng.random(len(noise)), self.starts)


def play_on(
    world: World,
    tables: Positions,
    network: Network,
    scout: Network,
    *,
    turns: int,
    trace: float,
    one_roll: bool,
    rng: np.random.Generator,
) -> tuple[Positions, Floats, int]:
    """Advance `tables` in place; return the positions seen, their targets and the number of games finished.

    A target is the mean over all 21 rolls of the best play's value, so it holds no dice noise. To that is
    added `trace` times the amount by which the next position's value turned out to be wrong: TD(λ) with
    the luck taken out. With `one_roll` it is plain TD(λ), on the roll that was thrown.
    """
    count = len(tables)
    seen = np.empty((turns, count, SLOTS), np.int8)
    targets = np.empty((turns, count, OUTPUTS), np.float32)
    expected = np.empty_like(targets)
    followed = np.empty((turns, count, 1), np.float32)
    evaluate = Forward(network)
    games = 0
    for turn in range(turns):
        seen[turn] = tables
        thrown = rng.choice(len(ROLLS), count, p=ROLL_ODDS)
        rolls = thrown[:, None] if one_roll else every_roll(tables)
        shortlisted = _Plays.of(world.shortlist(tables, rolls, scout), evaluate)
        by_roll = shortlisted.chances[shortlisted.best].reshape(count, -1, OUTPUTS)
        targets[turn] = by_roll[:, 0] if one_roll else ROLL_ODDS @ by_roll
        expected[turn] = by_roll[rolls == thrown[:, None]]

        # The game goes on by the network's choice among all plays, or those that it overrates would stay so.
        plays = shortlisted if one_roll else _Plays.of(world.expand(tables, thrown[:, None]), evaluate)
        played = plays.explored(rng)
        over = plays.results[played] != 0
        if world.stop_chance:
            targets[turn] += world.stop_chance * (world.chances_at_stop(tables) - targets[turn])
            over |= rng.random(count) < world.stop_chance
        followed[turn, :, 0] = ~over & (played == plays.best)
        tables[:] = plays.rows[played]
        tables[over] = world.openings(over.sum(), rng)
        games += int(over.sum())
    for turn in reversed(range(turns - 1)):
        targets[turn] += trace * followed[turn] * (for_opponent(targets[turn + 1]) - expected[turn])
    return seen.reshape(-1, SLOTS), targets.reshape(-1, OUTPUTS).clip(0, 1), games
