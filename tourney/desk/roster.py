"""The page that shows what was read from a roster, and offers other columns, before it adds anybody."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext

from barpoint.core.errors import Refusal
from games.decoding import ENCODINGS

from ..roster import (
    ENTRANT_DETAILS,
    HEADER_ROWS,
    SEPARATORS,
    Ambiguous,
    Choice,
    Columns,
    Detail,
    Entry,
    Roster,
    RosterError,
    as_csv,
    name_key,
    read_pasted,
    tidy,
)
from ..roster.columns import EVERY_CELL
from .roster_source import PostedSource
from .views import directed_event

SAMPLE_ROWS = 5
NAME_PARTS = {"name": "Name, or first name", "name_2": "Followed by", "name_3": "And then by"}


@login_required
def preview(request: HttpRequest, pk: int, refusal: str = "") -> HttpResponse:
    event = directed_event(request, pk)
    context = {
        "event": event,
        "back_url": reverse("tourney:desk", args=[pk]),
        "read_url": reverse("tourney:roster", args=[pk]),
        "add_url": reverse("tourney:event-action", args=[pk, "add-members" if event.club else "roster"]),
        "ticked": (ticked := request.POST.getlist("members")),
        "ticks": len(ticked),
        **preview_context(request, listed=event.entrants.values_list("name", flat=True)),
        "refusal": refusal,
    }
    return render(request, "desk/roster.html", context, status=Refusal.status if refusal else 200)


def preview_context(
    request: HttpRequest, *, listed: Iterable[str], details: Sequence[Detail] = ENTRANT_DETAILS
) -> dict[str, Any]:
    """For roster.html, which also needs `back_url`, `read_url` and `add_url`. `listed` names are left out."""
    source = PostedSource(request)
    context: dict[str, Any] = {"source": source, "details": details, "encodings": ENCODINGS}
    if request.method != "POST":
        return context
    try:
        choice = Choice() if source.is_new else _posted_choice(request, details)
        roster = Roster(source.read(), choice, details)
        context |= {"form": _choices_form(roster), "sample": _sample(roster)}
        entries = roster.entries()
        entries += _typed_too(source.also, entries, details)
        context |= _outcome(entries, details, set(map(name_key, listed)))
    except Ambiguous as error:
        context["doubt"] = error.doubt
    except RosterError as error:
        context["problem"] = str(error)
    return context


def _typed_too(text: str, in_file: list[Entry], details: Sequence[Detail]) -> list[Entry]:
    """They have no row in the file."""
    try:
        typed = read_pasted(text, details=details) if text.strip() else []
    except RosterError as error:
        cause = error.doubt if isinstance(error, Ambiguous) else str(error)
        problem = gettext("The names that you typed beside the file cannot be read. %(cause)s")
        raise RosterError(problem % {"cause": cause}) from None
    known = {name_key(entry.name) for entry in in_file}
    return [replace(entry, row=0) for entry in typed if name_key(entry.name) not in known]


def _posted_choice(request: HttpRequest, details: Sequence[Detail]) -> Choice:
    posted = request.POST
    separator = posted.get("separator", "") if posted.get("separator") in SEPARATORS else ""
    sheet = posted.get("sheet", "")
    if posted.get("chosen_for") != separator + sheet:  # The columns on offer were those of another table.
        return Choice(separator=separator, sheet=sheet)
    columns = {"name": [posted[part][:4] for part in NAME_PARTS if posted.get(part)]}
    if EVERY_CELL in columns["name"]:
        columns["name"] = [EVERY_CELL]
    columns |= {d.key: [posted[d.key][:4]] if posted.get(d.key) else [] for d in details}
    header = posted.get("header", "")[:5]
    return Choice(columns, int(header) if header.isdecimal() else None, separator, sheet)


def _choices_form(roster: Roster) -> forms.Form:
    form = forms.Form(label_suffix="")

    def offer(key: str, label: str, choices: list[tuple[str, str]], chosen: object) -> None:
        form.fields[key] = forms.ChoiceField(label=label, choices=choices, initial=chosen, required=False)

    columns = [(str(i + 1), f"Column {i + 1}: {roster.grid.label(i)}") for i in roster.grid.filled]
    chosen = _chosen_columns(roster)
    names = dict(zip(NAME_PARTS, chosen.get("name", ()), strict=False))
    for part, label in NAME_PARTS.items():
        if part == "name":
            offer(part, label, [("", "Choose…"), *columns, (EVERY_CELL, "Every cell")], names.get(part))
        elif len(columns) >= int(part[-1]):
            offer(part, label, [("", "Nothing"), *columns], names.get(part))
    for detail in roster.details if len(columns) > 1 else ():
        offer(detail.key, detail.label, [("", "Not given"), *columns], [*chosen.get(detail.key, ()), ""][0])
    top = enumerate(roster.table[:HEADER_ROWS], start=1)
    rows = [(str(n), f"Row {n}: {tidy(next(filter(None, row)))[:40]}") for n, row in top if row]
    offer("header", gettext("Headings, or title"), [("0", "No headings"), *rows], roster.header)
    if roster.separator:
        separators = [(key, "One name a line" if key == "none" else key.title()) for key in SEPARATORS]
        offer("separator", "Between columns", separators, roster.separator)
    else:
        offer("sheet", "Sheet", [(title, tidy(title)) for title in roster.sheets], roster.sheet)
    form.fields["chosen_for"] = forms.CharField(
        widget=forms.HiddenInput, initial=roster.separator + roster.sheet, required=False
    )
    return form


def _chosen_columns(roster: Roster) -> dict[str, Sequence[str]]:
    try:
        columns: Columns = roster.columns()
    except RosterError:
        headed = {d.key: [str(i + 1) for i in roster.grid.headed(d.headings)] for d in roster.details}
        return {**headed, **roster.choice.columns}
    name = [str(index + 1) for index in columns.name] or [EVERY_CELL]
    return {"name": name, **{key: [str(index + 1)] for key, index in columns.details.items()}}


def _sample(roster: Roster) -> dict[str, Any]:
    """The top of the table as it stands in the file, and the rows that are neither people nor headings."""
    filled = roster.grid.filled
    numbers = [number for number, row in enumerate(roster.table, start=1) if row]
    headings = roster.header if roster.grid.headings else 0
    skipped = [number for number in numbers if number not in roster.rows and number != headings]

    def cells(number: int) -> list[str]:
        row = roster.table[number - 1]
        return [tidy(row[index])[:60] if index < len(row) else "" for index in filled]

    shown = [number for number in numbers if number >= roster.header][:SAMPLE_ROWS]
    return {
        "columns": [index + 1 for index in filled],
        "hidden": len(roster.hidden),
        "rows": [(number, cells(number)) for number in shown],
        "skipped": [(n, tidy(" ".join(roster.table[n - 1]))[:60]) for n in skipped[: HEADER_ROWS + 1]],
    }


def _outcome(entries: list[Entry], details: Sequence[Detail], listed: set[str]) -> dict[str, Any]:
    new = [entry for entry in entries if name_key(entry.name) not in listed]
    read = [detail for detail in details if any(detail.key in entry.details for entry in entries)]
    return {
        "details": read,
        "people": [(entry, [entry.details.get(detail.key, "") for detail in read]) for entry in new],
        "already_listed": [entry.name for entry in entries if name_key(entry.name) in listed],
        "csv": as_csv(new, details),
    }
