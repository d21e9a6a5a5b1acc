"""What the events API accepts, apart from directors' actions."""

from rest_framework import serializers

from ..events import inputs
from ..events.action_forms import Body, body_of
from ..events.results.actions import FORFEIT, REDRAW
from ..models import Event
from ..models.log import MAX_MESSAGE_LENGTH

REPORT = (inputs.WinnerAndScore(both_may_lose=False),)
MESSAGE = (inputs.text("message", MAX_MESSAGE_LENGTH, required=False),)
CORRECTION = (inputs.Correction(), FORFEIT, REDRAW, inputs.reason(False))

Report = body_of("Report", REPORT)
Message = body_of("Message", MESSAGE)
Correction = body_of("Correction", CORRECTION)


class Claim(Body):
    private_url = serializers.CharField(
        max_length=300, help_text="The entry's private link, whole or only its path."
    )


class EventFilter(Body):
    status = serializers.ChoiceField(Event.Status.choices, required=False)
    before = inputs.identifier(source="pk__lt", required=False)


class Page(Body):
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)
