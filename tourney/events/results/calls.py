"""Answering the players who have called the director. Callers hold the event's lock."""

from typing import Any

from django.db.models import Q, QuerySet

from ...models import DirectorCall, Event, Pairing, Ruling
from .. import log
from ..broadcasts import show_entries
from ..rooms import tables
from .outcomes import close_calls


def answer(event: Event, calls: QuerySet[DirectorCall]) -> bool:
    """False if none of them was waiting. A table goes on once no call that stopped it is left."""
    waiting = list(calls.filter(answered_at=None))
    if not waiting:
        return False
    close_calls(event, calls)
    show_entries(call.entrant_id for call in waiting)
    for pairing in Pairing.objects.filter(pk__in=[call.pairing_id for call in waiting if call.paused_match]):
        if not pairing.calls.filter(answered_at=None, paused_match=True).exists():
            tables.end_call_pause(pairing)
    return True


def entry_logged(instance: Ruling, created: bool, raw: bool, **signal: Any) -> None:
    """A director who rules on a match, or on one of its players, has been to its table."""
    entry = instance
    if not created or raw or entry.by is None:
        return
    if entry.pairing_id and (entry.kind == "played" or not entry.routine):
        about = Q(pairing=entry.pairing_id)
    elif entry.entrant_id and entry.reason:
        seated = Q(pairing__first=entry.entrant_id) | Q(pairing__second=entry.entrant_id)
        about = Q(entrant=entry.entrant_id) | (seated & Q(pairing__status=Pairing.Status.READY))
    else:
        return
    calls = entry.event.calls.filter(about, answered_at=None)
    if entry.kind not in log.REPLAYS:  # A dispute waits for a result, or for its reports to be cleared.
        calls = calls.exclude(is_dispute=True)
    if calls.exists() and entry.event.is_directed_by(entry.by):
        answer(entry.event, calls)
