"""The pages that need no login."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from barpoint.core.accounts.services import current_user
from barpoint.core.errors import Forbidden
from barpoint.core.models import User
from barpoint.core.paging import requested_page

from ..events import privacy
from ..events.all_actions import offers
from ..events.entries import eligibility
from ..events.entries import services as entries
from ..events.results import reports
from ..models import Entrant, Event, Pairing
from ..pages.addresses import full_address, qr_code
from ..pages.cards import lone_card
from . import fragments
from .entry_view import path_of
from .listing import listing
from .playing import act

RULINGS_A_PAGE = 100


def events(request: HttpRequest) -> HttpResponse:
    status, words = request.GET.get("status", ""), request.GET.get("q", "")[:100]
    found = Event.objects.filter(name__icontains=words) if words else Event.objects.all()
    if status in Event.Status.values:
        found = found.filter(status__in=Event.UNDER_WAY if status == Event.Status.RUNNING else [status])
    filters = {"": "All", "registering": "Open", "running": "In play", "finished": "Finished"}
    context = listing(request, found) | {"status": status, "q": words, "filters": filters}
    return render(request, "public/events.html", context)


def _own_entry(request: HttpRequest, event: Event) -> Entrant | None:
    return event.entrants.filter(user=request.user).first() if isinstance(request.user, User) else None


def event(request: HttpRequest, pk: int) -> HttpResponse:
    event = get_object_or_404(Event, pk=pk)
    if request.method == "POST":
        return act(request, reports.entry_of(event, current_user(request))) or redirect(event)
    return _event_page(request, "public/event.html", event, _own_entry(request, event))


def private_page(request: HttpRequest, key: str) -> HttpResponse:
    """The event's page, for an entrant who has a link instead of an account."""
    entrant = entries.entry_for_link(key)
    if request.method != "POST":
        return _event_page(request, "public/private_page.html", entrant.event, entrant)
    if request.POST.get("do") == "claim":
        entries.claim(entrant=entrant, user=current_user(request))
        messages.success(request, "The entry is yours, with any Bux that it has earned.")
        return redirect(entrant.event)
    has_left = request.POST.get("do") == "leave"
    return act(request, entrant) or redirect(entrant.event if has_left else entrant.private_url)


def _event_page(request: HttpRequest, template: str, event: Event, entrant: Entrant | None) -> HttpResponse:
    is_director = event.is_directed_by(request.user)
    sees_the_field = privacy.sees_the_field(event, request.user)
    fragment = fragments.name_for("event", event, sees_the_field=sees_the_field or entrant is not None)
    context = {
        "event": event,
        "entrant": entrant,
        "sees_the_field": sees_the_field,
        "fragment": fragment,
        "secret": entrant.key if entrant and entrant.has_private_link and fragment != "event" else "",
        "is_director": is_director,
        "why_not_to_join": "" if entrant else _why_not_to_join(request, event),
        # Whoever has just joined must see it. Everyone else shares the rendering that is already made.
        "is_involved": is_director or (entrant is not None and event.status == Event.Status.REGISTERING),
        "directors": event.all_directors(),
        "address": full_address(request, event.get_absolute_url()),
        "qr": qr_code(request, event.get_absolute_url()),
    }
    return render(request, template, context)


def _why_not_to_join(request: HttpRequest, event: Event) -> str:
    if event.status == Event.Status.REGISTERING and isinstance(request.user, User):
        try:
            eligibility.check_may_join(event, request.user)
        except Forbidden as refusal:
            return refusal.message
    return ""


def log(request: HttpRequest, pk: int) -> HttpResponse:
    event = get_object_or_404(Event, pk=pk)
    everything = "all" in request.GET
    shown = privacy.log_shown(event, request.user)
    rulings = (shown if everything else shown.filter(routine=False)).select_related("by").order_by("-pk")
    page = requested_page(request, rulings, RULINGS_A_PAGE)
    context = {
        "event": event,
        "page": page,
        "everything": everything,
        "announcements": event.announcements.order_by("-pk")[:RULINGS_A_PAGE],
    }
    return render(request, "public/log.html", context)


def pairing(request: HttpRequest, pk: int) -> HttpResponse:
    pairing = get_object_or_404(Pairing.objects.select_related("event", "first", "second", "match"), pk=pk)
    own = _own_entry(request, pairing.event)
    context = {
        "event": pairing.event,
        "pairing": pairing,
        "card": lone_card(pairing),
        "rulings": pairing.rulings.select_related("by").order_by("-pk"),
        "reports": reports.reports_on(pairing),
        "former_players": pairing.appearances.select_related("entrant"),
        "is_player": own is not None and own.pk in pairing.seats,
        "offers": offers(pairing) if pairing.event.is_directed_by(request.user) else None,
    }
    return render(request, "public/pairing.html", context)


def entrant(request: HttpRequest, pk: int) -> HttpResponse:
    entrant = get_object_or_404(Entrant.objects.select_related("event", "user"), pk=pk)
    privacy.refuse_unless(privacy.sees_entrant(entrant, request.user))
    context = {"event": entrant.event, "entrant": entrant, "path": path_of(entrant)}
    if entrant.event.is_directed_by(request.user) and entrant.status != Entrant.Status.STAND_IN:
        qr = qr_code(request, entrant.private_url) if entrant.has_private_link else ""
        context |= {"offers": offers(entrant), "qr": qr}
    return render(request, "public/entrant.html", context)
