"""A position, seen by the player on roll."""

import base64
import re
from collections.abc import Mapping
from typing import NamedTuple, Self

from .errors import Malformed

BAR = 25
OFF = 0
HOME = 6
MAX_CHECKERS = 15

Side = tuple[int, ...]
"""Checkers per point, numbered from their owner's side: 1 to 24, then the bar. Index 0 is always 0."""


def side(checkers: Mapping[int, int]) -> Side:
    return tuple(checkers.get(point, 0) for point in range(BAR + 1))


def pips(checkers: Side) -> int:
    return sum(point * count for point, count in enumerate(checkers))


def all_home(checkers: Side) -> bool:
    return not any(checkers[HOME + 1 :])


class Board(NamedTuple):
    """My point `p` is the opponent's point `25 - p`."""

    mine: Side
    theirs: Side

    @classmethod
    def of(cls, mine: Mapping[int, int], theirs: Mapping[int, int]) -> Self:
        """Build a checked position from `{point: checkers}`, each from its owner's side."""
        for checkers in (mine, theirs):
            if any(not 1 <= point <= BAR or count < 0 for point, count in checkers.items()):
                raise Malformed("Checkers stand on points 1 to 24, or on the bar (25).")
            if sum(checkers.values()) > MAX_CHECKERS:
                raise Malformed(f"A player has at most {MAX_CHECKERS} checkers.")
        board = cls(side(mine), side(theirs))
        for point in range(1, BAR):
            if board.mine[point] and board.theirs[BAR - point]:
                raise Malformed(f"Both players have checkers on point {point}.")
        return board

    @classmethod
    def from_position_id(cls, position_id: str) -> Self:
        """Read a GNU Backgammon Position ID."""
        if not re.fullmatch(r"[A-Za-z0-9+/]{14}", position_id):
            raise Malformed("A Position ID is 14 characters of base 64.")
        key = int.from_bytes(base64.b64decode(position_id + "=="), "little")
        # Each point is a run of ones, one a checker, closed by a zero. The opponent comes first.
        counts = [len(run) for run in f"{key:080b}"[::-1].split("0")]
        if len(counts) <= 2 * BAR or any(counts[2 * BAR :]):
            raise Malformed("This Position ID holds too many checkers.")
        return cls.of(dict(enumerate(counts[BAR : 2 * BAR], 1)), dict(enumerate(counts[:BAR], 1)))

    @property
    def position_id(self) -> str:
        bits = "0".join("1" * count for count in self.theirs[1:] + self.mine[1:])
        return base64.b64encode(int("0" + bits[::-1], 2).to_bytes(10, "little")).decode()[:14]

    @property
    def pips(self) -> tuple[int, int]:
        return pips(self.mine), pips(self.theirs)

    def flipped(self) -> "Board":
        """The same position, seen by the other player."""
        return Board(self.theirs, self.mine)
