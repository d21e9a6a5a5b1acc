"""Undoing a cancellation. The event goes on from where it stood, before or after its start."""

from django.db.models import F
from django.utils.translation import gettext as _

from barpoint.core.errors import Conflict
from barpoint.core.models import User
from barpoint.core.timekeeping import now

from .. import signals
from ..models import Event, Pairing, Stage
from ..models.pacing import play_resumed
from . import log
from .advancing import place_holders
from .editing import directing
from .entries import eligibility


def reopen_event(*, event: Event, by: User, reason: str) -> None:
    """Fees in Bux, which were given back, are taken again."""
    with directing(event, by) as event:
        if event.status != Event.Status.CANCELLED:
            raise Conflict(_("Only an event that was cancelled can be reopened."))
        log.rule(event, by, "reopen", reason)
        if event.started_at is None:
            _open_entries(event)
        else:
            _resume_play(event)
        event.finished_at = None
        signals.entering.send(Event, event=event, entrants=list(place_holders(event).exclude(user=None)))


def _open_entries(event: Event) -> None:
    event.status = Event.Status.REGISTERING
    eligibility.check_none_banned(event, list(place_holders(event)))
    event.announcements.filter(kind="event.below-minimum").delete()
    if event.is_online and event.starts_at and event.starts_at <= now():
        event.starts_at = event.check_in_minutes = None  # Or it would start, or be cancelled, at once.


def _resume_play(event: Event) -> None:
    cancellation = event.rulings.filter(kind="cancel").latest("pk")
    event.status = cancellation.parameters.get("was", Event.Status.RUNNING)
    event.stages.filter(closed=False).update(status=Stage.Status.WAITING)
    event.forget_stages()

    cancelled_at, lost = cancellation.created_at, now() - cancellation.created_at
    cut_short = event.pairings.filter(status=Pairing.Status.VOID, void_reason="cancelled", decided_at=None)
    cut_short.filter(counter_report__isnull=False).update(disputed=True)
    if event.status == Event.Status.RUNNING:  # Resuming gives back the whole of a pause.
        cut_short.filter(stops_at__gt=cancelled_at).update(stops_at=F("stops_at") + lost)
    cut_short.update(status=Pairing.Status.READY)

    ready = event.pairings.filter(status=Pairing.Status.READY)
    ready.filter(match=None).update(void_reason="")  # The others are left to `tables`.
    play_resumed.send(type(event.get_pacing()), event=event, cancelled_at=cancelled_at, lost=lost)
