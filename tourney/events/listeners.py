"""What the sweeper and `games` call: a deadline is due, or a match has changed or ended."""

from typing import Any

from barpoint.core.timekeeping import now
from games.models import Match

from ..models import Event, Pairing
from ..models.pacing import PACINGS
from .advancing import start_time
from .broadcasts import show_change
from .editing import editing
from .running import start_on_schedule


def run_event_deadline(event_id: int, version: int) -> None:
    if not Event.objects.filter(pk=event_id, due_at__lte=now()).exists():
        return
    with editing(event_id, only_results=True) as event:
        if event.status == Event.Status.REGISTERING and (moment := start_time(event)) and moment <= now():
            with editing(event_id):
                start_on_schedule(event)


def match_ended(match_id: int, **signal: Any) -> None:
    awaiting = Pairing.objects.filter(match=match_id, status=Pairing.Status.READY)
    if event_id := awaiting.values_list("event", flat=True).first():
        with editing(event_id, only_results=True):
            pass  # Every edit begins by taking in the matches that have ended.


def match_changed(match: Match, **signal: Any) -> None:
    if any(match.policy == pacing.table_policy for pacing in PACINGS.values()):
        for event_id in Pairing.objects.filter(match=match).values_list("event", flat=True):
            show_change(event_id)
