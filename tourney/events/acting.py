"""Who may act on an event, and how an action is carried out there."""

from typing import Any

from django.core.files import File

from barpoint.core.actions.action import Action, Attempt, Done
from barpoint.core.actions.inputs import Json
from barpoint.core.actions.sights import NOTHING
from barpoint.core.errors import Forbidden
from barpoint.core.models import User

from ..models import DirectorCall, Entrant, Event, Pairing, Stage
from . import previews
from .editing import check_director, editing
from .results.reports import entry_of

Subject = Event | Stage | Pairing | Entrant | DirectorCall
Caller = User | Entrant
"""An account, or a player who has been found already: by their private link, or on their event's page."""


def event_of(subject: Subject) -> Event:
    return subject if isinstance(subject, Event) else subject.event


def directors(subject: Subject, caller: User) -> Json:
    check_director(event_of(subject), caller)
    return {"by": caller}


def player_too(subject: Subject, caller: Caller) -> Json:
    """The service judges, since the player concerned may be one of its inputs."""
    return {"by": caller.user if isinstance(caller, Entrant) else caller}


def its_players(pairing: Pairing, caller: Caller) -> Json:
    entrant = caller if isinstance(caller, Entrant) else entry_of(pairing.event, caller)
    if entrant.pk not in pairing.seats:
        raise Forbidden("Only its two players can do that for a pairing.")
    return {"entrant": entrant}


class InEvent(Attempt):
    def change(self) -> Any:
        """Its subject must still be as it was seen once the event is locked."""
        # Reading a file takes too long to do under the lock.
        reads_a_file = any(isinstance(argument, File) for argument in self.arguments.values())
        if self.seen is None or self.sight is NOTHING or reads_a_file:
            return super().change()
        subject = self.subject
        with editing(event_of(subject).pk, only_results=True) as event:
            present = (
                event if isinstance(subject, Event) else type(subject).objects.filter(pk=subject.pk).first()
            )
            if present:  # Or the service says what has become of it.
                self.sight.check(present, self.seen)
            return self.action.service(**self.arguments)


class Rehearsed(InEvent):
    """A director's action. Its preview is the change itself, rolled back."""

    _previewed: previews.Consequences | None = None

    @staticmethod
    def has_preview(action: Action) -> bool:
        return True

    def preview(self) -> previews.Consequences:
        self._previewed = previews.preview(event_of(self.subject).pk, self.change)
        return self._previewed

    def carry_out(self) -> Done:
        return previews.carry_out(self.change)

    def confirm(self, confirmation: str) -> Done:
        return previews.confirm(event_of(self.subject).pk, self.change, confirmation, self._previewed)
