"""An event on paper, on the wall, and page by page where it is too large for one."""

from dataclasses import replace

from django.core.paginator import Page
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from barpoint.core.admission import export

from ..events import privacy
from ..models import Entrant, Event, Pairing
from ..pages.addresses import full_address, qr_code
from ..pages.cards import lone_card, pairings_to_show
from ..pages.match_numbers import numbered
from ..pages.overview import Overview
from ..pages.window import MATCHES, PAPER, SCREEN
from . import fragments

LISTS = {
    "draw": "The draw",
    "standings": "Standings",
    "round": "Pairings",
    "tables": "Tables",
    "entries": "Entries",
}


def _field(request: HttpRequest, pk: int) -> Event:
    return privacy.field_of(get_object_or_404(Event, pk=pk), request.user)


def projector(request: HttpRequest, pk: int) -> HttpResponse:
    event = get_object_or_404(Event, pk=pk)
    path = event.get_absolute_url()
    context = {"event": event, "address": full_address(request, path), "qr": qr_code(request, path)}
    shown = fragments.name_for("projector", event, sees_the_field=privacy.sees_the_field(event, request.user))
    return render(request, "public/projector.html", context | {"fragment": shown})


@export
def printable(request: HttpRequest, pk: int) -> HttpResponse:
    event = _field(request, pk)
    overview = Overview(event, PAPER)
    sheets = ["bracket"] * overview.has_trees + ["pairings", "standings"] if event.started_at else ["entries"]
    sheet = request.GET["sheet"] if request.GET.get("sheet") in sheets else sheets[0]
    seating = overview.seating(for_director=event.is_directed_by(request.user)) if sheet == "pairings" else []
    context = {
        "event": event,
        "overview": overview,
        "sheets": sheets,
        "sheet": sheet,
        "seating": seating,
        "has_tables": any(card.pairing and card.pairing.table for _, _, card in seating),
        "qr": qr_code(request, event.get_absolute_url()),
    }
    return render(request, "public/print.html", context)


def browse(request: HttpRequest, pk: int) -> HttpResponse:
    """One page of one list: of a stage, or without one of the whole event."""
    event, name = _field(request, pk), request.GET.get("list", "entries")
    privacy.refuse_unless(name != "entries" or privacy.sees_every_entry(event, request.user))
    overview = Overview(event, replace(SCREEN, page=request.GET.get("page", "1")))
    views = {str(view.stage.pk): view for view in overview.stages}
    stage = request.GET.get("stage", "")
    if name not in LISTS or (stage and stage not in views):
        raise Http404("This event has no such list.")
    view = views.get(stage, None if name == "standings" else overview.stages[0])
    context = {"event": event, "overview": overview, "view": view, "list": name, "title": LISTS[name]}
    return render(request, "public/browse.html", context | {"is_browsing": True})


def find(request: HttpRequest, pk: int) -> HttpResponse:
    """Players by name, and matches by their number or their table's."""
    event, words = _field(request, pk), request.GET.get("q", "")[:100].strip()
    shown = privacy.entrants_shown(event, request.user)
    entrants = shown.filter(name__icontains=words).exclude(status=Entrant.Status.STAND_IN)
    page: Page[Entrant] = replace(SCREEN, page=request.GET.get("page")).of(entrants.order_by("name"), MATCHES)
    ids = [entrant.pk for entrant in page]
    wanted = Q(first__in=ids) | Q(second__in=ids)
    if words.isascii() and words.isdecimal():
        wanted |= Q(table=int(words))
    wanted &= Q(status=Pairing.Status.READY)
    if match := numbered(event, words):
        stage, (side, number, slot) = match
        wanted |= Q(stage=stage, bracket=side, round=number, slot=slot)
    cards = [
        lone_card(pairing) for pairing in pairings_to_show(event).not_void().filter(wanted).order_by("pk")
    ]
    return render(request, "public/find.html", {"event": event, "q": words, "page": page, "cards": cards})
