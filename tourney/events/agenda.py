"""The order of every list of events: what is in play, then what starts soonest, then what is over."""

from collections.abc import Iterator
from datetime import timedelta
from functools import cached_property

from django.db.models import F, QuerySet

from barpoint.core.timekeeping import now

from ..models import Event

LATE = timedelta(hours=12)
"""An event in a room may start late. One that is later than this no longer heads the list."""


def in_play(events: QuerySet[Event]) -> QuerySet[Event]:
    return events.filter(status__in=Event.UNDER_WAY).order_by("-started_at", "-pk")


def coming(events: QuerySet[Event]) -> QuerySet[Event]:
    """Those with a start time, soonest first."""
    found = events.filter(status=Event.Status.REGISTERING, starts_at__gte=now() - LATE)
    return found.order_by("starts_at", "pk")


def undated(events: QuerySet[Event]) -> QuerySet[Event]:
    """Open for entries, with no start time or one that is long past."""
    found = events.filter(status=Event.Status.REGISTERING).exclude(starts_at__gte=now() - LATE)
    return found.order_by(F("starts_at").desc(nulls_first=True), "-pk")


def next_up(events: QuerySet[Event], most: int) -> list[Event]:
    """All that has yet to start, for a short list. One that is late leads while no other start is nearer."""
    soon, rest = list(coming(events)[:most]), undated(events)
    late = list(rest.exclude(starts_at=None)[:most])
    nearest = sorted([*soon[:1], *late[:1]], key=lambda event: abs((event.starts_at or now()) - now()))
    dated = [*late[:1], *soon, *late[1:]] if nearest[:1] == late[:1] else [*soon, *late]
    return [*dated, *rest.filter(starts_at=None)[:most]]


def over(events: QuerySet[Event]) -> QuerySet[Event]:
    ended = (Event.Status.FINISHED, Event.Status.CANCELLED)
    return events.filter(status__in=ended).order_by("-finished_at", "-pk")


class Agenda:
    """The ids of some events, in order, for a paginator. Each gets the name of its part."""

    def __init__(self, events: QuerySet[Event]) -> None:
        self.parts = {part.__name__: part(events) for part in (in_play, coming, undated, over)}

    @cached_property
    def sizes(self) -> list[int]:
        return [part.count() for part in self.parts.values()]

    def __len__(self) -> int:
        return sum(self.sizes)

    def __getitem__(self, wanted: slice) -> list[tuple[str, int]]:
        return list(self._between(*wanted.indices(len(self))[:2]))

    def _between(self, start: int, stop: int) -> Iterator[tuple[str, int]]:
        for (name, part), size in zip(self.parts.items(), self.sizes, strict=True):
            if start < size and stop > 0:
                yield from ((name, pk) for pk in part.values_list("pk", flat=True)[max(start, 0) : stop])
            start, stop = start - size, stop - size
