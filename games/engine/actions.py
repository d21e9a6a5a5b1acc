"""The things that can happen in a match. A list of them, with the rules, is the whole match."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from .board import Board
from .plays import Dice, Step

Hop = tuple[int, int]
"""A step as a player states it: from which point, to which. The bar is 25 and off is 0."""


class Kind(StrEnum):
    ROLL = "roll"
    PLAY = "play"
    DOUBLE = "double"
    TAKE = "take"
    DROP = "drop"
    RESIGN = "resign"
    ACCEPT = "accept"
    REJECT = "reject"
    FORFEIT = "forfeit"
    STOP = "stop"
    PLACE = "place"
    """In a transcript only: an illegal play that the players let stand."""


@dataclass(frozen=True, slots=True)
class Action:
    kind: Kind
    seat: int | None = None
    """None for an opening roll and for STOP, which are nobody's."""
    dice: Dice | None = None
    """In an opening roll, seat 0's die and then seat 1's."""
    steps: tuple[Hop, ...] = ()
    """None at all passes a turn that cannot be played."""
    level: int = 1
    """What is resigned: a single game, a gammon (2) or a backgammon (3)."""
    reason: str = ""
    """Why a match is forfeited. Completes "<player> …"."""
    board: Board | None = None
    """Where a PLACE leaves the checkers, seen by the mover."""

    @classmethod
    def play(cls, seat: int, steps: Iterable[Step]) -> "Action":
        return cls(Kind.PLAY, seat, steps=tuple((step.source, step.target) for step in steps))
