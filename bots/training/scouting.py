"""Teaches the scout to rank a roll's plays as the large network does, whatever they are worth."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from bots.network import ROLLS, Floats, Network, Positions, points_per_game
from bots.positions import best_of_groups
from bots.training.optimiser import Optimiser
from bots.training.shortlist import SCOUT_WIDTH
from bots.training.worlds import World

LESSON = 48  # positions, each with all the plays of one roll
RIVALRY = 0.08  # in points: a play matters less the further both networks put it behind the best
BRIEFING_LESSONS = 600
BRIEFING_RATE = 0.01

Teacher = Callable[[Positions], Floats]


class Scout:
    def __init__(self, world: World, rng: np.random.Generator) -> None:
        self.world, self.rng = world, rng
        self.network = Network.untrained([SCOUT_WIDTH], 1, rng)
        self.optimiser = Optimiser(self.network)

    def brief(self, teacher: Teacher) -> None:
        """An untrained scout would hide the best plays from a network that already knows them."""
        tables = self.world.openings(LESSON, self.rng)
        for lesson in range(BRIEFING_LESSONS if self.world.rules else 0):
            tables, over = self.study(tables, teacher, BRIEFING_RATE * (1 - lesson / BRIEFING_LESSONS))
            over |= self.rng.random(LESSON) < self.world.stop_chance
            tables[over] = self.world.openings(over.sum(), self.rng)

    def study(self, rows: Positions, teacher: Teacher, rate: float) -> tuple[Positions, NDArray[np.bool_]]:
        """One lesson. Returns the teacher's play in each position, and whether that ends the game."""
        plays, results, starts = self.world.expand(rows, self.rng.integers(len(ROLLS), size=(len(rows), 1)))
        sizes = np.diff(starts, append=len(plays))

        def by_roll(summing: np.ufunc, values: Floats) -> Floats:
            return summing.reduceat(values, starts).repeat(sizes)

        # Both judge for the player who rolls next, so lower is better. The scout's 0 to 1 is -3 to 3 points.
        taught = np.where(results, -results, points_per_game(teacher(plays)))
        guesses = self.network(plays)[:, 0]
        guessed = 6 * guesses - 3
        behind = np.minimum(taught - by_roll(np.minimum, taught), guessed - by_roll(np.minimum, guessed))
        weights = np.exp(-behind / RIVALRY) * (results == 0)
        weights /= by_roll(np.add, weights) + 1e-9
        errors = guessed - taught
        errors -= by_roll(np.add, weights * errors)
        self.optimiser.step(self.network.gradients(plays, (guesses - weights * errors)[:, None]), rate)
        best = best_of_groups(-taught, starts)
        return plays[best], results[best] != 0
