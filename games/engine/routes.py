"""Every order in which a roll can be played, as a graph that a person walks one step at a time."""

from collections.abc import Container, Iterator
from functools import cache
from typing import NamedTuple

from .board import Board
from .plays import Dice, Step, dice_to_play, moved, steps_for


class Stage(NamedTuple):
    """Part of the way through a turn."""

    board: Board
    unplayed: tuple[int, ...]


class Fork:
    """A stage, and the steps on from it. With none, it is a finished play."""

    __slots__ = ("board", "onward", "unplayed")

    def __init__(self, board: Board, unplayed: tuple[int, ...], onward: dict[Step, "Fork"]) -> None:
        self.board, self.unplayed, self.onward = board, unplayed, onward


def first_stage(board: Board, dice: Dice) -> Stage:
    return Stage(board, dice_to_play(dice))


@cache
def _ways_to_spend(unplayed: tuple[int, ...]) -> list[tuple[int, tuple[int, ...]]]:
    """Each different die, with the dice that it leaves."""
    firsts = map(unplayed.index, dict.fromkeys(unplayed))
    return [(unplayed[index], unplayed[:index] + unplayed[index + 1 :]) for index in firsts]


def next_stages(stage: Stage) -> Iterator[tuple[Step, Stage]]:
    """Each step that is possible by itself, whatever it leaves of the turn."""
    for die, rest in _ways_to_spend(stage.unplayed):
        for step in steps_for(stage.board, die):
            yield step, Stage(moved(stage.board, step), rest)


def routes_to(results: Container[Board], start: Stage) -> Fork:
    """The graph of all steps from `start` that can still end in one of `results`."""
    return _explore(results, start.board, start.unplayed, 0, {}) or Fork(start.board, (), {})


@cache
def _effect(step: Step) -> int:
    """Sums of these are equal just when the stages are, so a stage is recognised without building it."""
    checkers = (1 << 4 * step.target) - (1 << 4 * step.source)
    return (checkers << 32) + (step.hit << 6 + step.target) + step.die


def _explore(
    results: Container[Board], board: Board, unplayed: tuple[int, ...], key: int, seen: dict[int, Fork | None]
) -> Fork | None:
    onward, stuck = {}, True
    for die, rest in _ways_to_spend(unplayed):
        for step in steps_for(board, die):
            stuck, after = False, key + _effect(step)
            if after not in seen:
                seen[after] = _explore(results, moved(board, step), rest, after, seen)
            if fork := seen[after]:
                onward[step] = fork
    return Fork(board, unplayed, onward) if onward or (stuck and board in results) else None
