"""Banners on every page: check-in for an entrant, and calls and disputes for a director."""

from typing import Any

from django.db.models import Count, Exists, Max, OuterRef
from django.db.models.signals import post_delete, post_save
from django.template.loader import render_to_string

from barpoint.core import banners

from ..models import DirectorCall, Entrant, Event

EXPECTED = (Entrant.Status.ACTIVE, Entrant.Status.WAITING)


def connect() -> None:
    banners.register(check_in)
    banners.register(director_calls)
    for signal in (post_save, post_delete):
        signal.connect(_entrant_changed, Entrant)
    post_save.connect(_call_saved, DirectorCall)


def check_in(user_id: int) -> str:
    """Check-in opens and closes by the clock, so this relies on the fragment's regular rendering."""
    due = Entrant.objects.filter(
        user_id=user_id, checked_in=False, status__in=EXPECTED, event__status=Event.Status.REGISTERING
    )
    events = [entrant.event for entrant in due.select_related("event").order_by("event__starts_at")]
    context = {"events": [event for event in events if event.check_in_is_open]}
    return render_to_string("public/banners/check_in.html", context)


def director_calls(user_id: int) -> str:
    """A dispute is a call too."""
    directed = Event.objects.filter(Event.directed_by(user_id), pk=OuterRef("event"))
    unanswered = DirectorCall.objects.filter(
        Exists(directed.exclude(status=Event.Status.CANCELLED)), answered_at=None
    )
    rows = unanswered.values("event_id", "event__name").annotate(count=Count("pk"), latest=Max("pk"))
    return render_to_string("public/banners/director_calls.html", {"events": rows.order_by("event_id")})


def _entrant_changed(instance: Entrant, **signal: Any) -> None:
    if instance.user_id:
        banners.changed(instance.user_id)


def _call_saved(instance: DirectorCall, **signal: Any) -> None:
    for user_id in instance.event.all_directors().values_list("pk", flat=True):
        banners.changed(user_id)
