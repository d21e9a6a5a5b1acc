"""Many games side by side, each result less the luck of its rolls.

Luck averages nothing whoever judges it, so taking it out narrows a margin without moving the mean. That
lets the judge be hasty: it weighs only the few plays of each roll that a scout picks, as training does.
"""

import random
from collections.abc import Sequence
from math import log

import numpy as np
from numpy.typing import NDArray

from bots import positions
from bots.network import (
    MODE,
    OUTPUTS,
    ROLL_ODDS,
    Floats,
    Network,
    Positions,
    certain,
    for_opponent,
    points_per_game,
    roll_index,
)
from bots.neural import Normal
from bots.positions import Results, best_of_groups
from bots.stakes import Stakes
from bots.training.scouting import Scout
from bots.training.worlds import World
from games.engine import Dice, Play, Variant

from .games import PlayChooser, dice_of


class Judge:
    def __init__(self, variant: Variant, network: Network) -> None:
        self.world = World(variant)
        self.evaluator = self.world.evaluator(network)
        self.scout = Scout(self.world, np.random.default_rng(0))
        self.scout.brief(self.evaluator.network)

    def by_roll(self, rows: Positions) -> Floats:
        """For each position, the mover's chances after each of the 21 rolls."""
        children, results, starts = self.world.shortlist(rows, positions.every_roll(rows), self.scout.network)
        chances = self.evaluator.movers_chances(children, results)
        return chances[best_of_groups(points_per_game(chances), starts)].reshape(len(rows), -1, OUTPUTS)

    def outcomes(self, players: Sequence[PlayChooser], seeds: Sequence[str]) -> Floats:
        """For `players[0]`, who opens. In a timed game STOP falls at random, which is luck too."""
        world, variant = self.world, self.world.variant
        dice = [dice_of(seed) for seed in seeds]
        stops = np.array([_turns_until_stop(seed, world.stop_chance) for seed in seeds])
        outcomes, playing = np.zeros((len(seeds), OUTPUTS), np.float32), np.arange(len(seeds))
        rows = positions.before_roll(variant, variant.start, variant.initial_state).repeat(len(seeds), 0)
        turn = 0
        while len(playing):
            for_opener = for_opponent if turn % 2 else np.asarray
            thrown, stopped = [next(dice[game]) for game in playing], stops[playing] == turn
            if turn:  # The opening roll is left in: it is never a double, and mirroring cancels it.
                by_roll = for_opener(self.by_roll(rows))
                expected, rolled = ROLL_ODDS @ by_roll, by_roll[np.arange(len(rows)), _indexes(thrown)]
                if world.stop_chance:
                    at_stop = for_opener(world.chances_at_stop(rows))
                    expected += world.stop_chance * (at_stop - expected)
                    rolled[stopped] = at_stop[stopped]
                    outcomes[playing[stopped]] += at_stop[stopped]
                outcomes[playing] -= rolled - expected
            rows, results = _play(players[turn % 2], variant, rows, thrown)
            won = ~stopped & (results != 0)
            outcomes[playing[won]] += for_opener(certain(results[won]))
            rows, playing = rows[~(stopped | won)], playing[~(stopped | won)]
            turn += 1
        return outcomes


def _turns_until_stop(seed: str, chance: float) -> int:
    """-1 if it never comes."""
    return 1 + int(log(1 - random.Random(f"{seed}:stop").random(), 1 - chance)) if chance else -1


def _indexes(thrown: Sequence[Dice]) -> NDArray[np.int64]:
    return np.array([roll_index(dice) for dice in thrown])


def _play(
    player: PlayChooser, variant: Variant, rows: Positions, thrown: list[Dice]
) -> tuple[Positions, Results]:
    if type(player) is Normal:
        return player.evaluator.play_at_a_glance(rows, _indexes(thrown), Stakes())
    plays, states = [], []
    for row, dice in zip(rows.tolist(), thrown, strict=True):
        board, state = positions.board_of(row), variant.after_roll(positions.modes(variant)[row[MODE]], dice)
        plays.append(player.choose_play(board, dice, state) or Play(board, ()))
        states.append(state)
    return positions.after_plays(variant, plays, states)
