"""What follows from any change to an event: pairings, tables, the finish and the next deadline.

Each step looks only at stored facts, so it does no harm to take it twice.
"""

import threading
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from django.db import connection
from django.db.models import QuerySet

from barpoint.core.timekeeping import now
from barpoint.runtime import live
from barpoint.runtime.deadlines import schedule

from .. import signals
from ..formats import Player
from ..formats.event_places import event_standings
from ..formats.reconciler import call_players, reconcile
from ..formats.stages import Progress, ReconciledStages, reconcile_event
from ..formats.values import Status, StoredPairing
from ..models import Entrant, Event, Pairing, Stage
from .batches import MATCHES_A_BATCH, Batches, Overtaken
from .broadcasts import show_change, show_entries, show_everyone
from .loading import PRESENCES, load_event, load_pairings, state_of
from .rooms import tables
from .storing import PairingWriter, store_stage

RECONCILE_EVERY = timedelta(seconds=15)
"""A match reports its end after its own commit. A report that a crash loses is found this soon."""

LARGE_FIELD = 100
"""With more entrants, what follows from a change is worked out without the lock and written in batches."""

_turns: WeakValueDictionary[int, threading.Lock] = WeakValueDictionary()


def advance(event: Event, before: Mapping[str, Any], *, only_results: bool) -> None:
    """The caller holds the lock. If the event then `is_catching_up`, they call `catch_up` after it.

    `before` is the event's attributes as it was read.
    """
    batches, reached = Batches(event, locked=True), None
    if event.started_at is None:
        if event.status == Event.Status.REGISTERING:
            fill_from_waiting_list(event)
    elif not only_results or (reached := _follow_results(batches)) is None:
        event.is_catching_up = event.entrants.count() > LARGE_FIELD
        if not event.is_catching_up:
            _follow_everything(batches)
    _conclude(event, before, reached)


def catch_up(event_id: int) -> None:
    # Of two threads, one would only work everything out to be overtaken. Inside a transaction it cannot wait.
    turn = threading.Lock() if connection.in_atomic_block else _turns.setdefault(event_id, threading.Lock())
    with turn:
        while event := Event.objects.filter(pk=event_id, is_catching_up=True).first():
            with suppress(Overtaken):
                batches, before = Batches(event, locked=False), dict(vars(event))
                _follow_everything(batches)
                with batches.one():
                    event.is_catching_up = False
                    _conclude(event, before)


def _conclude(event: Event, before: Mapping[str, Any], reached: set[int | None] | None = None) -> None:
    status_before = before["status"]
    event.version += 1
    schedule(event, _next_deadline(event))
    columns = (field.attname for field in Event._meta.concrete_fields)
    event.save(update_fields=[name for name in columns if getattr(event, name) != before[name]])
    show_change(event.pk)
    if event.status != status_before:
        show_everyone(event)
    if event.status != status_before or event.status == Event.Status.REGISTERING:
        live.changed("events")
    signals.event_edited.send(Event, event=event, before=before)
    if not event.is_catching_up:
        signals.event_changed.send(Event, event=event, status_before=status_before, entrants=reached)


def _follow_results(batches: Batches) -> set[int | None] | None:
    """Reconcile only the pairings near the new results, at a cost that does not grow with the field.

    Returns the entrants of those pairings. None where the results may reach further, as by ending a round:
    `_follow_everything` then goes on from here.
    """
    event, stage = batches.event, batches.event.first_stage
    if event.has_stages or event.status != Event.Status.RUNNING:
        return None
    results, ready = load_pairings(event, event.pairings.filter(settled=False))[stage.pk], 0
    reached: set[int | None] = set()
    for result in results:
        if result.status is not Status.FINISHED or (near := _follow_result(batches, stage, result)) is None:
            return None
        ready += sum(pairing.status is Status.READY for pairing in near)
        reached.update(seat for pairing in (result, *near) for seat in pairing.seats)
    if not ready and not event.pairings.filter(status=Pairing.Status.READY).exists():
        return None
    if ready or event.boards or not results:
        tables.seat_ready_pairings(batches)
    signals.settling_new_results.send(Event, stage=stage, results=results)
    Pairing.objects.filter(pk__in=[result.id for result in results]).update(settled=True)
    return reached


def _follow_result(batches: Batches, stage: Stage, result: StoredPairing) -> list[StoredPairing] | None:
    """The pairings that it may have changed, as they now are."""
    rules = stage.get_format()
    if (vicinity := rules.vicinity(state_of(stage), result)) is None:
        return None
    pairings: list[StoredPairing] = []
    if vicinity.group:
        pairings = load_pairings(stage.event, stage.pairings.filter(group=vicinity.group))[stage.pk]
    elif vicinity.nodes:
        sides, numbers, slots = map(set, zip(*vicinity.nodes, strict=True))
        near = stage.pairings.filter(bracket__in=sides, round__in=numbers, slot__in=slots)
        pairings = load_pairings(stage.event, near)[stage.pk]
    seated = {seat for pairing in pairings for seat in pairing.seats if seat}
    columns = "entrant", "entrant__status", "line", "group"
    rows = stage.entries.filter(entrant__in=seated).values_list(*columns) if seated else []
    players = [Player(pk, PRESENCES[status], line, group) for pk, status, line, group in rows]
    meetings = rules.plan_near(state_of(stage, players, pairings), result)
    if not meetings:
        return None if meetings is None else []
    stored = [pairing for pairing in pairings if pairing.node in meetings]
    is_released = partial(rules.is_released, released=stage.released_rounds)
    due = reconcile(stored, meetings, is_released, {pairing.node[:2]: pairing.points for pairing in stored})
    call_players([due], paused=False, one_at_a_time=stage.event.get_pacing().calls_matches)
    PairingWriter(batches, stage, stage.released_rounds).store(stored, due.pairings)
    return due.pairings


def _follow_everything(batches: Batches) -> None:
    event = batches.event
    record = load_event(event)
    stages = reconcile_event(record)
    for stored in record.stages:
        store_stage(batches, stored, stages[stored.id])
    was_finished = event.status == Event.Status.FINISHED
    _set_finished(event, is_finished(stages))
    tables.follow_event(batches)
    _settle_pairings(batches)
    signals.stages_followed.send(Event, batches=batches, stages=stages)
    if was_finished or event.status == Event.Status.FINISHED:
        _copy_final_places(batches, stages)
    if event.has_stages and len(record.presences) <= LARGE_FIELD:
        show_everyone(event)  # What a player may sign up for turns on other people's results.


def _settle_pairings(batches: Batches) -> None:
    event = batches.event
    unsettled = event.pairings.filter(settled=False).order_by("decided_at", "pk").values_list("pk", "status")
    # Void ones first, so that a corrected result is not rated against what it has just voided.
    in_order = [pk for pk, status in sorted(unsettled, key=lambda row: row[1] != Pairing.Status.VOID)]
    for ids in batches.of(in_order, MATCHES_A_BATCH if event.on_ladder else 1000):
        with batches.one():
            signals.settling_pairings.send(Event, event=event, ids=ids)
            Pairing.objects.filter(pk__in=ids).update(settled=True)


def is_finished(stages: ReconciledStages) -> bool:
    return all(stage.record.progress is Progress.FINISHED for stage in stages.values())


def _set_finished(event: Event, finished: bool) -> None:
    if finished and event.is_under_way:
        event.status, event.finished_at = Event.Status.FINISHED, now()
    elif not finished and event.status == Event.Status.FINISHED:
        event.status, event.finished_at = Event.Status.RUNNING, None


def _copy_final_places(batches: Batches, stages: ReconciledStages) -> None:
    event = batches.event
    places = {
        row.entrant: row.place for row in event_standings(stages) if event.status == Event.Status.FINISHED
    }
    movers = defaultdict(list)
    for entrant, place in event.entrants.values_list("pk", "final_place"):
        if place != places.get(entrant):
            movers[places.get(entrant)].append(entrant)
    for some in batches.of(list(movers.items()), 20):
        with batches.one():
            for place, entrants in some:
                event.entrants.filter(pk__in=entrants).update(final_place=place)
                show_entries(entrants)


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


def place_holders(event: Event) -> QuerySet[Entrant]:
    """Whoever is waiting to play, or was drawn."""
    if event.started_at is None:
        return event.entrants.filter(status__in=(Entrant.Status.ACTIVE, Entrant.Status.WAITING))
    return event.entrants.filter(stage_entries__stage=event.first_stage)


def start_time(event: Event) -> datetime | None:
    """When the server starts the event. In a room, only the director can see that everybody is there."""
    if event.start_when_full and free_places(event) == 0:
        return now()
    return event.starts_at if event.is_online else None


def _next_deadline(event: Event) -> datetime | None:
    if event.is_catching_up:
        return now() + RECONCILE_EVERY  # In case this process dies before it has caught up.
    if event.status == Event.Status.REGISTERING:
        return start_time(event)
    ready = event.pairings.filter(status=Pairing.Status.READY)
    if not event.is_online:
        if not any(
            stage.get_format().changes_variant or stage.get_variant().timed for stage in event.stage_list
        ):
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
