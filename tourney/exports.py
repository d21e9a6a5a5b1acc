"""An event's standings and pairings as plain rows, for the API and for files."""

import csv
import io
import zipfile
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Q, Sum
from django.utils.text import slugify

from games.models import Match
from games.services import records

from .models import Event, Pairing
from .standings import standings_of

#: Only what a list of pairings shows of their matches: a match's state is large, and its seed is secret.
UNUSED_MATCH_COLUMNS = ("match__state", "match__house", "match__seed")


def pairings_in_order(event: Event) -> list[Pairing]:
    pairings = event.pairings.all()
    if event.is_online:
        pairings = pairings.select_related("match").defer(*UNUSED_MATCH_COLUMNS)
    return sorted(pairings, key=lambda p: (p.playing_order, p.slot, p.pk))


def bux_earned(event: Event) -> dict[int, int]:
    return dict(event.bux_entries.values_list("entrant").annotate(Sum("amount")))


def standings_rows(event: Event) -> list[dict[str, Any]]:
    standings, bux = standings_of(event), bux_earned(event)
    entrants = {pk: (name, status) for pk, name, status in event.entrants.values_list("pk", "name", "status")}
    return [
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
        }
        for row in standings
        if row.entrant in entrants
    ]


def standings_csv(event: Event) -> bytes:
    columns = ["place", "name", "wins", "losses", "status", "bux"]
    if event.tie_breaks:
        columns += ["buchholz", "head_to_head"]
    return _csv(columns, ([row[column] for column in columns] for row in standings_rows(event)))


def pairings_csv(event: Event) -> bytes:
    pairings = pairings_in_order(event)
    names: dict[int | None, str] = dict(event.entrants.values_list("pk", "name"))
    columns = "round table variant points first second status winner outcome first_score second_score"
    rows = (
        [
            *(p.label, p.table, p.variant, p.points, *map(names.get, p.seats), p.status),
            *(names.get(p.winner_id), p.outcome, *(p.live_scores or (None, None))),
        ]
        for p in pairings
        if p.status != Pairing.Status.VOID
    )
    return _csv(columns.split(), rows)


def records_zip(event: Event) -> bytes:
    """Every finished match that counts and has moves to show, with the list of pairings."""
    recorded = event.pairings.standing().filter(match__status=Match.Status.FINISHED)
    recorded = recorded.filter(Q(match__rolls__gt=0) | Q(match__transcript=True))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("pairings.csv", pairings_csv(event))
        for pairing in recorded.select_related("match").order_by("pk"):
            assert pairing.match is not None
            record = records.export(pairing.match)
            archive.writestr(f"{slugify(pairing.label)}/{record.name}", record.content)
    return packed.getvalue()


def _csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only with the mark.


def _as_text(cell: object) -> object:
    """A spreadsheet would run a name such as `=1+1` as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell
