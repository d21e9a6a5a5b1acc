"""Every order in which a roll can be played, as a graph that a person walks one step at a time."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from .board import Board
from .plays import Dice, Step, dice_to_play, moved, steps_for


class Stage(NamedTuple):
    """Part of the way through a turn."""

    board: Board
    unplayed: tuple[int, ...]


Routes = dict[Stage, dict[Step, Stage]]
"""The steps on from each stage. A stage with none is a finished play."""


def first_stage(board: Board, dice: Dice) -> Stage:
    return Stage(board, dice_to_play(dice))


def next_stages(stage: Stage) -> Iterator[tuple[Step, Stage]]:
    """Each step that is possible by itself, whatever it leaves of the turn."""
    for index, die in enumerate(stage.unplayed):
        if die not in stage.unplayed[:index]:
            rest = stage.unplayed[:index] + stage.unplayed[index + 1 :]
            for step in steps_for(stage.board, die):
                yield step, Stage(moved(stage.board, step), rest)


def routes_to(results: Collection[Board], start: Stage) -> Routes:
    """The graph of all steps from `start` that can still end in one of `results`."""
    routes: Routes = {}
    dead_ends: set[Stage] = set()

    def leads_to_result(stage: Stage) -> bool:
        if stage in routes or stage in dead_ends:
            return stage in routes
        onward = list(next_stages(stage))
        useful = {step: after for step, after in onward if leads_to_result(after)}
        if useful or (not onward and stage.board in results):
            routes[stage] = useful
            return True
        dead_ends.add(stage)
        return False

    leads_to_result(start)
    return routes
