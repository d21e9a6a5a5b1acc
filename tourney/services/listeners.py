"""What the sweeper and `games` call: a deadline is due, or a match has changed or ended."""

from typing import Any

from django.db import transaction

from barpoint.core.timekeeping import now
from games.models import Match

from ..models import Event, Pairing
from . import ladder
from .editing import editing
from .hints import show_change
from .progress import start_time
from .running import start_on_schedule
from .tables import event_id_of


def run_event_deadline(event_id: int, version: int) -> None:
    if not Event.objects.filter(pk=event_id, due_at__lte=now()).exists():
        return
    with editing(event_id) as event:
        if event.status == Event.Status.REGISTERING and (moment := start_time(event)) and moment <= now():
            start_on_schedule(event)


def match_ended(match_id: int, **signal: Any) -> None:
    match = Match.objects.get(pk=match_id)
    if (event_id := event_id_of(match)) is None:
        if match.ranked:
            with transaction.atomic():
                ladder.rate_ranked_table(match)
    elif Pairing.objects.filter(match=match, status=Pairing.Status.READY).exists():
        with editing(event_id, only_results=True):
            pass  # Every edit begins by taking in the matches that have ended.


def match_changed(match: Match, **signal: Any) -> None:
    if event_id := event_id_of(match):
        show_change(event_id)
