"""A player's fixtures as an iCalendar feed."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from functools import partial

from django.http import HttpRequest
from django.urls import reverse

from barpoint.core.models import User

from ..events import calendars
from ..models import Entrant, Pairing
from ..models.events import private_key
from ..pages.addresses import full_address
from .listing import OwnFixture, fixtures_of
from .models import Feed

MINUTES_A_POINT = 10
SHORTEST = timedelta(minutes=30)


def feed_path(user: User) -> str:
    return reverse("leagues:feed", args=[Feed.objects.get_or_create(user=user)[0].key])


def replace_feed(*, user: User) -> None:
    """The old address stops working."""
    Feed.objects.update_or_create(user=user, defaults={"key": private_key()})


def calendar_of(request: HttpRequest, entries: Iterable[Entrant]) -> bytes:
    appointments = (
        appointment
        for entrant in entries
        for fixture in fixtures_of(entrant)
        for appointment in _appointments(request, OwnFixture(fixture, entrant))
    )
    return calendars.write("Fixtures", "Barpoint fixtures", appointments)


def _appointments(request: HttpRequest, own: OwnFixture) -> Iterator[calendars.Appointment]:
    """At its agreed time. While it has none to come, it marks the play-by date and leaves its owner free."""
    pairing, fixture = own.pairing, own.fixture
    is_open, address = (
        pairing.status == Pairing.Status.READY,
        full_address(request, pairing.get_absolute_url()),
    )
    appointment = partial(
        calendars.Appointment,
        uid=address,
        url=address,
        sequence=fixture.version,
        description=f"{pairing.title} · {pairing.get_variant().name}, to {pairing.points}",
    )
    was_kept = fixture.agreed_at and pairing.decided_at and fixture.agreed_at <= pairing.decided_at
    if fixture.agreed_at and (was_kept or (is_open and (fixture.time_to_play or pairing.match_id))):
        length = max(SHORTEST, timedelta(minutes=MINUTES_A_POINT * pairing.points))
        yield appointment(
            summary=f"{pairing} · {pairing.event.name}",
            starts=fixture.agreed_at,
            ends=fixture.agreed_at + length,
        )
    elif is_open and pairing.play_by:
        yield appointment(
            summary=f"Last moment to play {own.opponent.name} · {pairing.event.name}",
            starts=pairing.play_by,
            ends=pairing.play_by + SHORTEST,
            status="TENTATIVE",
            leaves_free=True,
        )
