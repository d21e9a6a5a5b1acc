"""The one way to change an event: lock it, change its facts, and let everything else follow."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from django.db import transaction

from barpoint.core.errors import Conflict, Forbidden, NotFound, Refusal
from barpoint.core.models import User
from games.engine import EngineError

from ..formats import FormatError
from ..models import Entrant, Event, Pairing, Stage
from . import log
from .admin_rulings import AdminRulings
from .advancing import advance, catch_up
from .results.outcomes import store_ended_matches

OPEN = (Event.Status.REGISTERING, *Event.UNDER_WAY)
STARTED = (Event.Status.FINISHED, *Event.UNDER_WAY)


@dataclass
class Edit:
    event: Event
    only_results: bool


_in_hand: ContextVar[Edit | None] = ContextVar("edit", default=None)


@contextmanager
def refusing() -> Iterator[None]:
    """The pure packages have their own errors for a user's mistake."""
    try:
        yield
    except (FormatError, EngineError) as error:
        raise Refusal(str(error)) from error


@contextmanager
def editing(event_id: int, *, only_results: bool = False, rehearsal: bool = False) -> Iterator[Event]:
    """One inside another is part of the same change.

    `only_results` promises that nothing changes except that ready pairings get their results.
    A `rehearsal` is rolled back, and nothing follows from it.
    """
    edit = _in_hand.get()
    if edit and edit.event.pk == event_id:
        edit.only_results &= only_results
        with refusing():
            yield edit.event
        return
    with _locked(event_id) as event, refusing():
        edit, before = Edit(event, only_results), dict(vars(event))
        token = _in_hand.set(edit)
        try:
            if event.is_online and event.is_under_way:
                store_ended_matches(event)
            admin_rulings = AdminRulings(event)
            with log.collecting() as entries:
                yield event
        finally:
            _in_hand.reset(token)
        admin_rulings.uphold(entries)
        if rehearsal:
            transaction.set_rollback(True)
        else:
            advance(event, before, only_results=edit.only_results)
    if event.is_catching_up:
        catch_up(event_id)


@contextmanager
def _locked(event_id: int) -> Iterator[Event]:
    """No change is made on top of one that is only half followed."""
    while True:
        with transaction.atomic():
            event = Event.objects.select_for_update(no_key=True).filter(pk=event_id).first()
            if event is None:
                raise NotFound("There is no such event.")
            if not event.is_catching_up:
                yield event
                return
        catch_up(event_id)


def check_director(event: Event, user: User) -> None:
    if not event.is_directed_by(user):
        raise Forbidden("Only this event's directors can do that.")


@contextmanager
def directing(event: Event, by: User) -> Iterator[Event]:
    check_director(event, by)
    with editing(event.pk) as locked:
        yield locked


def reloaded_pairing(event: Event, pairing: Pairing) -> Pairing:
    found = event.pairings.select_related("first", "second").filter(pk=pairing.pk).first()
    if found is None:
        raise Conflict("That pairing was only proposed, and has been replaced.")
    return found


def reloaded_entrant(event: Event, entrant_id: int) -> Entrant:
    found = event.entrants.exclude(status=Entrant.Status.STAND_IN).filter(pk=entrant_id).first()
    if found is None:
        raise Refusal(f"Entrant {entrant_id} is not in this event.")
    return found


def reloaded_stage(event: Event, stage_id: int) -> Stage:
    found = next((stage for stage in event.stage_list if stage.pk == stage_id), None)
    if found is None:
        raise Refusal(f"Stage {stage_id} is not in this event.")
    return found


def own_or_directed(event: Event, entrant_id: int, by: User | None) -> Entrant:
    """`by` is None for the holder of the entrant's private link."""
    entrant = reloaded_entrant(event, entrant_id)
    if by is not None and entrant.user_id != by.pk and not event.is_directed_by(by):
        raise Forbidden("Only that player and the event's directors can do that.")
    return entrant


@contextmanager
def directing_pairing(pairing: Pairing, by: User, *, only_results: bool = False) -> Iterator[Pairing]:
    check_director(pairing.event, by)
    with editing(pairing.event_id, only_results=only_results) as event:
        yield reloaded_pairing(event, pairing)


@contextmanager
def directing_entrant(entrant: Entrant, by: User) -> Iterator[Entrant]:
    with directing(entrant.event, by) as event:
        yield reloaded_entrant(event, entrant.pk)


@contextmanager
def directing_stage(stage: Stage, by: User) -> Iterator[Stage]:
    with directing(stage.event, by) as event:
        yield reloaded_stage(event, stage.pk)


def require_status(event: Event, *allowed: str) -> None:
    if event.status not in allowed:
        states: dict[str, str] = {
            Event.Status.REGISTERING: "has not started",
            Event.Status.RUNNING: "is already running",
            Event.Status.PAUSED: "is paused",
            Event.Status.FINISHED: "has finished",
            Event.Status.CANCELLED: "was cancelled",
        }
        raise Conflict(f"The event {states[event.status]}.")
