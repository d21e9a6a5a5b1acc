"""The live parts of pages. Each is rendered once for all its viewers, so none knows who is looking."""

from functools import partial

from django.db.models import Count, Prefetch, Q, QuerySet
from django.template.loader import render_to_string

from barpoint.core.models import User

from ..models import Entrant, Event, Pairing
from . import own_events as own
from .cards import Card, card_of
from .desk import Desk
from .overview import Overview

LISTED = 12
SHOWN_RULINGS = 20
SHOWN_ANNOUNCEMENTS = 3


def for_listing(events: QuerySet[Event]) -> QuerySet[Event]:
    winners = Entrant.objects.filter(final_place=1).order_by("pk")
    in_field = Count("entrants", filter=Q(entrants__status__in=Entrant.IN_STANDINGS), distinct=True)
    return events.annotate(size=in_field).prefetch_related(Prefetch("entrants", winners, to_attr="winners"))


def events(key: int) -> str:
    newest = for_listing(Event.objects.order_by("-pk"))
    context = {
        "joinable": newest.filter(status=Event.Status.REGISTERING)[:LISTED],
        "running": newest.filter(status__in=Event.UNDER_WAY)[:LISTED],
        "finished": newest.filter(status=Event.Status.FINISHED).order_by("-finished_at")[:3],
    }
    return render_to_string("tourney/live/events.html", context)


def _render_event(name: str, kind: type[Overview], event_id: int) -> str:
    event = Event.objects.get(pk=event_id)
    context = {
        "event": event,
        "overview": kind(event),
        "announcements": event.announcements.order_by("-pk")[:SHOWN_ANNOUNCEMENTS],
        "rulings": event.rulings.select_related("by").order_by("-pk")[:SHOWN_RULINGS],
    }
    return render_to_string(f"tourney/live/{name}.html", context)


event = partial(_render_event, "event", Overview)
projector = partial(_render_event, "projector", Overview)
desk = partial(_render_event, "desk", Desk)


def own_events(user_id: int) -> str:
    return render_to_string("tourney/live/own_events.html", {"events": own.own_events(user_id)})


def is_own(user: User | None, user_id: int) -> bool:
    return user is not None and user.pk == user_id


def may_see_desk(user: User | None, event_id: int) -> bool:
    found = Event.objects.filter(pk=event_id).first()
    return found is not None and found.is_directed_by(user)


def path_of(entrant: Entrant) -> list[Card]:
    """An entrant's pairings in playing order."""
    released = entrant.event.pairings.standing().exclude(bracket="", status=Pairing.Status.WAITING)
    pairings = list(released.of(entrant).select_related("first", "second", "match"))
    players = {player.pk: player for pairing in pairings for player in pairing.entrants}
    pairings.sort(key=lambda pairing: (pairing.playing_order, -pairing.slot))
    return [card_of(pairing, players) for pairing in pairings]


def entry(entrant_id: int) -> str:
    """Where one player stands and what they can do. Its forms post to the page that shows it."""
    entrant = Entrant.objects.select_related("event").get(pk=entrant_id)
    path = path_of(entrant)
    current = next((card for card in path if card.pairing.status == Pairing.Status.READY), None)
    upcoming = next((card for card in path if card.pairing.status == Pairing.Status.WAITING), None)
    context = {
        "event": entrant.event,
        "entrant": entrant,
        "current": current,
        "opponent": current.pairing.opponent_of(entrant) if current else None,
        "reported_scores": sorted(current.pairing.scores or (), reverse=True) if current else None,
        "upcoming": upcoming,
        "is_out": entrant.event.is_knockout and entrant.event.released_rounds and not (current or upcoming),
        "last": next((card for card in reversed(path) if card.state in ("finished", "bye")), None),
        "is_calling": entrant.calls.filter(answered_at=None).exists(),
    }
    return render_to_string("tourney/live/entry.html", context)
