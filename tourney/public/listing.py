"""A page of events, in the order of `agenda`."""

from itertools import groupby
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from barpoint.core.paging import requested_page

from ..events.agenda import Agenda
from ..models import Event
from .fragments import for_listing

EVENTS_A_PAGE = 30
HEADINGS = {"in_play": "In play", "coming": "Coming up", "undated": "Open for entries", "over": "Over"}


def listing(request: HttpRequest, events: QuerySet[Event]) -> dict[str, Any]:
    """The context of `parts/agenda.html`."""
    agenda: Any = Agenda(events)
    page = requested_page(request, agenda, EVENTS_A_PAGE)
    shown = for_listing(Event.objects.all()).in_bulk([pk for _, pk in page])
    parts = [
        (HEADINGS[part], part == "coming", [shown[pk] for _, pk in rows if pk in shown])
        for part, rows in groupby(page, lambda row: row[0])
    ]
    return {"page": page, "parts": parts}
