"""Many games played side by side, giving a target for every position that they pass through."""

import numpy as np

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
from bots.positions import best_of_groups, every_roll
from bots.training.forward import Forward
from bots.training.worlds import World

EXPLORATION = 0.06  # of turns take any shortlisted play
BLUNDERS = 0.012  # take any play at all, since people will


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
        children, results, starts = world.shortlist(tables, rolls, scout)
        chances = for_opponent(evaluate(children))
        chances[results != 0] = certain(results[results != 0])
        best = best_of_groups(points_per_game(chances), starts)
        targets[turn] = chances[best] if one_roll else ROLL_ODDS @ chances[best].reshape(count, -1, OUTPUTS)

        group = np.flatnonzero(rolls == thrown[:, None])
        any_play = starts[group] + rng.integers(np.diff(starts, append=len(children))[group])
        played = np.where(rng.random(count) < EXPLORATION, any_play, best[group])
        over = results[played] != 0
        if world.stop_chance:
            targets[turn] += world.stop_chance * (world.chances_at_stop(tables) - targets[turn])
            over |= rng.random(count) < world.stop_chance
        expected[turn] = chances[played]
        followed[turn, :, 0] = ~over & (played == best[group])
        onward = children[played]
        for table in np.flatnonzero(~over & (rng.random(count) < BLUNDERS)):
            options, endings, _ = world.expand(tables[table, None], thrown[table, None, None])
            if not endings[blunder := rng.integers(len(options))]:
                onward[table], followed[turn, table] = options[blunder], 0
        tables[:] = onward
        tables[over] = world.starts[rng.integers(len(world.starts), size=over.sum())]
        games += int(over.sum())
    for turn in reversed(range(turns - 1)):
        targets[turn] += trace * followed[turn] * (for_opponent(targets[turn + 1]) - expected[turn])
    return seen.reshape(-1, SLOTS), targets.reshape(-1, OUTPUTS).clip(0, 1), games
