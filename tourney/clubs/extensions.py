"""What higher packages derive from a club's results."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..formats.prizes import STARTING_RATING
from .models import Club


class Ranking(NamedTuple):
    rating: float = STARTING_RATING
    rung: int | None = None


class SeasonChoice(NamedTuple):
    id: int
    name: str


@dataclass
class Results:
    """Whoever derives ratings and seasons puts their own functions here."""

    rankings: Callable[[Club], Mapping[int, Ranking]] = lambda club: {}
    """By member's id. Whoever is missing has `Ranking()`."""
    seasons: Callable[[Club], Iterable[SeasonChoice]] = lambda club: ()
    season_events: Callable[[Club, int], Iterable[int]] = lambda club, season_id: ()
    """The ids of the events that a season counts."""


results = Results()
