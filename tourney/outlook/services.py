"""Keeps forecasts up to date, but only for events that somebody is looking at.

No change to an event comes here, so a result costs no more. A live page that finds its forecast out of date
sets a deadline on the least urgent queue. The API waits for one to be made.
"""

import threading
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction

from barpoint.core.models import Queue
from barpoint.core.timekeeping import now
from barpoint.runtime import live
from barpoint.runtime.deadlines import schedule

from ..events.broadcasts import show_change, show_entries
from ..events.editing import refusing
from ..formats import FormatError
from ..models import Event
from .core.simulation import forecast
from .core.values import Forecast
from .models import Outlook, as_json
from .situations import situation_of, stamp_of
from .worker import FORECASTS

#: With no change, time still passes at the tables, and ratings move in other events.
KEPT_IN_PLAY, KEPT_OTHERWISE = timedelta(minutes=3), timedelta(hours=1)
#: A player's own page is told at once if their next match moves by this much. It soon finds out the rest.
NOTABLE_MINUTES = 5
#: A forecast that is wanted this soon after it could be had shows that results are pouring in.
SOON, LONGEST_REST = timedelta(seconds=5), timedelta(minutes=1)

_one_at_a_time = threading.Lock()


def is_current(outlook: Outlook, event: Event, stamp: str) -> bool:
    kept = KEPT_IN_PLAY if event.is_under_way else KEPT_OTHERWISE
    return outlook.made_at is not None and outlook.stamp == stamp and now() - outlook.made_at < kept


def latest(event: Event) -> Outlook:
    return Outlook.objects.filter(event=event).first() or Outlook(event=event)


def is_watched(event: Event) -> bool:
    return any(live.is_watched(fragment, event.pk) for fragment in ("event", "desk", "projector"))


@transaction.atomic
def ask_for(event: Event) -> None:
    outlook, _ = Outlook.objects.select_for_update().get_or_create(event=event)
    if outlook.due_at is None:
        schedule(outlook, max(now(), outlook.rested_at or now()), queue=Queue.REVIEWS)
        outlook.save(update_fields=Outlook.SCHEDULE_FIELDS)


def run_deadline(event_id: int, version: int) -> None:
    if Outlook.objects.filter(pk=event_id, due_at__isnull=False).exists():
        _bring_up_to_date(event_id)


def current(event: Event) -> Outlook:
    """Of the event as it stands, with a forecast. It waits for that if it must."""
    outlook = latest(event)
    if not is_current(outlook, event, stamp_of(event)):
        outlook = _bring_up_to_date(event.pk)
    if outlook.forecast is None:
        with refusing():
            situation_of(event)
    return outlook


def _bring_up_to_date(event_id: int) -> Outlook:
    with _one_at_a_time:
        event = Event.objects.get(pk=event_id)
        # The stamp is read first, so that a change made meanwhile leaves the forecast out of date.
        before, stamp, moment = latest(event), stamp_of(event), now()
        if is_current(before, event, stamp):
            Outlook.objects.filter(pk=event_id, due_at__isnull=False).update(due_at=None, leased_until=None)
            return before
        outlook = Outlook(event=event, stamp=stamp, made_at=moment, rest=_rest_after(before, moment))
        with suppress(FormatError):
            situation = situation_of(event)
            outlook.result = as_json(FORECASTS.run(forecast, situation))
            outlook.learned_from = situation.pace.matches
        with transaction.atomic():
            Outlook.objects.select_for_update().get_or_create(event=event)
            outlook.save()
            show_change(event_id)
            show_entries(_with_news(before.forecast, outlook.forecast) if event.is_under_way else ())
        return outlook


def _rest_after(before: Outlook, moment: datetime) -> timedelta:
    """It doubles while changes keep coming, so that a busy event does not keep a core forecasting."""
    if before.rested_at is None or moment > before.rested_at + SOON:
        return timedelta(0)
    return min(2 * before.rest or SOON, LONGEST_REST)


def _with_news(before: Forecast | None, after: Forecast | None) -> list[int]:
    if after is None:
        return []
    was = before.next_match if before else {}
    moved = {
        e
        for e, minutes in after.next_match.items()
        if e not in was or abs(minutes - was[e]) > NOTABLE_MINUTES
    }
    return sorted(moved | after.verdicts.keys() - (before.verdicts.keys() if before else set()))
