"""Brings a series' events in line with it. Every step is under the series' lock, and can be taken twice."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from functools import partial
from operator import itemgetter
from typing import Any

from django.db import transaction
from django.db.models import F

from barpoint.core.errors import Refusal
from barpoint.core.timekeeping import now
from barpoint.runtime import live
from barpoint.runtime.deadlines import schedule

from ..clubs.models import Club
from ..events import log, setup
from ..events.editing import editing
from ..formats.base import MIN_ENTRANTS
from ..models import Event
from ..money.services import currency_of, store_pots, terms_of
from ..money.terms import Terms, checked
from .models import Occurrence, Series
from .recurrence import Slot, moment_of

logger = logging.getLogger(__name__)

BATCH = 20
"""Events to a transaction, so that a year of them never holds up a match."""
RETRY = timedelta(hours=1)
CHANGED_BY_HAND = ("settings", "add-stage", "change-stage", "drop-stage")


@contextmanager
def locked(series_id: int) -> Iterator[Series]:
    """Taken before any event's lock."""
    with transaction.atomic():
        yield Series.objects.select_for_update(no_key=True).get(pk=series_id)


def keep_up(series_id: int, version: int = 0) -> None:
    """The series' deadline, and the end of every change to it."""
    try:
        while _take_a_batch(series_id):
            pass
    except Refusal as refusal:
        logger.warning("Series %s cannot make its events: %s", series_id, refusal.message)
        with locked(series_id) as series:
            series.stalled = True
            schedule(series, now() + RETRY)
            series.save()


def club_saved(instance: Club, **signal: Any) -> None:
    """20:00 stays 20:00 when the club's time zone is put right."""
    Series.objects.filter(club=instance).exclude(time_zone=instance.time_zone).update(
        time_zone=instance.time_zone, version=F("version") + 1, due_at=now(), leased_until=None
    )


def _take_a_batch(series_id: int) -> bool:
    """Returns whether there is more to do."""
    with locked(series_id) as series:
        steps, due_at = _plan(series)
        for step in steps[:BATCH]:
            step()
        if len(steps) > BATCH:
            return True
        series.stalled = False
        schedule(series, due_at)
        series.save()
        return False


def _plan(series: Series) -> tuple[list[Callable[[], object]], datetime | None]:
    """What is to be done now, and when there will next be something."""
    moment, ahead, zone = now(), timedelta(days=series.days_ahead), series.club.zone
    monday = _monday_of(moment.astimezone(zone).date())
    known = list(
        series.occurrences.filter(local__gte=monday.isoformat()).select_related("event").order_by("local")
    )
    last_week = _week_of(known[-1].local) if known else date.min
    slots: dict[str, Slot] = {}
    due_at = None
    since = moment_of(datetime.combine(monday, time.min), zone) - timedelta(seconds=1)
    for slot in () if series.stopped else series.recurrence.after(since):
        if slot.moment > moment + ahead:
            due_at = due_at or slot.moment - ahead
            if _monday_of(slot.local.date()) > last_week:
                break
        slots[slot.local.isoformat()] = slot
    behind = [occurrence for occurrence in known if occurrence.version != series.version]
    _move_within(_day_of, behind, slots, known)
    _move_within(_week_of, filter(_holds_its_week, behind), slots, known)
    taken = {occurrence.local for occurrence in known}
    steps: list[Callable[[], object]] = [partial(_follow, series, o, slots.get(o.local)) for o in behind]
    steps += [
        partial(make, series, slot)
        for local, slot in slots.items()
        if local not in taken and moment < slot.moment <= moment + ahead
    ]
    return steps, due_at


def _monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def _day_of(local: str) -> date:
    return datetime.fromisoformat(local).date()


def _week_of(local: str) -> date:
    return _monday_of(_day_of(local))


def _holds_its_week(occurrence: Occurrence) -> bool:
    """A skip, or a cancellation, was for its own day."""
    return occurrence.event is not None and occurrence.event.status != Event.Status.CANCELLED


def _move_within(
    period_of: Callable[[str], date],
    occurrences: Iterable[Occurrence],
    slots: dict[str, Slot],
    known: list[Occurrence],
) -> None:
    """When 19:30 becomes 20:00, or Tuesday becomes Thursday, what had the old date takes the new one."""
    free, taken = defaultdict(list), {occurrence.local for occurrence in known}
    for local in slots:
        if local not in taken:
            free[period_of(local)].append(local)
    for occurrence in occurrences:
        if occurrence.local not in slots and (near := free[period_of(occurrence.local)]):
            occurrence.local = near.pop(0)
            occurrence.save()


def settings_at(series: Series, moment: datetime) -> dict[str, Any]:
    settings: dict[str, Any] = series.settings | {"starts_at": moment}
    if settings.get("venue", Event.Venue.ONLINE) == Event.Venue.ONLINE and not settings.get("min_entrants"):
        settings["min_entrants"] = MIN_ENTRANTS  # Or every date that nobody came to would stay open.
    return settings


def build(series: Series, moment: datetime) -> Event:
    event = setup.build_event(
        series.owner, settings_at(series, moment) | {"club": series.club}, series.later_stages
    )
    store_pots(event, series.pots)
    return event


def make(series: Series, slot: Slot) -> Event:
    event = build(series, slot.moment)
    series.occurrences.create(
        local=slot.local.isoformat(), event=event, version=series.version, pots=series.pots
    )
    return event


def _follow(series: Series, occurrence: Occurrence, slot: Slot | None) -> None:
    """`slot` is None for a date that the series no longer has. A skip is kept, in case it comes back."""
    event = Event.objects.select_for_update(no_key=True).filter(pk=occurrence.event_id or 0).first()
    if event and _is_left_to_the_series(event):
        if slot is None or slot.moment <= now():
            remove(event)
            occurrence.event = None
        else:
            _set_up_again(series, occurrence, event, slot)
    if slot is None and occurrence.event_id is None and not occurrence.skipped:
        occurrence.delete()
    else:
        occurrence.version = series.version
        occurrence.save()


def is_unentered(event: Event) -> bool:
    return event.status == Event.Status.REGISTERING and not event.entrants.exists()


def _is_left_to_the_series(event: Event) -> bool:
    is_to_come = event.starts_at is not None and event.starts_at > now()
    return is_to_come and is_unentered(event) and not event.rulings.filter(kind__in=CHANGED_BY_HAND).exists()


def _set_up_again(series: Series, occurrence: Occurrence, event: Event, slot: Slot) -> None:
    """Pots that were set by hand stay. If they do not fit the new stages, so does the rest of the event."""
    pots: list[Terms] = [terms | {"id": None} for terms in terms_of(event)]
    by_name = itemgetter("name")
    if sorted(pots, key=by_name) == sorted(occurrence.pots, key=by_name):
        pots = occurrence.pots = series.pots
    else:
        try:
            checked(pots, series.stage_names, currency_of(event))
        except Refusal:
            return
    store_pots(setup.rebuild_event(event, settings_at(series, slot.moment), series.later_stages), pots)


def remove(event: Event) -> None:
    """An event that nobody is in. A log is never deleted, so one that has any is cancelled instead."""
    if event.rulings.exists() or event.bux_entries.exists():
        with editing(event.pk) as event:
            log.record(event, None, "cancel")
            event.status, event.finished_at = Event.Status.CANCELLED, now()
    else:
        event.delete()
        live.changed("events")
