"""A whole run as a person sees it: a progress bar, a learning curve, checkpoints, and weights at the end."""

import time
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from bots import weights
from bots.network import Network
from bots.training.recipe import Recipe, TrainingError
from bots.training.trainer import Trainer
from bots.training.worlds import World
from games.engine import Variant, get_variant

CURVE_POINTS = 12
SECONDS_PER_CHECKPOINT = 60


def train(variant: Variant, recipe: Recipe, folder: Path, checkpoints: Path) -> Path:
    """Train, going on from this variant's checkpoint if there is one. Returns the weights file."""
    if variant.key in weights.BORROWED:
        raise TrainingError(
            f"{variant.name} is played by the {weights.BORROWED[variant.key]} network: train that."
        )
    start, earlier_runs = _origin(variant, recipe)
    trainer = Trainer(World(variant), recipe, start)
    file_name = f"{weights.network_name(variant)}.npz"
    for needed in folder, checkpoints:
        needed.mkdir(parents=True, exist_ok=True)
    checkpoint = checkpoints / file_name
    if checkpoint.exists():
        trainer.resume(checkpoint)
    _run(trainer, checkpoint)
    _export(trainer, earlier_runs, folder / file_name)
    checkpoint.unlink(missing_ok=True)
    return folder / file_name


def _origin(trained: Variant, recipe: Recipe) -> tuple[Network | None, list[str]]:
    """The network that a run goes on from, if any, and the commands that made it."""
    if not recipe.start:
        return None, []
    variant = trained if recipe.start == trained.key else get_variant(recipe.start)
    if not (network := weights.network_for(variant)):
        raise TrainingError(f"{variant.name} has no network to start from.")
    return network, weights.read_record(weights.path_for(variant))["recipe"]


def _export(trainer: Trainer, earlier_runs: list[str], path: Path) -> None:
    variant = trainer.world.variant
    house = "".join(f" --house {rule}={value}" for rule, value in variant.house.items())
    record = {
        "recipe": [*earlier_runs, f"manage.py train {variant.key}{house} {trainer.recipe.options}"],
        "games": trainer.games,
        "error_by_positions": trainer.curve,
        "strength": {},
    }
    weights.save(path, trainer.network, record)


def _run(trainer: Trainer, checkpoint: Path) -> None:
    total, saved, errors = trainer.recipe.positions, time.monotonic(), []
    laps = []
    with tqdm(
        total=total, initial=trainer.positions, unit=" positions", unit_scale=True, disable=None
    ) as bar:
        while not trainer.finished:
            errors.append(trainer.run_round())
            laps.append((trainer.games, time.process_time(), time.monotonic()))
            bar.update(min(trainer.positions, total) - bar.n)
            if trainer.positions * CURVE_POINTS >= total * (len(trainer.curve) + 1):
                error = trainer.curve[str(trainer.positions)] = round(fmean(errors), 4)
                errors.clear()
                bar.write(
                    f"{trainer.positions:>11,} positions {trainer.games:>9,} games   "
                    f"error {error:.4f} {'#' * round(min(error, 0.2) * 200)}"
                )
            if time.monotonic() - saved > SECONDS_PER_CHECKPOINT:
                trainer.save(checkpoint)
                saved = time.monotonic()
    if len(laps) > 1:  # The first round is left out, since it includes compiling.
        games, cpu, wall = (last - first for first, last in zip(laps[0], laps[-1], strict=True))
        tqdm.write(f"{games / cpu:,.0f} games a second of processor time, {games / wall:,.0f} by the clock")
