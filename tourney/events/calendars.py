"""Writes an iCalendar feed (RFC 5545), for a club's events and for a player's fixtures."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import icalendar

from barpoint.core.timekeeping import now

#: Section 3.3.11 allows none of them in text, but for a tab and an escaped line break.
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


@dataclass(frozen=True)
class Appointment:
    uid: str
    sequence: int
    summary: str
    url: str
    starts: datetime
    ends: datetime
    status: str = "CONFIRMED"
    description: str = ""
    leaves_free: bool = False


def write(product: str, name: str, appointments: Iterable[Appointment]) -> bytes:
    calendar = icalendar.Calendar()
    calendar.add("prodid", f"-//Barpoint//{product}//EN")
    calendar.add("version", "2.0")
    for field in ("name", "x-wr-calname"):
        calendar.add(field, _text(name))
    # Section 3.6 wants at least one component, and this is the one that shows nothing.
    calendar.add_component(_utc())
    for appointment in appointments:
        calendar.add_component(_entry(appointment))
    return bytes(calendar.to_ical())


def _text(typed: str) -> icalendar.vText:
    return icalendar.vText(CONTROLS.sub("", "\n".join(typed.splitlines())))


def _utc() -> icalendar.Timezone:
    always, zone = icalendar.TimezoneStandard(), icalendar.Timezone()
    always.add("dtstart", datetime(1970, 1, 1))  # noqa: DTZ001  # It must be a local time.
    for field in ("tzoffsetfrom", "tzoffsetto"):
        always.add(field, timedelta(0))
    zone.add("tzid", "UTC")
    zone.add_component(always)
    return zone


def _entry(appointment: Appointment) -> icalendar.Event:
    entry = icalendar.Event()
    entry.add("uid", appointment.uid)
    entry.add("sequence", appointment.sequence)
    entry.add("dtstamp", now())
    entry.add("dtstart", appointment.starts.astimezone(UTC))
    entry.add("dtend", appointment.ends.astimezone(UTC))
    entry.add("summary", _text(appointment.summary))
    entry.add("url", appointment.url)
    entry.add("status", appointment.status)
    if appointment.description:
        entry.add("description", _text(appointment.description))
    if appointment.leaves_free:
        entry.add("transp", "TRANSPARENT")
    return entry
