"""A variant as self-play needs it: on the compiled kernel where there is one, otherwise on the engine."""

from collections.abc import Callable, Mapping

import numpy as np

from bots import positions
from bots.evaluator import Evaluator
from bots.network import OUTPUTS, WIN, Floats, Network, Positions
from bots.positions import MOST_MODES, Expansion, Rolls
from bots.training import kernel
from bots.training.forward import Forward
from bots.training.kernel import KernelRules
from bots.training.recipe import TrainingError
from bots.training.shortlist import shortlist
from games.engine import Result, Variant, get_variant

# Nobody knows which turn STOP will fall on, so in training any turn may be the last.
STOP_CHANCE = 1 / 60

_ORDINARY = KernelRules(gammons=True)
_PIPELINES = {"closed-board": kernel.CLOSED_BOARD, "any-prime": kernel.ANY_PRIME}
_FLATLINES = {"two": kernel.FLAT_TWOS, "one-or-two": kernel.FLAT_ONES_OR_TWOS}

KERNELS: dict[str, Callable[[Mapping[str, str]], KernelRules]] = {
    **dict.fromkeys(("standard", "nackgammon", "hypergammon", "longgammon", "99-cube"), lambda _: _ORDINARY),
    "no-hitter": lambda _: KernelRules(hit_loses=True),
    "no-hit-no-bear-off": lambda _: KernelRules(hit_loses=True, bearing_off_loses=True),
    "twister": lambda _: KernelRules(doubles_switch_mode=True),
    "anti-gammon": lambda _: KernelRules(must_hit=True, last_checker_loses=True),
    "pipeline": lambda house: KernelRules(winning_shape=_PIPELINES[house["block"]]),
    "flatline": lambda house: KernelRules(winning_shape=_FLATLINES[house["checkers"]]),
    "last-man-moves": lambda house: KernelRules(
        last_man_moves=True, always_splits=house["split"] == "always"
    ),
}
# The ordinary network plays Nackgammon too, so one of its games in ten starts that way.
STARTS = {"standard": ("standard",) * 9 + ("nackgammon",)}


class World:
    def __init__(self, variant: Variant) -> None:
        if len(positions.modes(variant)) > MOST_MODES:
            raise TrainingError(
                f"{variant.name} has more states than the {MOST_MODES} that a network tells apart."
            )
        self.variant = variant
        self.rules = KERNELS[variant.key](variant.house) if variant.key in KERNELS else None
        self.stop_chance = STOP_CHANCE if variant.timed else 0
        boards = [get_variant(key).start for key in STARTS.get(variant.key, ())] or [variant.start]
        self.starts = np.concatenate(
            [positions.before_roll(variant, board, variant.initial_state) for board in boards]
        )

    def openings(self, count: int, rng: np.random.Generator) -> Positions:
        return self.starts[rng.integers(len(self.starts), size=count)]

    def expand(self, rows: Positions, rolls: Rolls) -> Expansion:
        if self.rules:
            return kernel.expand(self.rules, rows, rolls)
        return positions.expand(self.variant, rows, rolls)

    def shortlist(self, rows: Positions, rolls: Rolls, scout: Network) -> Expansion:
        return shortlist(self.rules, rows, rolls, scout) if self.rules else self.expand(rows, rolls)

    def chances_at_stop(self, rows: Positions) -> Floats:
        chances = np.zeros((len(rows), OUTPUTS), np.float32)
        verdicts = (self.variant.judge_stop(positions.board_of(row)) for row in rows.tolist())
        chances[:, WIN] = [verdict.result is Result.WIN if verdict else 0.5 for verdict in verdicts]
        return chances

    def evaluator(self, network: Network) -> Evaluator:
        """Judges as the served one does, several times faster once compiled: for long measurements."""
        return Evaluator(self.variant, Forward(network), self.expand)
