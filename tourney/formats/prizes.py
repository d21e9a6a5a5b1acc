"""The ladder's arithmetic: sharing a purse, and the FIBS rating formula."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from .base import FormatError

DEFAULT_SPLIT = "50/30/10/10"
STARTING_RATING = 1500.0


def parse_split(text: str) -> tuple[int, ...]:
    """Percentages for first place onwards, such as ``50/30/10/10``."""
    parts = re.split(r"[/,\s]+", text.replace("%", "").strip())
    if not all(re.fullmatch("[0-9]{1,3}", part) for part in parts):
        raise FormatError(f"Write the purse's split as percentages by place, such as {DEFAULT_SPLIT}.")
    split = tuple(int(part) for part in parts)
    if sum(split) != 100:
        raise FormatError(f"The purse's split adds up to {sum(split)}, not 100.")
    return split


def places_filled(places: Iterable[int]) -> dict[int, slice]:
    """For each place that is held, its holders' part of a list of prizes that runs from first place down.

    Two who share first place have the first two. Where nobody is first, two who are second have the second.
    """
    filled, placed = {}, 0
    for place, sharers in sorted(Counter(places).items()):
        placed += sharers
        filled[place] = slice(place - 1, placed)
    return filled


def share_purse(purse: int, split: Sequence[int], places: Mapping[int, int]) -> dict[int, int]:
    """Whole Bux for each entrant, given their places. Those who share a place share its parts equally."""
    prizes, sharers, filled = {}, Counter(places.values()), places_filled(places.values())
    for entrant, place in places.items():
        if amount := purse * sum(split[filled[place]]) // (100 * sharers[place]):
            prizes[entrant] = amount
    return prizes


def chance_to_win(rating: float, against: float, length: int) -> float:
    return 1 / (math.pow(10, (against - rating) * math.sqrt(length) / 2000) + 1)


def rating_move(*, winner: float, loser: float, length: int, experience: int) -> float:
    """How far a match moves a player who has this much experience: up for the winner, down for the loser."""
    boost = max(1.0, 5 - experience / 100)
    return 4 * boost * math.sqrt(length) * chance_to_win(loser, winner, length)
