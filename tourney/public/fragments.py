"""The live parts of pages. Each is rendered once for all its viewers, so none knows who is looking."""

from collections.abc import Callable
from functools import partial

from django.db.models import Count, Prefetch, Q, QuerySet
from django.template.loader import render_to_string

from barpoint.core.models import User

from ..events import privacy
from ..models import Entrant, Event
from ..pages.overview import Overview
from ..pages.window import WALL
from . import own_events as own
from .entry_view import EntryView

SHOWN_RULINGS = 20
SHOWN_ANNOUNCEMENTS = 3


def for_listing(events: QuerySet[Event]) -> QuerySet[Event]:
    winners = Entrant.objects.filter(final_place=1).order_by("pk")
    in_field = Count("entrants", filter=Q(entrants__status__in=Entrant.IN_STANDINGS), distinct=True)
    return events.annotate(size=in_field).prefetch_related(
        "stages", Prefetch("entrants", winners, to_attr="winners")
    )


def render_event(
    template: str, kind: Callable[[Event], Overview], event_id: int, *, for_insiders: bool = False
) -> str:
    event = Event.objects.get(pk=event_id)
    log = event.rulings.all() if for_insiders else privacy.public_log(event)
    context = {
        "event": event,
        "overview": kind(event),
        "announcements": event.announcements.order_by("-pk")[:SHOWN_ANNOUNCEMENTS],
        "rulings": log.filter(routine=False).select_related("by").order_by("-pk")[:SHOWN_RULINGS],
    }
    if privacy.withholds_entries(event) and not for_insiders:
        return render_to_string("public/live/withheld.html", context | {"in_full": kind is Overview})
    return render_to_string(template, context)


event = partial(render_event, "public/live/event.html", Overview)
projector = partial(render_event, "public/live/projector.html", partial(Overview, window=WALL))


def name_for(name: str, event: Event, *, sees_the_field: bool) -> str:
    """While a closed event withholds its entries, its insiders share a rendering of their own."""
    return f"insiders-{name}" if sees_the_field and privacy.withholds_entries(event) else name


def is_insider(user: User | None, event_id: int) -> bool:
    found = Event.objects.filter(pk=event_id).first()
    return found is not None and privacy.is_event_insider(found, user)


def is_insiders_key(key: str, event_id: int) -> bool:
    return Entrant.objects.filter(event=event_id, key=key, user=None).exists()


def own_events(user_id: int) -> str:
    return render_to_string("public/live/own_events.html", {"events": own.own_events(user_id)})


def entry(entrant_id: int) -> str:
    """Where one player stands and what they can do. Its forms post to the page that shows it."""
    entrant = Entrant.objects.select_related("event").get(pk=entrant_id)
    context = {"event": entrant.event, "entrant": entrant, "entry": EntryView(entrant)}
    return render_to_string("public/live/entry.html", context)
