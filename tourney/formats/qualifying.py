"""Who goes on from a finished stage by their place, and in what order."""

import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from itertools import count, groupby
from typing import NamedTuple

from .base import MAX_ENTRANTS, FormatError
from .group_order import points_differences
from .knockout import Bracket, results_in
from .values import Meeting, Node, Origin, Plan, Side, StageState, Standing, Status, StoredPairing

#: Each tie that is played off has so many slots to itself.
SLOTS_A_TIE = MAX_ENTRANTS


class Places(NamedTuple):
    first: int
    last: int

    def __str__(self) -> str:
        return "1" if self.last == 1 else f"{self.first}-{self.last}"

    @property
    def size(self) -> int:
        return self.last - self.first + 1


def parse_places(text: str) -> Places:
    """One number is the top so many: "4" is "1-4", and fourth place alone is "4-4"."""
    found = re.fullmatch(r"\s*(?:([0-9]{1,4})\s*[-–]\s*)?([0-9]{1,4})\s*", text)
    if not found or not 1 <= int(found[1] or 1) <= int(found[2]) <= MAX_ENTRANTS:
        raise FormatError(
            "Write how many go on, such as 8, or a range with the best place first, such as 5-8."
        )
    return Places(int(found[1] or 1), int(found[2]))


class Method(StrEnum):
    PICK = "pick"
    PLAY_OFF = "play-off"
    LOTS = "lots"


class Tie(NamedTuple):
    """Players who share a place, of whom only `room` are above the line."""

    entrants: tuple[int, ...]
    room: int
    group: int | None = None


class TieRuling(NamedTuple):
    """It holds while the same players are level. After a play-off, the results say who is through."""

    entrants: tuple[int, ...]
    room: int
    method: Method
    through: tuple[int, ...] = ()


def draw_lots(entrants: Collection[int], room: int, seed: int) -> tuple[int, ...]:
    return tuple(sorted(random.Random(f"{seed} {sorted(entrants)}").sample(sorted(entrants), room)))


@dataclass
class Qualifying:
    """Puts each group in one order wherever a line runs through it."""

    state: StageState
    plan: Plan
    play_off_pairings: Sequence[StoredPairing]
    #: The places after which a line runs.
    lines: Collection[int]
    rulings: list[TieRuling]
    seed: int
    draws_lots: bool
    #: Ties that wait for the director, and the players of those that wait for anything.
    open_ties: list[Tie] = field(default_factory=list)
    undecided: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._seeds = {player.id: seed for seed, player in enumerate(self.state.players)}
        self._play_offs = Bracket(self.state.players, results_in(self.play_off_pairings))
        eligible = {player.id for player in self.state.players if player.active}
        if self.plan.survivors is not None:
            eligible.intersection_update(self.plan.survivors)
        groups: defaultdict[int | None, list[Standing]] = defaultdict(list)
        for row in self.plan.standings:
            if row.entrant in eligible:
                groups[row.group].append(row)
        self._orders = [self._order(rows) for rows in groups.values()]

    @property
    def play_offs(self) -> dict[Node, Meeting]:
        return self._play_offs.meetings

    def _order(self, rows: list[Standing]) -> list[Standing]:
        by_entrant = {row.entrant: row for row in rows}
        order: list[Standing] = []
        for _, level in groupby(rows, key=lambda row: row.place):
            tied = tuple(sorted(row.entrant for row in level))
            order += [by_entrant[entrant] for entrant in self._part(tied, len(order), rows[0].group)]
        return order

    def _part(self, tied: tuple[int, ...], above: int, group: int | None) -> list[int]:
        room = min((line - above for line in self.lines if 0 < line - above < len(tied)), default=None)
        through = room and self._through(Tie(tied, room, group))
        if not through:
            self.undecided.update(tied if room else ())
            return list(tied)
        rest = tuple(entrant for entrant in tied if entrant not in through)
        return [*through, *self._part(rest, above + len(through), group)]

    def _through(self, tie: Tie) -> tuple[int, ...] | None:
        for index, ruling in enumerate(self.rulings):
            if ruling[:2] == tie[:2]:
                return self._play_off(tie, index) if ruling.method is Method.PLAY_OFF else ruling.through
        if not self.draws_lots:
            self.open_ties.append(tie)
            return None
        through = draw_lots(tie.entrants, tie.room, self.seed)
        self.rulings.append(TieRuling(tie.entrants, tie.room, Method.LOTS, through))
        return through

    def _play_off(self, tie: Tie, index: int) -> tuple[int, ...] | None:
        """A knockout that stops when enough are out. Where not all need play, the best seeds sit out."""
        left = sorted(tie.entrants, key=self._seeds.__getitem__)
        for number in count(1):
            playing = left[-2 * min(len(left) - tie.room, len(left) // 2) :]
            meetings = [
                self._play_offs.meet(
                    Node(Side.TIE_BREAK, number, index * SLOTS_A_TIE + slot),
                    (playing[slot], None, False),
                    (playing[-1 - slot], None, False),
                    self.state.settings.points[0],
                )
                for slot in range(len(playing) // 2)
            ]
            if any(meeting.losers is None for meeting in meetings):
                return None
            out = {loser for meeting in meetings for loser in meeting.losers or ()}
            left = [entrant for entrant in left if entrant not in out]
            if len(left) <= tie.room:  # Fewer, after a double forfeit.
                break
        return (*left, *draw_lots(out, tie.room - len(left), self.seed))

    def qualifiers(self, places: Places) -> dict[int, Origin]:
        """In seeding order. They are only provisional while any player is `undecided`."""
        rows = [row for order in self._orders for row in order[places.first - 1 : places.last]]
        rows.sort(key=lambda row: row.place)
        results = [pairing for pairing in self.state.pairings if pairing.status is Status.FINISHED]
        ordered = self._by_merit(groupby(rows, key=lambda row: row.place), results)
        return {row.entrant: Origin(row.place, row.group) for row in ordered}

    def _by_merit(
        self, levels: Iterable[tuple[int, Iterable[Standing]]], results: list[StoredPairing]
    ) -> Iterator[Standing]:
        differences, unscored = points_differences(results)

        def share(row: Standing) -> Fraction:
            return Fraction(row.wins, row.wins + row.losses or 1)

        def margin(row: Standing) -> Fraction:
            total = differences[row.entrant] if row.points_difference is None else row.points_difference
            return Fraction(total, row.wins + row.losses or 1)

        for _, level in levels:
            by_seed = sorted(level, key=lambda row: self._seeds[row.entrant])
            for _, equals in groupby(sorted(by_seed, key=share, reverse=True), key=share):
                rows = list(equals)
                all_scored = unscored.isdisjoint(row.entrant for row in rows)
                yield from sorted(rows, key=margin, reverse=True) if all_scored else rows
