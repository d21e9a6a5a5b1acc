"""One training run: rounds of self-play, each followed by learning from the most recent positions."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from bots.network import OUTPUTS, SLOTS, WIN_GAMMON, Network, points_per_game
from bots.training.backward import Backward
from bots.training.forward import Forward
from bots.training.optimiser import Optimiser
from bots.training.recipe import Recipe, TrainingError
from bots.training.scouting import LESSON, Scout
from bots.training.selfplay import play_on
from bots.training.worlds import World

TURNS_PER_ROUND = 24
BATCH_PER_TABLE = 8
STEPS_PER_ROUND = 12
ONE_ROLL_STEPS_PER_ROUND = 4  # cheap, noisy targets are not worth going over again
STEPS_PER_LESSON = 2
WARM_UP_STEPS = 60
SPARSITY = 1e-5  # idle hidden units cost self-play nothing
ROUNDS_REMEMBERED = 300
NEVER = -15  # the logit of something that cannot happen


class Trainer:
    def __init__(self, world: World, recipe: Recipe, start: Network | None = None) -> None:
        self.world, self.recipe = world, recipe
        self.round, self.batch = TURNS_PER_ROUND * recipe.tables, BATCH_PER_TABLE * recipe.tables
        self.rng = np.random.default_rng(recipe.seed)
        if start:
            self.network = Network(tuple(layer.copy() for layer in start.layers))
        else:
            self.network = Network.untrained(recipe.hidden, OUTPUTS, self.rng)
            # Starting at one half, gammons and backgammons would take many rounds to be unlearnt.
            self.network.layers[-1][-1] = [0, -3, -6, -3, -6]
        if not world.variant.gammons:
            self.network.layers[-1][:, WIN_GAMMON:] = 0
            self.network.layers[-1][-1, WIN_GAMMON:] = NEVER
        self.scout = Scout(world, self.rng)
        self.optimisers = Optimiser(self.network), self.scout.optimiser
        self.gradients = Backward(self.network)
        self.tables = world.openings(recipe.tables, self.rng)
        self.remembered = np.zeros((ROUNDS_REMEMBERED * self.round, SLOTS), np.int8)
        self.targets = np.zeros((ROUNDS_REMEMBERED * self.round, OUTPUTS), np.float32)
        self.positions = self.games = 0
        self.curve: dict[str, float] = {}

    @property
    def finished(self) -> bool:
        return self.positions >= self.recipe.positions

    def run_round(self) -> float:
        """Play and learn; return the root-mean-square error, in points a game, on the new positions."""
        if self.recipe.start and not self.positions:
            self.scout.brief(Forward(self.network))
        # Long traces carry results back quickly while the network knows nothing; short ones are less noisy.
        trace = 0.7 + 0.3 / (1 + self.positions / 200_000)
        seen, targets, games = play_on(
            self.world,
            self.tables,
            self.network,
            self.scout.network,
            turns=TURNS_PER_ROUND,
            trace=trace,
            one_roll=self.recipe.one_roll,
            rng=self.rng,
        )
        errors = points_per_game(self.network(seen[::7])) - points_per_game(targets[::7])
        row = self.positions % len(self.remembered)
        self.remembered[row : row + self.round], self.targets[row : row + self.round] = seen, targets
        self._learn(newest=self.positions + self.round)
        self.positions += self.round
        self.games += games
        return float(np.sqrt(np.mean(errors**2)))

    def _learn(self, newest: int) -> None:
        # Early targets go stale quickly, so the memory grows with the run.
        window = min(newest, len(self.remembered), 3 * self.round + newest // 16)
        learner, teacher = self.optimisers[0], Forward(self.network)
        for step in range(ONE_ROLL_STEPS_PER_ROUND if self.recipe.one_roll else STEPS_PER_ROUND):
            rate = self.recipe.rate * (1 - self.positions / self.recipe.positions)
            rate *= min(1, (learner.steps + 1) / WARM_UP_STEPS)
            rows = (newest - 1 - self.rng.integers(window, size=self.batch)) % len(self.remembered)
            positions, targets = self.remembered[rows], self.targets[rows]
            learner.step(self.gradients(positions, targets, SPARSITY), rate)
            if self.world.rules and step % STEPS_PER_LESSON == 0:  # Only the compiled kernel asks a scout.
                self.scout.study(positions[:LESSON], teacher, 2 * rate)

    def _arrays(self) -> dict[str, Any]:
        arrays = {"tables": self.tables, "remembered": self.remembered, "targets": self.targets}
        for owner, optimiser in enumerate(self.optimisers):
            for index, (layer, state) in enumerate(
                zip(optimiser.network.layers, optimiser.state, strict=True)
            ):
                arrays |= {
                    f"{owner}.{index}.{name}": array for name, array in {"layer": layer, **state}.items()
                }
        return arrays

    def save(self, path: Path) -> None:
        """Everything needed to go on exactly as if the run had never stopped."""
        progress = {
            "recipe": asdict(self.recipe),
            "rng": self.rng.bit_generator.state,
            "counts": [self.positions, self.games, *(optimiser.steps for optimiser in self.optimisers)],
            "curve": self.curve,
        }
        partial = path.with_suffix(".partial.npz")
        np.savez(partial, progress=json.dumps(progress), **self._arrays())
        partial.replace(path)

    def resume(self, path: Path) -> None:
        try:
            self._restore(path)
        except (BadZipFile, EOFError, KeyError, TypeError, ValueError):
            raise TrainingError(f"The checkpoint {path} is damaged. Delete it to start again.") from None

    def _restore(self, path: Path) -> None:
        with path.open("rb") as file, np.load(file) as saved:
            progress = json.loads(str(saved["progress"]))
            if progress["recipe"] != json.loads(json.dumps(asdict(self.recipe))):
                options = Recipe(**progress["recipe"]).options
                raise TrainingError(
                    f"{path} holds an unfinished run of another recipe: {options}. "
                    "Give those options to go on with it, or delete the file."
                )
            for name, array in self._arrays().items():
                array[...] = saved[name]
        self.rng.bit_generator.state = progress["rng"]
        self.positions, self.games, self.optimisers[0].steps, self.optimisers[1].steps = progress["counts"]
        self.curve = progress["curve"]
