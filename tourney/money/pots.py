"""Sharing a pot, in whole units of the currency's smallest coin. No Django."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ..formats.prizes import share_purse


class Prize(NamedTuple):
    stage: int
    entrant: int
    place: int
    amount: int


class Shares(NamedTuple):
    """The prizes and the last three add up to `taken`."""

    taken: int
    prizes: list[Prize]
    kept: int
    #: For stages that have not finished.
    undecided: int
    #: For places that nobody filled, and from rounding down.
    left_over: int


def among(places: Mapping[int, int], members: Collection[int], best: int = 1) -> dict[int, int]:
    """Places counted again among these entrants only. None is better than `best`."""
    own = {entrant: place for entrant, place in places.items() if entrant in members}
    again: dict[int, int] = {}
    for position, place in enumerate(sorted(own.values()), 1):
        again.setdefault(place, max(position, best))
    return {entrant: again[place] for entrant, place in own.items()}


def share(
    taken: int,
    club_percent: int,
    split: Mapping[int, Sequence[int]],
    places: Mapping[int, Mapping[int, int] | None],
) -> Shares:
    """`split` and `places` are by stage. A stage's places are None until it has finished."""
    kept = taken * club_percent // 100
    fund, undecided, prizes = taken - kept, 0, []
    for stage, percents in split.items():
        if (placed := places.get(stage, {})) is None:
            undecided += fund * sum(percents) // 100
            continue
        amounts = share_purse(fund, percents, placed)
        best_first = sorted(amounts, key=lambda entrant: (placed[entrant], entrant))
        prizes += [Prize(stage, entrant, placed[entrant], amounts[entrant]) for entrant in best_first]
    return Shares(taken, prizes, kept, undecided, fund - undecided - sum(prize.amount for prize in prizes))
