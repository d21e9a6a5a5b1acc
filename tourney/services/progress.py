"""What follows from any change to an event: pairings, tables, the finish, the ladder and the next deadline.

Each step looks only at stored facts, so it does no harm to take it twice.
"""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime, timedelta

from barpoint.core import live
from barpoint.core.deadlines import schedule
from barpoint.core.timekeeping import now

from ..models import Entrant, Event, Pairing
from ..standings import standings_of
from . import ladder, swiss_rounds, tables
from .hints import show_change, show_entries
from .knockout_rounds import follow_bracket, pass_players_on

COUNTDOWN = timedelta(seconds=10)
RECONCILE_EVERY = timedelta(seconds=15)
"""A match reports its end after its own commit. A report that a crash loses is found this soon."""


def advance(event: Event, status_before: str, *, only_results: bool) -> None:
    if event.status == Event.Status.REGISTERING:
        fill_from_waiting_list(event)
    elif event.status != Event.Status.CANCELLED:
        is_over = _knockout_is_over(event, only_results) if event.is_knockout else _swiss_is_over(event)
        _set_finished(event, is_over)
    if event.status == Event.Status.RUNNING:
        tables.seat_ready_pairings(event)
    if Event.Status.FINISHED in (event.status, status_before):
        _copy_final_places(event)
        ladder.settle_purse(event)
    ladder.settle_pairings(event)
    event.version += 1
    schedule(event, _next_deadline(event))
    event.save()
    show_change(event.pk)
    if event.status != status_before:
        _show_everyone(event)
    if event.status != status_before or event.status == Event.Status.REGISTERING:
        live.changed("events")


def _show_everyone(event: Event) -> None:
    show_entries(event.entrants.filter(bot="").values_list("pk", flat=True))


def fill_from_waiting_list(event: Event, *, checked_in_only: bool = False) -> None:
    waiting = event.entrants.filter(status=Entrant.Status.WAITING).order_by("pk")
    if checked_in_only:
        waiting = waiting.filter(checked_in=True)
    if next_up := list(waiting.values_list("pk", flat=True)):
        admitted = next_up[: free_places(event)]
        event.entrants.filter(pk__in=admitted).update(status=Entrant.Status.ACTIVE)
        show_entries(admitted)


def free_places(event: Event) -> int | None:
    """None without a cap."""
    if event.entry_cap is None:
        return None
    return max(0, event.entry_cap - event.entrants.filter(status=Entrant.Status.ACTIVE).count())


def release_round(
    event: Event, variant: str | None = None, house_rules: Mapping[str, str] | None = None
) -> None:
    if not event.is_knockout:
        swiss_rounds.release(event, variant, house_rules)
    event.released_rounds += 1
    event.held = False
    _show_everyone(event)
    people = event.entrants.filter(status=Entrant.Status.ACTIVE, bot="")
    event.round_opens_at = now() + COUNTDOWN if event.is_online and people.exists() else now()


def _releases_itself(event: Event) -> bool:
    return event.pacing == Event.Pacing.AUTO and not event.held and event.status != Event.Status.PAUSED


def _knockout_is_over(event: Event, only_results: bool) -> bool:
    if only_results and pass_players_on(event):
        return False
    if not event.released_rounds and _releases_itself(event):
        release_round(event)
    return (follow_bracket(event).finished and event.released_rounds > 0) or event.ended_early


def _swiss_is_over(event: Event) -> bool:
    if event.pairings.filter(status=Pairing.Status.READY).exists():
        return False
    if event.ended_early or not swiss_rounds.propose(event):
        return True
    if _releases_itself(event):
        release_round(event)
    return False


def _set_finished(event: Event, finished: bool) -> None:
    if finished and event.status != Event.Status.FINISHED:
        event.status, event.finished_at = Event.Status.FINISHED, now()
    elif not finished and event.status == Event.Status.FINISHED:
        event.status, event.finished_at = Event.Status.RUNNING, None


def _copy_final_places(event: Event) -> None:
    event.entrants.update(final_place=None)
    if event.status == Event.Status.FINISHED:
        sharers = defaultdict(list)
        for row in standings_of(event):
            sharers[row.place].append(row.entrant)
        for place, entrants in sharers.items():
            event.entrants.filter(pk__in=entrants).update(final_place=place)


def start_time(event: Event) -> datetime | None:
    """When the server starts the event. In a room, only the director can see that everybody is there."""
    if event.start_when_full and free_places(event) == 0:
        return now()
    return event.starts_at if event.is_online else None


def _next_deadline(event: Event) -> datetime | None:
    if event.status == Event.Status.REGISTERING:
        return start_time(event)
    ready = event.pairings.filter(status=Pairing.Status.READY)
    if not event.is_online:
        if not (event.rules.changes_variant or event.game.timed):
            return None
        # No match announces STOP at a real board, so the event wakes to show it on its pages.
        return (
            ready.filter(stops_at__gt=now()).order_by("stops_at").values_list("stops_at", flat=True).first()
        )
    if not ready.filter(match__isnull=False).exists():
        return None
    return (
        event.round_opens_at
        if event.round_opens_at and event.round_opens_at > now()
        else now() + RECONCILE_EVERY
    )
