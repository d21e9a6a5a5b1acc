"""Training with numba's reference counting off, as it is, and on. Each way needs a process of its own."""

import os
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from typing import TYPE_CHECKING
from unittest import mock

if TYPE_CHECKING:
    from bots.training.trainer import Trainer


@cache
def _trainer(counting: bool) -> "Trainer":
    import numba

    njit = numba.njit
    with mock.patch.object(
        numba, "njit", lambda *function, **options: njit(*function, **options | {"_nrt": counting})
    ):
        from bots.training.recipe import Recipe
        from bots.training.trainer import Trainer
        from bots.training.worlds import World
        from games.engine import get_variant

    return Trainer(World(get_variant("standard")), Recipe(10**6, hidden=(128, 64), one_roll=True))


def _seconds_a_round(counting: bool) -> float:
    trainer, began = _trainer(counting), time.process_time()
    for _ in range(10):
        trainer.run_round()
    return (time.process_time() - began) / 10


def measure(rounds: int) -> dict[str, list[float]]:
    costs: dict[str, list[float]] = {"as it is": [], "with reference counting": []}
    with (
        mock.patch.dict(os.environ, OPENBLAS_NUM_THREADS="1"),
        ProcessPoolExecutor(1, get_context("spawn")) as off,
        ProcessPoolExecutor(1, get_context("spawn")) as on,
    ):
        for _ in range(1 + rounds):
            for own, process in zip(costs.values(), (off, on), strict=True):
                own.append(process.submit(_seconds_a_round, process is on).result())
    return {name: own[1:] for name, own in costs.items()}  # The first includes compiling.
