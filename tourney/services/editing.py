"""The one way to change an event: lock it, change its facts, and let everything else follow."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from barpoint.core.errors import Conflict, Forbidden, NotFound, Refusal
from barpoint.core.models import User
from games.engine import EngineError

from ..formats import FormatError
from ..models import Entrant, Event, Pairing, Ruling
from ..models.log import MAX_MESSAGE_LENGTH
from ..roster import tidy
from .outcomes import take_in_ended_matches
from .progress import advance


@contextmanager
def refusing() -> Iterator[None]:
    """The pure packages have their own errors for a user's mistake."""
    try:
        yield
    except (FormatError, EngineError) as error:
        raise Refusal(str(error)) from error


@contextmanager
def editing(event_id: int, *, only_results: bool = False) -> Iterator[Event]:
    """`only_results` promises that nothing changes except that ready pairings get their results."""
    with transaction.atomic(), refusing():
        event = Event.objects.select_for_update(no_key=True).filter(pk=event_id).first()
        if event is None:
            raise NotFound("There is no such event.")
        status_before = event.status
        if event.is_online and event.is_under_way:
            take_in_ended_matches(event)
        yield event
        advance(event, status_before, only_results=only_results)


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


@contextmanager
def directing_pairing(pairing: Pairing, by: User, *, only_results: bool = False) -> Iterator[Pairing]:
    check_director(pairing.event, by)
    with editing(pairing.event_id, only_results=only_results) as event:
        yield reloaded_pairing(event, pairing)


@contextmanager
def directing_entrant(entrant: Entrant, by: User) -> Iterator[Entrant]:
    with directing(entrant.event, by) as event:
        yield reloaded_entrant(event, entrant.pk)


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


def message_text(text: str, missing: str = "") -> str:
    """Tidy what a person typed. With `missing`, it may not be empty."""
    text = tidy(text)
    if len(text) > MAX_MESSAGE_LENGTH:
        raise Refusal(f"That is too long: the limit is {MAX_MESSAGE_LENGTH} characters.")
    if missing and not text:
        raise Refusal(missing)
    return text


def rule(about: Event | Pairing | Entrant, by: User, kind: str, text: str, reason: str) -> None:
    """Log a ruling. Without a reason it is refused, and the change is rolled back with it."""
    fields: dict[str, Any] = {"event": about if isinstance(about, Event) else about.event}
    if isinstance(about, Pairing):
        fields |= {"pairing": about, "own_match": any(e.user_id == by.pk for e in about.entrants)}
    elif isinstance(about, Entrant):
        at_table = about.event.pairings.of(about).filter(status=Pairing.Status.READY).first()
        fields["own_match"] = any(e.user_id == by.pk for e in (at_table.entrants if at_table else [about]))
    reason = message_text(reason, "A ruling needs a reason.")
    Ruling.objects.create(by=by, kind=kind, text=text, reason=reason, **fields)
