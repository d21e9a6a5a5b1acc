"""Notices for many of an event's entrants. The event stores one row, and copies are made off its lock."""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from barpoint.core.timekeeping import now

from ..events.batches import ROWS_A_BATCH
from ..models import Entrant, Event
from .event_kinds import CHECK_IN, EXPECTED, SAME_START, STARTS_SOON, naming
from .kinds import Kind
from .models import EventNotice, Notice
from .people import columns_of
from .store import store

SOON: dict[str, timedelta] = {
    Event.Venue.ONLINE: timedelta(minutes=15),
    Event.Venue.IN_PERSON: timedelta(hours=1),
}
REMINDER = "reminder"


def tell(event: Event, kind: Kind, data: dict[str, Any], *, about: str) -> None:
    """The whole field, but for the `author_id` in `data`."""
    row = EventNotice(event=event, kind=kind.key, data=data, about=about)
    row.due(now())
    row.save()


def _reminder_times(event: Event) -> dict[str, datetime | None]:
    if event.status != Event.Status.REGISTERING or event.starts_at is None or event.starts_at <= now():
        return {}
    return {CHECK_IN.key: event.check_in_opens_at, STARTS_SOON.key: event.starts_at - SOON[event.venue]}


def plan_reminders(event: Event) -> None:
    """One that has been given is given again only if the start has moved."""
    planned = {row.kind: row for row in EventNotice.objects.filter(event=event, about=REMINDER)}
    for kind, moment in _reminder_times(event).items():
        row = planned.get(kind) or EventNotice(event=event, kind=kind, about=REMINDER)
        if moment is None or event.starts_at is None or row.due_at == moment:
            continue
        if "at" in row.data and abs(datetime.fromisoformat(row.data["at"]) - event.starts_at) <= SAME_START:
            continue
        # A start that is moved to within the reminder's time is told as a move.
        is_told = row.pk is not None and kind == STARTS_SOON.key and moment <= now()
        row.data, row.copied_up_to = {"at": event.starts_at.isoformat()} if is_told else {}, 0
        row.due(None if is_told else moment)
        row.save()


@transaction.atomic
def run_deadline(row_id: int, version: int) -> None:
    row = EventNotice.objects.select_for_update().filter(pk=row_id, due_at__lte=now()).first()
    if row:
        _copy_to_next_batch(row)


def _copy_to_next_batch(row: EventNotice) -> None:
    event = row.event
    if row.about == REMINDER:
        moment = _reminder_times(event).get(row.kind)
        if moment is None or event.starts_at is None or moment > now():
            row.due(moment)
            row.save()
            return
        row.data = {"at": event.starts_at.isoformat()}
    entrants = list(_audience(row).filter(pk__gt=row.copied_up_to).order_by("pk")[:ROWS_A_BATCH])
    data, link = row.data | naming(event), event.get_absolute_url()
    store([Notice(**columns_of(entrant), kind=row.kind, data=data, link=link) for entrant in entrants])
    row.copied_up_to = entrants[-1].pk if entrants else row.copied_up_to
    row.due(now() if len(entrants) == ROWS_A_BATCH else None)
    row.save()


def _audience(row: EventNotice) -> QuerySet[Entrant]:
    entrants = row.event.entrants.filter(status__in=EXPECTED, bot="").only("user", "event")
    if row.kind == CHECK_IN.key:
        return entrants.filter(checked_in=False)
    if row.about == REMINDER:
        return entrants
    # Anybody can enter any account in an event, which must not let them write to it.
    willing = entrants.filter(accepted=True)
    return willing.exclude(user=author) if (author := row.data.get("author_id")) else willing
