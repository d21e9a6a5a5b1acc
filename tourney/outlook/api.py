from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from barpoint.core.admission import Work
from barpoint.core.errors import Conflict
from barpoint.core.timekeeping import now

from ..events import privacy
from ..models import Event
from . import services


class ChanceSerializer(serializers.Serializer[object]):
    entrant = serializers.IntegerField()
    chance = serializers.FloatField(help_text="Of first place, from 0 to 1. A shared one counts in part.")


class MinutesLeftSerializer(serializers.Serializer[object]):
    p10 = serializers.FloatField()
    p50 = serializers.FloatField()
    p90 = serializers.FloatField()


class VerdictSerializer(serializers.Serializer[object]):
    entrant = serializers.IntegerField()
    stage = serializers.IntegerField()
    qualified = serializers.BooleanField(help_text="Proved to go on to that stage, or proved not to.")


class NextMatchSerializer(serializers.Serializer[object]):
    entrant = serializers.IntegerField()
    minutes = serializers.FloatField()


class OutlookSerializer(serializers.Serializer[object]):
    chances = ChanceSerializer(
        many=True, help_text="Best first. Empty, but for directors, while they are hidden."
    )
    chances_hidden = serializers.BooleanField()
    exact = serializers.BooleanField(help_text="The chances are worked out, and not counted from the trials.")
    trials = serializers.IntegerField(help_text="Fewer in a large field.")
    minutes_left = MinutesLeftSerializer(
        help_text="Of play: from now, from the start, or from the end of a pause."
    )
    verdicts = VerdictSerializer(many=True)
    next_matches = NextMatchSerializer(many=True, help_text="For those who are not at a table.")


@Work.FORECAST.mark
class EventOutlook(APIView):
    @extend_schema(summary="Each player's chance, and the time that is left", responses=OutlookSerializer)
    def get(self, request: Request, id: int) -> Response:
        event = privacy.field_of(get_object_or_404(Event, pk=id), request.user)
        outlook = services.current(event)
        forecast = outlook.forecast
        if forecast is None or outlook.made_at is None:
            raise Conflict("The event is being changed. Ask again.")
        passed = (now() - outlook.made_at).total_seconds() / 60 if event.status == Event.Status.RUNNING else 0

        def left(minutes: float) -> float:
            return round(max(minutes - passed, minutes / 2), 1)

        is_hidden = event.hide_chances and not event.is_directed_by(request.user)
        chances = [] if is_hidden else sorted(forecast.chances.items(), key=lambda pair: (-pair[1], pair[0]))
        answer = {
            "chances": [{"entrant": entrant, "chance": chance} for entrant, chance in chances],
            "chances_hidden": event.hide_chances,
            "exact": forecast.exact,
            "trials": forecast.trials,
            "minutes_left": {
                name: left(minutes) for name, minutes in forecast.minutes_left._asdict().items()
            },
            "verdicts": [
                {"entrant": entrant, **verdict._asdict()} for entrant, verdict in forecast.verdicts.items()
            ],
            "next_matches": [
                {"entrant": e, "minutes": left(minutes)} for e, minutes in forecast.next_match.items()
            ],
        }
        return Response(OutlookSerializer(answer).data)
