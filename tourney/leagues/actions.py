"""What a league's players do to a fixture, and its director to its dates."""

from datetime import datetime
from typing import Any

from django import forms
from rest_framework import serializers

from barpoint.core.actions import inputs
from barpoint.core.actions.action import Action, Actions, Preview

from ..events import sights
from ..events.acting import its_players
from ..events.all_actions import ACTIONS
from ..events.inputs import reason
from ..events.results import transcripts
from ..events.results.actions import TRANSCRIPT
from ..models import Pairing
from ..models.events import MAX_DAYS
from . import play_by_rulings, services
from .models import MAX_NOTE_LENGTH
from .pacing import is_league


class TimesField(forms.Field):
    """Several inputs of one name, of which some may be empty. A time without its offset is in UTC."""

    widget = forms.MultipleHiddenInput
    default_error_messages = {"required": "Give at least one time."}

    def to_python(self, value: Any) -> list[datetime]:
        given = [text for text in value or () if text][: services.MAX_TIMES + 1]
        return [forms.DateTimeField().clean(text) for text in given]


TIME = inputs.Single("time", serializers.DateTimeField, lambda pairing: forms.DateTimeField())
TIMES = inputs.Single(
    "times",
    lambda: serializers.ListField(child=TIME.in_api(), min_length=1, max_length=services.MAX_TIMES),
    lambda pairing: TimesField(),
)

FIXTURE = Actions(
    "pairing",
    Pairing,
    {
        "propose": Action(
            "Propose times, in place of any that are on offer or agreed",
            services.propose,
            (TIMES, inputs.text("note", MAX_NOTE_LENGTH, required=False)),
        ),
        "accept-time": Action("Accept one of the opponent's times", services.accept, (TIME,)),
        "ready": Action("Be ready to play. Online, the table opens when both are", services.say_ready),
        "stop-waiting": Action("No longer be ready", services.stop_waiting),
        "transcript": Action(
            "Attach the transcript of a match played elsewhere",
            transcripts.attach_own,
            TRANSCRIPT,
            done="The transcript is attached.",
        ),
    },
    who=its_players,
)
POSTPONE = Action(
    "Put the dates back",
    play_by_rulings.postpone,
    (inputs.number("days", 1, MAX_DAYS, "By how many days", initial=7), reason()),
    "Every match that is still to be played gets a later play-by date, as for a holiday.",
    lambda event: is_league(event) and event.is_under_way,
    Preview.NEVER,
    about=sights.DATES,
)
EXTEND = Action(
    "Extend the play-by date",
    play_by_rulings.extend,
    (inputs.number("days", 1, MAX_DAYS, "More days", initial=3), reason()),
    "They count from its play-by date or, if that has passed, from now. Both players are told.",
    lambda pairing: pairing.status == Pairing.Status.READY and pairing.play_by,
    Preview.NEVER,
    about=sights.PLAY_BY,
)


def add_rulings() -> None:
    ACTIONS["event"].add("postpone", POSTPONE, after="resume")
    ACTIONS["pairing"].add("extend", EXTEND, after="correct")
