"""Checks that what is stored of an event is what its results lead to."""

from collections.abc import Iterator
from typing import Any

from .. import signals
from ..formats.reconciler import differences
from ..formats.stages import reconcile_event
from ..models import Event
from .loading import load_event


def event_faults(event: Event) -> Iterator[str]:
    if event.is_catching_up:
        return
    stages = None
    if event.started_at:
        record = load_event(event)
        stages = reconcile_event(record)
        for stored in record.stages:
            gone, changed, new = differences(stored.state.pairings, stages[stored.id].record.state.pairings)
            if count := len(gone) + len(changed) + len(new):
                yield f"{count} pairings of {event.stage(stored.id)} are out of step with its results."
    answers: list[tuple[Any, Any]] = signals.auditing.send(Event, event=event, stages=stages)
    for _receiver, faults in answers:
        yield from faults
