"""Standings as pages show them: who is still in, what each is sure of, and what broke each tie."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import ordinal
from django.core.paginator import Page

from ..events.exports import bux_earned
from ..formats import Standing
from ..formats.base import count_of
from ..formats.values import STAND_IN, Status, StoredPairing, TieBreak
from ..models import Entrant, Event, Pairing, Stage
from .cards import address
from .snapshot import Line

FORFEITS = (Pairing.Outcome.FORFEIT, Pairing.Outcome.RETIRED)
PODIUM_PLACES = 3
NAMES_A_STEP = 12


class Column(NamedTuple):
    """One more column, from another package: its text for each entrant's id, and a line that explains it."""

    heading: str
    values: Mapping[int, str]
    note: str = ""
    #: Shown after a name.
    tags: Mapping[int, str] = {}


extra_columns: list[Callable[[Event], Column | None]] = []


class Person(NamedTuple):
    pk: int
    name: str
    status: str


def people(event: Event, ids: Iterable[int | None]) -> dict[int, Person]:
    found = event.entrants.filter(pk__in=set(filter(None, ids))).values_list(*Person._fields)
    return {row[0]: Person._make(row) for row in found}


def bux_of(event: Event, entrants: Collection[int], stage: Stage | None = None) -> dict[int, int]:
    ledger = event.bux_entries.filter(entrant__in=entrants)
    return bux_earned(ledger.filter(stage=stage) if stage else ledger)


class Cell(NamedTuple):
    """One match of one player, in a cross-table or a list of rounds."""

    result: str
    letter: str
    opponent: str
    href: str
    score: str
    is_forfeit: bool


def opponent_in(pairing: StoredPairing, entrant: int) -> int | None:
    return pairing.second if pairing.first == entrant else pairing.first


def cell_of(pairing: StoredPairing, entrant: int, names: Mapping[int, Person]) -> Cell:
    result, letter, score = "", "v" if pairing.status is Status.READY else "·", ""
    if pairing.status in (Status.FINISHED, Status.BYE):
        result, letter = ("won", "W") if pairing.winner == entrant else ("lost", "L")
        if pairing.scores:
            score = "{}–{}".format(*(pairing.scores if pairing.first == entrant else pairing.scores[::-1]))
    other = opponent_in(pairing, entrant) or 0
    opponent = names[other].name if other in names else "the computer" if other == STAND_IN else "bye"
    return Cell(
        result, letter, opponent, address("tourney:pairing", pairing.id), score, pairing.outcome in FORFEITS
    )


@dataclass(slots=True)
class Row:
    line: Line
    standing: Standing
    entrant: Person
    href: str
    bux: int
    extras: list[str]
    #: A heading that goes above it.
    band: str = ""
    tags: list[str] = field(default_factory=list)
    sure_of: str = ""
    #: What parted them from others with as many wins.
    tie: str = ""
    #: By round; or, in a group, by opponent.
    cells: list[list[Cell]] = field(default_factory=list)


@dataclass
class Table:
    """Each `has_…` says whether a column holds anything."""

    title: str
    rows: list[Row]
    extras: list[Column]
    page: "Page[Line] | None" = None
    #: The headings of the cells' columns.
    rounds: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @cached_property
    def has_places(self) -> bool:
        return any(row.line.place for row in self.rows)

    @cached_property
    def has_results(self) -> bool:
        return any(row.standing.wins or row.standing.losses for row in self.rows)

    @cached_property
    def has_sure_places(self) -> bool:
        return any(row.sure_of for row in self.rows)

    @cached_property
    def has_tie_breaks(self) -> bool:
        return bool(self.rounds) and any(row.standing.buchholz for row in self.rows)

    @cached_property
    def has_head_to_head(self) -> bool:
        return self.has_tie_breaks and any(row.standing.head_to_head for row in self.rows)

    @cached_property
    def has_bux(self) -> bool:
        return any(row.bux for row in self.rows)

    @property
    def has_forfeits(self) -> bool:
        return any(cell.is_forfeit for row in self.rows for cells in row.cells for cell in cells)


def rows_of(
    lines: Iterable[Line], names: Mapping[int, Person], bux: Mapping[int, int], extras: Sequence[Column]
) -> list[Row]:
    rows = []
    for line in lines:
        if person := names.get(pk := line.standing.entrant):
            values = [column.values.get(pk, "") for column in extras]
            row = Row(line, line.standing, person, address("tourney:entrant", pk), bux.get(pk, 0), values)
            row.tags = [person.status] * (person.status != Entrant.Status.ACTIVE)
            row.tags += filter(None, (column.tags.get(pk) for column in extras))
            rows.append(row)
    return rows


def mark_who_is_in(event: Event, rows: list[Row], all_lines: Sequence[Line]) -> None:
    """Two bands, and for each who is still in, the place that they are sure of."""
    still_in = sum(line.is_in for line in all_lines)
    bands = (
        {True: f"Still in: {still_in:,}", False: f"Out: {len(all_lines) - still_in:,}"} if still_in else {}
    )
    for row in rows:
        row.band = bands.pop(row.line.is_in, "")
        place = f"{ordinal(row.line.sure_of)} or better" if row.line.sure_of else ""
        stage = event.stage(row.line.stage).name if row.line.stage and event.has_stages else ""
        row.sure_of = f"{place} in {stage}" if place and stage else place or (stage and f"Playing in {stage}")


def mark_forfeits(rows: list[Row], matches: Iterable[Mapping[int | None, list[StoredPairing]]]) -> None:
    """For a table that has no cell for each match."""
    for of_stage in matches:
        for row in rows:
            lost = (
                pairing for pairing in of_stage.get(row.entrant.pk, ()) if pairing.winner != row.entrant.pk
            )
            if "forfeit" not in row.tags and any(pairing.outcome in FORFEITS for pairing in lost):
                row.tags.append("forfeit")


def _signed(number: int | None) -> str:
    return f"{number:+}".replace("-", "\N{MINUS SIGN}") if number else "0"


def explain_ties(group: list[Row]) -> None:
    sharing = Counter(row.line.place for row in group)
    for row in group:
        standing, level = row.standing, f"Level on {count_of(row.standing.wins, 'win')}"
        if standing.parted_by is TieBreak.HEAD_TO_HEAD:
            row.tie = f"{level}: placed by results between them."
        elif standing.parted_by is TieBreak.POINTS:
            row.tie = f"{level}: placed by a points difference of {_signed(standing.points_difference)}."
        elif standing.wins and sharing[row.line.place] > 1:
            row.tie = f"{level}: the place is shared."


class Step(NamedTuple):
    place: int
    entrants: list[Entrant]
    others: int

    @property
    def title(self) -> str:
        if len(self.entrants) > 1:
            return "Sharing first place" if self.place == 1 else f"Sharing {ordinal(self.place)}"
        return "Champion" if self.place == 1 else str(ordinal(self.place))


def podium_of(event: Event) -> list[Step]:
    if event.status != Event.Status.FINISHED:
        return []
    placed = event.entrants.filter(final_place__lte=PODIUM_PLACES).exclude(status=Entrant.Status.DISQUALIFIED)
    by_place: dict[int, list[Entrant]] = {}
    for entrant in placed.order_by("final_place", "pk"):
        by_place.setdefault(entrant.final_place or 0, []).append(entrant)
    return [
        Step(place, entrants[:NAMES_A_STEP], max(0, len(entrants) - NAMES_A_STEP))
        for place, entrants in by_place.items()
    ]
