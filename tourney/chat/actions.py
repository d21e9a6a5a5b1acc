"""What an entrant or a director can do in an event's lobby."""

from dataclasses import replace

from django import forms

from barpoint.core.actions import inputs
from barpoint.core.actions.action import Action, Actions
from games.services.chat import MAX_CHARACTERS

from ..models import Event
from . import services


def _speakers(event: Event, person: services.Person) -> inputs.Json:
    services.check_may_write(event, person)
    return {"person": person}


#: A page leaves it to the service to judge.
TEXT = replace(inputs.text("text", MAX_CHARACTERS), on_page=lambda event: forms.Field(required=False))
LOBBY = Actions("event", Event, {"say": Action("Say something", services.say, (TEXT,))}, who=_speakers)
