"""Sharing prizes by place, for purses, pots and seasons alike, and the FIBS rating formula."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from .base import FormatError

DEFAULT_SPLIT = "50/30/10/10"
STARTING_RATING = 1500.0


def percentages(text: str) -> tuple[int, ...] | None:
    """For first place onwards, from text such as ``50/30/10/10``. None if it is not written so."""
    parts = re.split(r"[/,\s]+", text.replace("%", "").strip())
    return tuple(map(int, parts)) if all(re.fullmatch("[0-9]{1,3}", part) for part in parts) else None


def parse_split(text: str) -> tuple[int, ...]:
    if (split := percentages(text)) is None:
        raise FormatError(f"Write the purse's split as percentages by place, such as {DEFAULT_SPLIT}.")
    if sum(split) != 100:
        raise FormatError(f"The purse's split adds up to {sum(split)}, not 100.")
    return split


def share_by_place(prizes: Sequence[float], places: Iterable[int]) -> dict[int, Fraction]:
    """For each place that is held, exactly what each of its holders has of prizes that run from first down.

    Two who share first place share the first two. Where nobody is first, two who are second share the second.
    """
    shares, placed = {}, 0
    for place, sharers in sorted(Counter(places).items()):
        placed += sharers
        shares[place] = sum(map(Fraction, prizes[place - 1 : placed]), Fraction()) / sharers
    return shares


def share_purse(purse: int, split: Sequence[int], places: Mapping[int, int]) -> dict[int, int]:
    """Whole Bux, or coins, for each entrant who wins any, given their places."""
    whole = {
        place: purse * percent // 100 for place, percent in share_by_place(split, places.values()).items()
    }
    return {entrant: whole[place] for entrant, place in places.items() if whole[place]}


def chance_to_win(rating: float, against: float, length: int) -> float:
    return 1 / (math.pow(10, (against - rating) * math.sqrt(length) / 2000) + 1)


def rating_move(*, winner: float, loser: float, length: int, experience: int) -> float:
    """How far a match moves a player who has this much experience: up for the winner, down for the loser."""
    boost = max(1.0, 5 - experience / 100)
    return 4 * boost * math.sqrt(length) * chance_to_win(loser, winner, length)
