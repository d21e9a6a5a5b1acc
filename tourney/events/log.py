"""The event's log. Every change writes to it."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

from barpoint.core.errors import Refusal
from barpoint.core.models import User

from ..formats.qualifying import TieRuling
from ..models import Entrant, Event, Pairing, Ruling, Stage
from ..models.log import MAX_MESSAGE_LENGTH
from ..roster import tidy
from . import wording

Subject = Event | Pairing | Entrant

#: The ordinary run of an event. The whole log has these; the list of rulings does not.
ROUTINE = frozenset(
    {"played", "confirmed", "start", "release", "release-stage", "call-start", "call-stop", "answer"}
    | {"enter", "join", "check-in", "check-out", "accept", "announce", "move", "sign-up", "start-stage"}
    | {"open-table", "close-table", "delete-line"}
    | {"invite", "uninvite"}
)
REPLAYS = ("restart", "reinstate", "rewind")

_written: ContextVar[list[Ruling] | None] = ContextVar("written", default=None)


@contextmanager
def collecting() -> Iterator[list[Ruling]]:
    """The entries that are written inside."""
    entries: list[Ruling] = []
    token = _written.set(entries)
    try:
        yield entries
    finally:
        _written.reset(token)
        if (outer := _written.get()) is not None:
            outer += entries


def message_text(text: str, missing: str = "") -> str:
    """Tidy what a person typed. With `missing`, it may not be empty."""
    text = tidy(text)
    if len(text) > MAX_MESSAGE_LENGTH:
        raise Refusal(f"That is too long: the limit is {MAX_MESSAGE_LENGTH} characters.")
    if missing and not text:
        raise Refusal(missing)
    return text


def changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Each value that differs, with what it was and what it is, as JSON."""
    differing = {name: [before[name], value] for name, value in after.items() if value != before[name]}
    plain: dict[str, list[Any]] = json.loads(json.dumps(differing, cls=DjangoJSONEncoder))
    return plain


def rule(about: Subject, by: User, kind: str, reason: str, /, **parameters: Any) -> None:
    """Log a ruling. Without a reason it is refused, and the change is rolled back with it."""
    record(about, by, kind, message_text(reason, "A ruling needs a reason."), **parameters)


def record(about: Subject, by: User | None, kind: str, reason: str = "", /, **parameters: Any) -> None:
    """Call it before changing `about`. `by` is None for the holder of a private link, and for the server."""
    event = about if isinstance(about, Event) else about.event
    entry = Ruling(event=event, by=by, kind=kind, reason=message_text(reason), parameters=parameters)
    entry.routine = kind in ROUTINE
    if isinstance(about, Pairing):
        entry.pairing = about
    elif isinstance(about, Entrant):
        entry.entrant_id = about.pk
    if by is not None and not entry.routine:
        entry.by_admin = event.is_overseen_by(by)
        entry.own_match = _plays_in(about, by) and event.is_directed_by(by)
    entry.save()
    if (written := _written.get()) is not None:
        written.append(entry)


def record_tie(stage: Stage, by: User | None, ruling: TieRuling) -> None:
    names = dict(stage.event.entrants.filter(pk__in=ruling.entrants).values_list("pk", "name"))
    record(
        stage.event,
        by,
        "tie",
        stage=stage.name,
        method=ruling.method.value,
        names=[names[entrant] for entrant in ruling.entrants],
        through=[names[entrant] for entrant in ruling.through],
    )


def record_match(pairing: Pairing, by: User | None, kind: str, reason: str = "", **parameters: Any) -> None:
    record(pairing, by, kind, reason, match=wording.match_data(pairing), **parameters)


def rule_match(pairing: Pairing, by: User, kind: str, reason: str, **parameters: Any) -> None:
    rule(pairing, by, kind, reason, match=wording.match_data(pairing), **parameters)


def _plays_in(about: Subject, user: User) -> bool:
    if isinstance(about, Event):
        return False
    if isinstance(about, Entrant):
        at_table = about.event.pairings.of(about).filter(status=Pairing.Status.READY).first()
        return any(entrant.user_id == user.pk for entrant in (at_table.entrants if at_table else [about]))
    return any(entrant.user_id == user.pk for entrant in about.entrants)
