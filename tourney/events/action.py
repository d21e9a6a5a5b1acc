from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any

from django.utils.functional import Promise

from barpoint.core.models import User

from ..models import Call, Entrant, Event, Pairing, Stage
from . import sights
from .editing import editing
from .inputs import Input
from .previews import Change

Subject = Event | Stage | Pairing | Entrant | Call
USUAL_SIGHTS: dict[type, sights.Sight] = {Pairing: sights.TABLE, Entrant: sights.HOLDER, Call: sights.CALL}


class Preview(Enum):
    """When a page shows what an action will do before doing it."""

    #: It cannot void or reverse anything, so no time is spent on finding out.
    NEVER = auto()
    IF_IT_UNDOES = auto()
    ALWAYS = auto()


@dataclass(frozen=True)
class Action:
    label: str | Promise
    #: Takes the subject by its model's name, `by` and the inputs. It checks permission, and writes the log.
    service: Callable[..., object]
    inputs: tuple[Input, ...] = ()
    explanation: str | Promise = ""
    #: When its subject's page offers it; without this it has a button of its own.
    offered: Callable[[Any], object] | None = None
    preview: Preview = Preview.IF_IT_UNDOES
    #: A doubt to put to the director first, given the subject and the inputs; "" if there is none.
    question: Callable[[Any, Mapping[str, Any]], str] | None = None
    #: The player concerned may do it too.
    for_players: bool = False
    #: The API has it under another method or path, which is routed by hand.
    has_own_route: bool = False
    #: Its form opens on the subject's own values, and passes on only those that were changed.
    edits: bool = False
    #: What must still be as its page showed it. By default, who the pairing's players are, or the entrant is.
    about: sights.Sight | None = None

    def sight(self, subject: Subject) -> sights.Sight:
        return self.about or USUAL_SIGHTS.get(type(subject), sights.NOTHING)

    def change(self, subject: Subject, by: User, arguments: Mapping[str, Any]) -> Change:
        return partial(self.service, **{str(subject._meta.model_name): subject}, by=by, **arguments)


def as_seen(change: Change, subject: Subject, sight: sights.Sight, seen: str | None) -> Change:
    """The change, made only if its subject is still as it was `seen` once the event is locked."""

    def checked() -> object:
        with editing(event_of(subject).pk, only_results=True) as event:
            present = (
                event if isinstance(subject, Event) else type(subject).objects.filter(pk=subject.pk).first()
            )
            if present:  # Or the service says what has become of it.
                sight.check(present, seen)
            return change()

    return change if seen is None or sight is sights.NOTHING else checked


def event_of(subject: Subject) -> Event:
    return subject if isinstance(subject, Event) else subject.event
