"""What a club's staff do to a series."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import islice, takewhile
from typing import Any

from django.db import transaction

from barpoint.core.errors import Conflict, Refusal
from barpoint.core.limits import Rate
from barpoint.core.models import User
from barpoint.core.timekeeping import now
from barpoint.runtime.deadlines import LEASE, schedule

from ..clubs.access import check_staff
from ..clubs.models import Club
from ..events import adjudication, setup
from ..events.editing import OPEN
from ..events.stages.stage_settings import clean_fields
from ..models import Event
from ..money.terms import checked
from . import occurrences
from .models import MAX_DAYS_AHEAD, Series
from .recurrence import RuleError, Slot

MAX_SERIES = 100
MAX_EVENTS_AHEAD = 1500
SERIES_CHANGES = Rate("changes to series", 120, 600)


def create_series(
    *, club: Club, by: User, event: Mapping[str, Any], first: datetime, rule: str, **more: Any
) -> Series:
    """`event` is as `create_event` takes it, and `first` is on the club's wall clock. Its events are made."""
    check_staff(club, by)
    SERIES_CHANGES.spend(by.pk)
    if club.series.filter(stopped=False).count() >= MAX_SERIES:
        raise Conflict(f"A club can have {MAX_SERIES} series running.")
    series = Series(club=club, owner=by, settings={}, time_zone=club.time_zone)
    with transaction.atomic():
        _save(series, event=event, first=first, rule=rule, **more)
    return _kept_up(series)


def change_series(*, series: Series, by: User, **changes: Any) -> Series:
    """`event` holds the settings that change. The stages stay, unless it has a `preset` or `stages_like`."""
    with _changing(series, by) as series:
        _save(series, **changes)
    return _kept_up(series)


@contextmanager
def _changing(series: Series, by: User) -> Iterator[Series]:
    check_staff(series.club, by)
    SERIES_CHANGES.spend(by.pk)
    with occurrences.locked(series.pk) as series:
        yield series


def _kept_up(series: Series) -> Series:
    occurrences.keep_up(series.pk)
    series.refresh_from_db()
    return series


def _save(
    series: Series,
    *,
    event: Mapping[str, Any] | None = None,
    first: datetime | None = None,
    rule: str | None = None,
    days_ahead: int | None = None,
    pots: Sequence[Mapping[str, Any]] | None = None,
    stopped: bool | None = None,
) -> None:
    dates_before = series.rule, series.first_local
    if event is not None:
        _take_event(series, **event)
    if first is not None:
        series.first_local = first.replace(microsecond=0).isoformat()
    for name, value in {"rule": rule, "days_ahead": days_ahead, "stopped": stopped}.items():
        if value is not None:
            setattr(series, name, value)
    given = checked(series.pots if pots is None else pots, series.stage_names, series.club.currency)
    series.pots = [terms | {"id": None} for terms in given]
    _check_dates(series, are_new=dates_before != (series.rule, series.first_local))
    clean_fields(series, exclude=["club", "owner", "settings"])
    if event is not None or not series.stopped:
        with transaction.atomic():
            series.settings["name"] = occurrences.build(series, now() + timedelta(days=1)).name
            transaction.set_rollback(True)  # It was built only to see that it can be.
    series.version += 1
    schedule(series, now() + LEASE)  # In case this process dies before it has made the events.
    series.save()


def _take_event(
    series: Series,
    preset: str | None = None,
    qualifiers: str = "",
    stages_like: Event | None = None,
    **given: Any,
) -> None:
    if (given.pop("club", None) or series.club) != series.club:
        raise Refusal("A series' events belong to its own club.")
    given.pop("starts_at", None)  # The rule gives each event its own.
    series.settings = series.settings | given
    if stages_like:
        series.settings["stage_name"] = stages_like.first_stage.name
        series.later_stages = setup.later_stages_of(stages_like)
    elif preset is not None:
        series.settings.pop("stage_name", None)
        series.settings, series.later_stages = setup.with_preset(series.settings, preset, qualifiers)


def _check_dates(series: Series, *, are_new: bool) -> None:
    """A series that has run its course can still be changed in other ways."""
    try:
        if are_new:
            series.recurrence.check(now())
    except RuleError as error:
        raise Refusal(str(error)) from error
    if len(coming_slots(series, MAX_EVENTS_AHEAD + 1, series.days_ahead)) > MAX_EVENTS_AHEAD:
        raise Refusal(
            f"That would make more than {MAX_EVENTS_AHEAD:,} events at once. Choose fewer days ahead."
        )


def coming_slots(series: Series, count: int | None = None, days: int = MAX_DAYS_AHEAD) -> list[Slot]:
    horizon = now() + timedelta(days=min(days, MAX_DAYS_AHEAD))
    slots = () if series.stopped else series.recurrence.after(now())
    return list(islice(takewhile(lambda slot: slot.moment <= horizon, slots), count))


def _slot(series: Series, local: datetime) -> Slot:
    slot = next((slot for slot in coming_slots(series) if slot.local >= local), None)
    if slot is None or slot.local != local:
        raise Refusal(f"{local:%Y-%m-%d %H:%M} is not one of this series' dates in the coming year.")
    return slot


def skip_date(*, series: Series, by: User, local: datetime, reason: str = "") -> None:
    """If people have entered its event, that is cancelled, and they are owed a reason."""
    with _changing(series, by) as series:
        key = _slot(series, local).local.isoformat()
        occurrence, _ = series.occurrences.update_or_create(
            local=key, defaults={"skipped": True, "version": series.version}
        )
        event = Event.objects.select_for_update(no_key=True).filter(pk=occurrence.event_id or 0).first()
        if event and occurrences.is_unentered(event):
            occurrences.remove(event)
        elif event and event.status == Event.Status.REGISTERING:
            if not reason.strip():
                raise Refusal("People have entered that event, so give them a reason for cancelling it.")
            adjudication.cancel_event(event=event, by=by, reason=reason)
        elif event and event.status != Event.Status.CANCELLED:
            raise Conflict("That date's event has already started.")


def restore_date(*, series: Series, by: User, local: datetime) -> None:
    """An event that was cancelled stays so, and the date gets a new one."""
    with _changing(series, by) as series:
        key = _slot(series, local).local.isoformat()
        series.occurrences.filter(local=key).exclude(
            event__status__in=(*OPEN, Event.Status.FINISHED)
        ).delete()
        schedule(series, now() + LEASE)
        series.save()
    occurrences.keep_up(series.pk)


def event_on(*, series: Series, by: User, local: datetime) -> Event:
    """That date's event, made early if need be, so that it can be changed alone."""
    with _changing(series, by) as series:
        slot = _slot(series, local)
        occurrence = series.occurrences.filter(local=slot.local.isoformat()).first()
        if occurrence is None:
            return occurrences.make(series, slot)
        if occurrence.is_skipped or occurrence.event is None:
            raise Conflict("That date is skipped. Restore it first.")
        return occurrence.event
