"""What every format shares: entrants and results in, standings out."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar, NamedTuple

MIN_ENTRANTS = 2
MAX_ENTRANTS = 4096
MAX_POINTS = 99


class FormatError(ValueError):
    """An organiser's mistake, worded for the organiser."""


class Presence(StrEnum):
    ACTIVE = "active"
    WITHDRAWN = "withdrawn"
    DISQUALIFIED = "disqualified"


class Player(NamedTuple):
    """An entrant as a format sees one. Formats take players in seeding order, best first."""

    id: int
    presence: Presence = Presence.ACTIVE

    @property
    def active(self) -> bool:
        return self.presence is Presence.ACTIVE


@dataclass(frozen=True, slots=True)
class Standing:
    entrant: int
    place: int
    wins: int
    losses: int
    in_contention: bool
    buchholz: int | None = None
    head_to_head: int | None = None


class Format:
    key: ClassVar[str]
    name: ClassVar[str]
    summary: ClassVar[str]
    #: What each number of the match points stands for, and how the league writes them.
    point_parts: ClassVar[tuple[str, ...]] = ("every round",)
    points_example: ClassVar[str] = "3"
    #: The settings that mean something in this format only.
    options: ClassVar[frozenset[str]] = frozenset()
    #: Whether each round is a different game, announced as it starts.
    changes_variant: ClassVar[bool] = False

    def parse_points(self, text: str) -> tuple[int, ...]:
        """Read the league's notation (``3``, ``3-5``, ``3/2/3``) into one number for each part."""
        parts = [part.strip() for part in re.split("[-–/]", text)]
        readable = all(re.fullmatch("[0-9]{1,9}", part) for part in parts)
        if not readable or len(parts) not in (1, len(self.point_parts)):
            wanted = "one number"
            if len(self.point_parts) > 1:
                wanted += f", or {len(self.point_parts)} ({', '.join(self.point_parts)})"
            raise FormatError(f"Match points for {self.name} are {wanted}, such as {self.points_example}.")
        points = tuple(int(part) for part in parts)
        if not all(1 <= number <= MAX_POINTS for number in points):
            raise FormatError(f"Match points are 1 to {MAX_POINTS}.")
        return points * (len(self.point_parts) // len(points))

    def points_in_words(self, points: Sequence[int]) -> str:
        parts = zip(self.point_parts, points, strict=True)
        return ", ".join(f"{part} to {length}" for part, length in parts).capitalize() + "."

    def forecast(self, field: int, rounds: int | None) -> str:
        """What follows from a field of this size, such as "4 rounds, 3 byes"."""
        raise NotImplementedError


def check_field_size(field: int) -> None:
    if not MIN_ENTRANTS <= field <= MAX_ENTRANTS:
        raise FormatError(
            f"An event needs {MIN_ENTRANTS} to {MAX_ENTRANTS:,} entrants; this one has {field:,}."
        )


def count_of(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number or 'no'} {noun if number == 1 else plural or noun + 's'}"


def rounds_to_one(field: int) -> int:
    """How many halvings leave a single player."""
    return max(1, (field - 1).bit_length())


def share_places(
    players: Sequence[Player], merit: Callable[[int], tuple[int, ...]]
) -> Iterable[tuple[int, Player]]:
    """Places by falling merit, shared and skipping (1, 2, 3, 3, 5), with the disqualified last."""

    def worth(player: Player) -> tuple[int, ...]:
        return (0,) if player.presence is Presence.DISQUALIFIED else (1, *merit(player.id))

    place, previous = 0, None
    for position, player in enumerate(sorted(players, key=worth, reverse=True), start=1):
        if worth(player) != previous:
            place, previous = position, worth(player)
        yield place, player
