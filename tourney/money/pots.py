"""Sharing a pot, in whole units of the currency's smallest coin. No Django."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from ..formats.prizes import places_filled

#: ISO 4217's minor units, where they are not two.
DECIMALS = {
    **dict.fromkeys(("BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW"), 0),
    **dict.fromkeys(("PYG", "RWF", "UGX", "VND", "VUV", "XAF", "XOF", "XPF"), 0),
    **dict.fromkeys(("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"), 3),
}


def decimals_of(currency: str) -> int:
    return DECIMALS.get(currency, 2)


def as_decimal(units: int, currency: str) -> Decimal:
    return Decimal(units).scaleb(-decimals_of(currency))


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
        sharers, filled = Counter(placed.values()), places_filled(placed.values())
        for entrant, place in sorted(placed.items(), key=lambda row: row[::-1]):
            if amount := fund * sum(percents[filled[place]]) // (100 * sharers[place]):
                prizes.append(Prize(stage, entrant, place, amount))
    return Shares(taken, prizes, kept, undecided, fund - undecided - sum(prize.amount for prize in prizes))
