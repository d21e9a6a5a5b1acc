"""How checkers move in ordinary backgammon: single steps, and the plays that they add up to."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from .board import BAR, HOME, OFF, Board
from .errors import Malformed

Dice = tuple[int, int]


class Result(StrEnum):
    WIN = "win"
    LOSS = "loss"


class Verdict(NamedTuple):
    """How a play ends the game, for the mover. `reason` completes "<mover> …"."""

    result: Result
    reason: str


class Step(NamedTuple):
    source: int
    target: int
    die: int
    hit: bool


class Play(NamedTuple):
    """A result of a turn, with one order of steps that reaches it. The mover is still on roll."""

    board: Board
    steps: tuple[Step, ...]
    verdict: Verdict | None = None

    @property
    def result(self) -> Result | None:
        return self.verdict.result if self.verdict else None

    @property
    def hits(self) -> bool:
        return any(step.hit for step in self.steps)

    def __str__(self) -> str:
        return notation(self.steps)


# Steps are few and made by the thousand, so each is built once: [die][source][hit].
_STEPS = [
    [[Step(source, max(source - die, OFF), die, hit) for hit in (False, True)] for source in range(BAR + 1)]
    for die in range(7)
]


def check_dice(dice: Dice) -> None:
    if len(dice) != 2 or any(type(die) is not int or not 1 <= die <= 6 for die in dice):
        raise Malformed("A roll is two dice, each from 1 to 6.")


def dice_to_play(dice: Dice) -> tuple[int, ...]:
    return (dice[0],) * 4 if dice[0] == dice[1] else (max(dice), min(dice))


def steps_for(board: Board, die: int, highest: int = BAR) -> list[Step]:
    """Every step that one die allows from point `highest` or below, rearmost first."""
    mine, theirs = board
    steps = _STEPS[die]
    if mine[BAR]:
        return [steps[BAR][theirs[die]]] if theirs[die] < 2 else []
    facing = BAR + die
    found = [
        steps[source][theirs[facing - source]]
        for source in range(highest, die, -1)
        if mine[source] and theirs[facing - source] < 2
    ]
    if not any(mine[HOME + 1 :]):
        source = die
        if not any(mine[die + 1 :]):
            while source and not mine[source]:
                source -= 1
        if mine[source] and source <= highest:
            found.append(steps[source][False])
    return found


def moved(board: Board, step: Step) -> Board:
    source, target, _, hit = step
    mine = list(board.mine)
    mine[source] -= 1
    if target:
        mine[target] += 1
    if not hit:
        return tuple.__new__(Board, (tuple(mine), board.theirs))  # Skips a call, in the hottest line of all.
    theirs = list(board.theirs)
    theirs[BAR - target] = 0
    theirs[BAR] += 1
    return Board(tuple(mine), tuple(theirs))


def can_move(board: Board, dice: Iterable[int]) -> bool:
    return any(steps_for(board, die) for die in dice)


def ordinary_plays(board: Board, dice: Dice) -> list[Play]:
    """One play per distinct result; none if the turn passes."""
    check_dice(dice)
    high, low = max(dice), min(dice)
    return _plays_of_double(board, high) if high == low else _plays_of_two_dice(board, high, low)


def _plays_of_double(board: Board, die: int) -> list[Play]:
    # Equal steps can always be taken rearmost first, and in that order no result comes up twice.
    routes: list[tuple[Board, tuple[Step, ...]]] = [(board, ())]
    for _ in range(4):
        longer = [
            (moved(position, step), (*steps, step))
            for position, steps in routes
            for step in steps_for(position, die, steps[-1].source if steps else BAR)
        ]
        if not longer:
            break
        routes = longer
    return [Play(position, steps) for position, steps in routes if steps]


def _plays_of_two_dice(board: Board, high: int, low: int) -> list[Play]:
    both: dict[Board, tuple[Step, ...]] = {}
    one: list[Play] = []
    for first_die, second_die in ((high, low), (low, high)):
        openings = [Play(moved(board, step), (step,)) for step in steps_for(board, first_die)]
        one = one or openings
        for halfway, steps, _ in openings:
            for second in steps_for(halfway, second_die):
                both.setdefault(moved(halfway, second), (*steps, second))
    return [Play(position, steps) for position, steps in both.items()] or one


def point_name(point: int) -> str:
    return {BAR: "bar", OFF: "off"}.get(point, str(point))


def notation(steps: Iterable[Step]) -> str:
    """The usual notation, with hops joined and repeats counted: `bar/20 13/7*(2)`."""
    journeys: list[list[Step]] = []
    for step in sorted(steps, key=lambda step: (-step.source, -step.die, not step.hit)):
        journey = next((journey for journey in journeys if journey[-1].target == step.source), None)
        if journey:
            journey.append(step)
        else:
            journeys.append([step])
    counts: Counter[str] = Counter()
    hitting = set()
    for journey in journeys:
        stops = [f"{step.target}*" for step in journey[:-1] if step.hit]
        text = "/".join([point_name(journey[0].source), *stops, point_name(journey[-1].target)])
        counts[text] += 1
        if journey[-1].hit:
            hitting.add(text)
    return " ".join(
        text + "*" * (text in hitting) + f"({count})" * (count > 1) for text, count in counts.items()
    )
