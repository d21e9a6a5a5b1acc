"""What the events API accepts, apart from directors' actions."""

from rest_framework import serializers

from barpoint.core.actions.forms import Body, body_of
from barpoint.core.actions.inputs import identifier

from ..events import inputs
from ..events.results.actions import FORFEIT, REDRAW
from ..models import Event

CORRECTION = (inputs.Correction(), FORFEIT, REDRAW, inputs.reason(False))

Correction = body_of("Correction", CORRECTION)


class Claim(Body):
    private_url = serializers.CharField(
        max_length=300, help_text="The entry's private link, whole or only its path."
    )


class EventFilter(Body):
    status = serializers.ChoiceField(Event.Status.choices, required=False)
    before = identifier(source="pk__lt", required=False)
