"""A director's rulings on a league's dates."""

from datetime import timedelta

from django.db.models import F, Value
from django.db.models.functions import Greatest

from barpoint.core.errors import Conflict, Refusal
from barpoint.core.models import User
from barpoint.core.timekeeping import now

from ..events import log
from ..events.editing import directing, directing_pairing, require_status
from ..events.results.outcomes import require_in_play
from ..models import Event, Pairing, Round
from ..models.events import MAX_DAYS
from . import play_by
from .pacing import is_league


def extend(*, pairing: Pairing, by: User, days: int, reason: str) -> None:
    """The days count from its date or, if that has passed, from now."""
    with directing_pairing(pairing, by) as pairing:
        more = _checked(pairing.event, days)
        require_in_play(pairing)
        log.rule_match(pairing, by, "extend", reason, days=days)
        pairing.play_by = max(pairing.play_by or now(), now()) + more
        pairing.save()
        play_by.announce(pairing.event, [pairing], moved=True)


def postpone(*, event: Event, by: User, days: int, reason: str) -> None:
    """For a match that is overdue, the days count from now."""
    with directing(event, by) as event:
        more = _checked(event, days)
        require_status(event, *Event.UNDER_WAY)
        log.rule(event, by, "postpone", reason, days=days)
        Round.objects.filter(stage__event=event, play_by__gt=now()).update(play_by=F("play_by") + more)
        unplayed = event.pairings.filter(status=Pairing.Status.READY, play_by__isnull=False)
        unplayed.update(play_by=Greatest("play_by", Value(now())) + more)
        play_by.announce(event, list(unplayed.select_related("first", "second")), moved=True)


def _checked(event: Event, days: int) -> timedelta:
    if not is_league(event):
        raise Conflict("Only a league has play-by dates.")
    if not 1 <= days <= MAX_DAYS:
        raise Refusal(f"Give from 1 to {MAX_DAYS} more days.")
    return timedelta(days=days)
