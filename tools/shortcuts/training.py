"""Training with numba's reference counting off, as it is, and on. Each way needs a process of its own."""

import os
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from typing import TYPE_CHECKING, Any
from unittest import mock

from bots.training.recipe import Recipe
from bots.weights import network_for
from games.engine import get_variant

if TYPE_CHECKING:
    from bots.training.trainer import Trainer

RECIPES = {
    "a small new network, from one roll": Recipe(10**7, hidden=(128, 64), one_roll=True),
    "the shipped network, from all 21": Recipe(10**7, start="standard", tables=32),
}
TURNS_A_ROUND = 10


@cache
def _trainer(recipe: Recipe, counting: bool) -> "Trainer":
    import numba

    njit = numba.njit
    changed: dict[str, Any] = {"_nrt": counting, "cache": False}
    with mock.patch.object(numba, "njit", lambda work, **options: njit(work, **options | changed)):
        from bots.training.trainer import Trainer
        from bots.training.worlds import World

    variant = get_variant("standard")
    return Trainer(World(variant), recipe, network_for(variant) if recipe.start else None)


def _seconds(recipe: Recipe, counting: bool) -> float:
    trainer, began = _trainer(recipe, counting), time.process_time()
    trainer.run_round()
    return time.process_time() - began


def measure(rounds: int) -> dict[str, dict[str, list[float]]]:
    found = {}
    with (
        mock.patch.dict(os.environ, OPENBLAS_NUM_THREADS="1"),
        ProcessPoolExecutor(1, get_context("spawn")) as off,
        ProcessPoolExecutor(1, get_context("spawn")) as on,
    ):
        for name, recipe in RECIPES.items():
            _compiling, *turns = (
                (off.submit(_seconds, recipe, False).result(), on.submit(_seconds, recipe, True).result())
                for _ in range(1 + rounds * TURNS_A_ROUND)
            )
            found[name] = {
                "as it is": [usual for usual, _ in turns],
                "with reference counting": [counted for _, counted in turns],
            }
    return found
