"""Each fixture's stored deadline: the agreed time is near, the play-by date is near, or it has passed."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction

from barpoint.core.timekeeping import now
from barpoint.runtime.deadlines import schedule

from ..events.broadcasts import show_change, show_entries
from ..models import Event, Pairing
from . import notices
from .models import Fixture

BEFORE_THE_TIME = timedelta(hours=1)
BEFORE_THE_DATE = timedelta(days=2)
LOOK_AGAIN = timedelta(minutes=15)
"""While its table is open or its event is paused. Either may end with the match still unplayed."""


def fixtures_dated(event: Event, pairings: Collection[Pairing], moved: bool, **signal: Any) -> None:
    """A pairing that is opened again, as by a restart, starts with no time agreed, and keeps its history."""
    stored = Fixture.objects.select_for_update().in_bulk([p.pk for p in pairings]) if moved else {}
    fixtures = [stored.get(pairing.pk) or Fixture() for pairing in pairings]
    for fixture, pairing in zip(fixtures, pairings, strict=True):
        fixture.pairing, fixture.warned, fixture.at_desk = pairing, False, False
        # A date that is near when it is given needs no second notice to say so.
        fixture.warned = _still_to_tell(fixture).get("warned", now()) <= now()
        set_deadline(fixture)
    columns = [field.name for field in Fixture._meta.fields if not field.primary_key]
    Fixture.objects.bulk_create(
        fixtures, update_conflicts=True, unique_fields=["pairing"], update_fields=columns
    )


def _still_to_tell(fixture: Fixture) -> dict[str, datetime]:
    """By the field that says it has been told."""
    pairing, moments = fixture.pairing, {}
    if fixture.agreed_at:
        moments["reminded"] = fixture.agreed_at - BEFORE_THE_TIME
    if pairing.play_by:
        warning = min(BEFORE_THE_DATE, timedelta(days=pairing.event.days_per_round) / 3)
        moments |= {"warned": pairing.play_by - warning, "at_desk": pairing.play_by}
    return {field: moment for field, moment in moments.items() if not getattr(fixture, field)}


def set_deadline(fixture: Fixture) -> None:
    """The caller saves."""
    fixture.version += 1
    schedule(fixture, min(_still_to_tell(fixture).values(), default=None))


@transaction.atomic
def run_deadline(fixture_id: int, version: int) -> None:
    """Whatever fell due while the site was down is told now."""
    fixture = Fixture.objects.select_for_update().filter(pk=fixture_id, due_at__lte=now()).first()
    if fixture is None:
        return
    pairing = fixture.pairing
    if pairing.status != Pairing.Status.READY:
        schedule(fixture, None)
    elif pairing.match_id or pairing.event.status == Event.Status.PAUSED:
        schedule(fixture, now() + LOOK_AGAIN)
    else:
        for field, moment in _still_to_tell(fixture).items():
            if moment <= now():
                setattr(fixture, field, True)
                _tell(fixture, field)
        set_deadline(fixture)
    fixture.save()


def _tell(fixture: Fixture, field: str) -> None:
    pairing = fixture.pairing
    if field == "at_desk":
        notices.tell_both(notices.OVERDUE, pairing, pairing.play_by)
        notices.tell_directors(pairing)
        show_change(pairing.event_id)
        show_entries(pairing.seats)
        return
    kind, moment = (
        (notices.NEAR, pairing.play_by) if field == "warned" else (notices.REMINDER, fixture.agreed_at)
    )
    if moment and moment > now():  # A pause or an outage may have outlasted it.
        notices.tell_both(kind, pairing, moment)
