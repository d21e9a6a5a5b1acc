"""What an event is worth in a season. No Django."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..formats.prizes import share_by_place

DECIMALS = 9
"""Totals are rounded to this, so that equal sums share a place whatever order they were added in."""


class Finish(NamedTuple):
    #: None for a computer player, or somebody disqualified: they fill a place and take nothing for it.
    member: int | None
    place: int


class Win(NamedTuple):
    member: int
    length: int
    by_play: bool


@dataclass
class Outcome:
    """A finished event, by member."""

    weight: float = 1
    attended: set[int] = field(default_factory=set)
    finishes: list[Finish] = field(default_factory=list)
    wins: list[Win] = field(default_factory=list)
    bux: Counter[int] = field(default_factory=Counter)


class Rules(NamedTuple):
    scoring: str
    attend: float = 0
    win: float = 0
    places: Sequence[float] = ()
    paid_places: int = 4


Awards = list[tuple[int, float]]


def _for_places(finishes: Sequence[Finish], worth: Callable[[int], float]) -> Awards:
    """Those who share a place share the points of the places that they fill."""
    points = [worth(place) for place in range(1, len(finishes) + 1)]
    shares = share_by_place(points, (finish.place for finish in finishes))
    return [(member, float(shares[place])) for member, place in finishes if member]


def _simple(rules: Rules, event: Outcome) -> Awards:
    worth = defaultdict(float, enumerate(rules.places, 1))
    return [
        *((member, rules.attend) for member in event.attended),
        *((win.member, rules.win) for win in event.wins),
        *_for_places(event.finishes, worth.__getitem__),
    ]


def _master_points(rules: Rules, event: Outcome) -> Awards:
    def worth(place: int) -> float:
        factor = {1: 1, 2: 0.7}.get(place) or 1 / (place - 1)
        return 0.6 * math.log2(len(event.finishes)) * factor if place <= rules.paid_places else 0

    awards = [(win.member, math.sqrt(win.length) / 3) for win in event.wins if win.by_play]
    return [(member, points * event.weight) for member, points in awards + _for_places(event.finishes, worth)]


def _bux(rules: Rules, event: Outcome) -> Awards:
    return list(event.bux.items())


SCORINGS = {"simple": _simple, "master-points": _master_points, "bux": _bux}


def points_of(rules: Rules, event: Outcome) -> dict[int, float]:
    """For everybody who took part, even with none."""
    awards: dict[int, list[float]] = {member: [] for member in event.attended}
    for member, points in SCORINGS[rules.scoring](rules, event):
        awards.setdefault(member, []).append(points)
    return {member: math.fsum(points) for member, points in awards.items()}


def total_of(by_event: Mapping[int, float], best: int | None) -> tuple[float, list[int]]:
    """A member's total, and the events that do not count towards it."""
    ranked = sorted(by_event, key=lambda event: (-by_event[event], event))
    counted = ranked[:best]
    return round(math.fsum(by_event[event] for event in counted), DECIMALS), ranked[len(counted) :]
