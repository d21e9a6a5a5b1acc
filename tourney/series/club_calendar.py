"""A club's events by date, and as an iCalendar feed."""

from collections.abc import Callable
from datetime import datetime, timedelta

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce

from barpoint.core.timekeeping import now

from ..clubs.models import Club
from ..events import calendars
from ..models import Event

FEED_REACHES_BACK = timedelta(days=30)
AN_EVENING = timedelta(hours=3)
"""An event has no stated end, so it is shown as lasting this long until it has finished."""


def events_between(club: Club, since: datetime, until: datetime | None = None) -> QuerySet[Event]:
    """By `begins`. Those with no start time come last, while they are open and there is no `until`."""
    events = club.events.annotate(begins=Coalesce("starts_at", "started_at"))
    if until:
        wanted = Q(begins__gte=since, begins__lt=until)
    else:
        wanted = Q(begins__gte=since) | Q(begins=None, status=Event.Status.REGISTERING)
    return events.filter(wanted).order_by(F("begins").asc(nulls_last=True), "pk")


def feed(club: Club, address_of: Callable[[str], str]) -> bytes:
    """`address_of` makes a path into a whole address."""
    appointments = [
        calendars.Appointment(
            uid=f"barpoint-event-{event.pk}-{event.created_at:%Y%m%dT%H%M%S%f}",
            sequence=event.version,
            summary=event.name,
            url=address_of(event.get_absolute_url()),
            starts=begins,
            ends=_end_of(event, begins),
            status="CANCELLED" if event.status == Event.Status.CANCELLED else "CONFIRMED",
            description=event.description,
        )
        for event in events_between(club, now() - FEED_REACHES_BACK)
        if (begins := event.starts_at or event.started_at)
    ]
    return calendars.write("Club calendar", club.name, appointments)


def _end_of(event: Event, begins: datetime) -> datetime:
    """Of an event that would cover weeks of a calendar, only the start is shown."""
    has_an_end = event.status == Event.Status.FINISHED and event.get_pacing().is_one_sitting
    finished = event.finished_at if has_an_end else None
    return finished if finished and finished - begins >= timedelta(minutes=1) else begins + AN_EVENING
