"""An event's standings and pairings as plain rows, for the API and for files."""

import csv
import io
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db.models import Q, QuerySet, Sum
from django.utils.text import slugify

from games.models import Match
from games.services import records

from ..formats import Standing
from ..formats.champions import champions_of
from ..models import BuxEntry, Entrant, Event, Pairing, Stage
from .loading import as_it_stands
from .standings import standings_of

#: Only what a list of pairings shows of their matches: a match's state is large, and its seed is secret.
UNUSED_MATCH_COLUMNS = ("match__state", "match__house", "match__sealed_seed")


def pairings_in_order(event: Event) -> list[Pairing]:
    pairings = event.pairings.all()
    if event.is_online:
        pairings = pairings.select_related("match").defer(*UNUSED_MATCH_COLUMNS)
    return sorted(pairings, key=lambda p: (p.playing_order, p.slot, p.pk))


def entrants_in_order(event: Event) -> list[Entrant]:
    ranks = dict(event.first_stage.entries.values_list("entrant", "seed"))
    entrants = list(event.entrants.select_related("user", "member").order_by("pk"))
    for entrant in entrants:
        entrant.rank = ranks.get(entrant.pk)
    return entrants


def bux_earned(ledger: QuerySet[BuxEntry]) -> dict[int, int]:
    """By entry, for whoever holds it now: what an earlier holder won is on their own page."""
    # Compared here: given the users to match, SQLite reads all that they have ever won.
    sums = ledger.values_list("entrant", "user", "entrant__user").annotate(Sum("amount"))
    return {entrant: amount for entrant, payee, holder, amount in sums if payee == holder}


def standings_rows(event: Event) -> list[dict[str, Any]]:
    return [row for _, row in _rows(event, standings_of(event), event.bux_entries.all())]


def stage_standings_rows(stage: Stage) -> list[dict[str, Any]]:
    standings = as_it_stands(stage.event)[stage.pk].plan.standings
    return [
        row | {"group": s.group, "points_difference": s.points_difference, "parted_by": s.parted_by or None}
        for s, row in _rows(stage.event, standings, stage.bux_entries.all())
    ]


def _rows(
    event: Event, standings: list[Standing], ledger: QuerySet[BuxEntry]
) -> Iterator[tuple[Standing, dict[str, Any]]]:
    bux = bux_earned(ledger)
    entrants = {pk: (name, status) for pk, name, status in event.entrants.values_list("pk", "name", "status")}
    for row in standings:
        if row.entrant in entrants:
            yield (
                row,
                {
                    "entrant": row.entrant,
                    "name": entrants[row.entrant][0],
                    "place": row.place,
                    "wins": row.wins,
                    "losses": row.losses,
                    "status": entrants[row.entrant][1],
                    "bux": bux.get(row.entrant, 0),
                    "buchholz": row.buchholz,
                    "head_to_head": row.head_to_head,
                },
            )


def standings_csv(event: Event) -> bytes:
    columns = ["place", "name", "wins", "losses", "status", "bux"]
    if event.first_stage.tie_breaks:
        columns += ["buchholz", "head_to_head"]
    rows = standings_rows(event)
    if event.has_stages:
        columns.append("champion_of")
        titles = _titles(event)
        rows = [row | {"champion_of": ", ".join(titles[row["entrant"]])} for row in rows]
    return as_csv(columns, ([row[column] for column in columns] for row in rows))


def _titles(event: Event) -> defaultdict[int, list[str]]:
    """The names of the stages that each entrant has won."""
    titles, reconciled = defaultdict(list), as_it_stands(event)
    for stage in event.stage_list:
        if stage.status == Stage.Status.FINISHED and event.status != Event.Status.CANCELLED:
            for entrant in champions_of(reconciled[stage.pk], reconciled):
                titles[entrant].append(stage.name)
    return titles


def pairings_csv(event: Event) -> bytes:
    pairings = pairings_in_order(event)
    names: dict[int | None, str] = dict(event.entrants.values_list("pk", "name"))
    columns = "round table variant points first second status winner outcome first_score second_score"
    in_stages = event.has_stages or event.first_stage.groups > 1
    rows = (
        [
            *(p.label, p.table, p.variant, p.points, *map(names.get, p.seats), p.status),
            *(names.get(p.winner_id), p.outcome, *(p.live_scores or (None, None))),
            *((p.own_stage.name, p.group) if in_stages else ()),
        ]
        for p in pairings
        if p.status != Pairing.Status.VOID
    )
    return as_csv(columns.split() + ["stage", "group"] * in_stages, rows)


def records_zip(event: Event) -> bytes:
    """Every finished match that counts and has moves to show, with the list of pairings."""
    recorded = event.pairings.not_void().filter(match__status=Match.Status.FINISHED)
    recorded = recorded.filter(Q(match__rolls__gt=0) | Q(match__transcript=True))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("pairings.csv", pairings_csv(event))
        for pairing in recorded.select_related("match").order_by("pk"):
            assert pairing.match is not None
            record = records.export(pairing.match)
            archive.writestr(f"{slugify(pairing.title)}/{record.name}", record.content)
    return packed.getvalue()


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerows([_as_text(cell) for cell in row] for row in (columns, *rows))
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only with the mark.


def _as_text(cell: object) -> object:
    """A spreadsheet would run a name such as `=1+1` as a formula, and some take a full-width `＝` for `=`."""
    if not isinstance(cell, str):
        return cell
    is_formula = unicodedata.normalize("NFKC", cell.lstrip()[:1]).startswith(("=", "+", "-", "−", "@"))
    return f"'{cell}" if is_formula else cell
