"""The events that one account plays in or directs, each with its next match."""

from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from ..models import Announcement, Entrant, Event, Pairing
from ..models.pairings import is_proposal

MOST = 12


class OwnEvent(NamedTuple):
    event: Event
    directs: bool
    must_check_in: bool
    next_match: Pairing | None
    opponent: Entrant | None


def current_events(user_id: int) -> QuerySet[Any]:
    entered = Entrant.objects.filter(user=user_id, event=OuterRef("pk"))
    current = Event.objects.filter(status__in=(Event.Status.REGISTERING, *Event.UNDER_WAY))
    return current.filter(Q(Exists(entered)) | Event.directed_by(user_id))


def own_events(user_id: int) -> list[OwnEvent]:
    latest = Announcement.objects.filter(event=OuterRef("pk"), kind="").order_by("-pk").values("text")[:1]
    # Ordered by id alone, SQLite would walk through every event that there has been.
    newest = current_events(user_id).order_by("-created_at", "-pk")
    events = list(newest.annotate(latest_word=Subquery(latest))[:MOST])
    directed = set(current_events(user_id).filter(Event.directed_by(user_id)).values_list("pk", flat=True))
    entries = {entry.event_id: entry for entry in Entrant.objects.filter(user=user_id, event__in=events)}
    is_due = ~is_proposal() & Q(status__in=(Pairing.Status.READY, Pairing.Status.WAITING))
    is_theirs = Q(first__in=entries.values()) | Q(second__in=entries.values())
    due = Pairing.objects.filter(is_due, is_theirs).select_related("event", "first", "second")
    # The one that is on comes last, and before it the earliest to come.
    due = due.prefetch_related("event__stages").order_by("-status", "-stage", "-round")
    matches = {pairing.event_id: pairing for pairing in due}
    rows = []
    for event in events:
        entry, pairing = entries.get(event.pk), matches.get(event.pk)
        must_check_in = entry is not None and event.check_in_is_open and not entry.checked_in
        opponent = pairing.opponent_of(entry) if pairing and entry else None
        rows.append(OwnEvent(event, event.pk in directed, must_check_in, pairing, opponent))
    return rows
