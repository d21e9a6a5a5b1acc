from datetime import datetime, timedelta
from typing import Any

from django.db.models import F
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from barpoint.core.actions.api import Resource
from barpoint.core.actions.forms import Body
from barpoint.core.actions.inputs import identifier
from barpoint.core.api_input import validated
from barpoint.core.timekeeping import now

from ..api.serializers import EventSerializer, NewEventSerializer
from ..clubs.access import check_staff
from ..clubs.models import Club
from ..models import Event
from ..models.log import MAX_MESSAGE_LENGTH
from ..money.api import PotSerializer
from ..money.terms import MAX_POTS
from . import club_calendar, services
from .models import MAX_DAYS_AHEAD, Series

YEAR = timedelta(days=366)


class WallClockField(serializers.DateTimeField):
    """The club's local time, such as 2027-03-02T20:00."""

    def enforce_timezone(self, value: datetime) -> datetime:
        if value.tzinfo:
            raise serializers.ValidationError(
                "Give the club's local time with no offset, as 2027-03-02T20:00."
            )
        return value


class SeriesEventSerializer(NewEventSerializer):
    stages_like = serializers.PrimaryKeyRelatedField(
        queryset=Event.objects.all(),
        pk_field=identifier(),
        required=False,
        help_text="Copy its later stages.",
    )

    class Meta(NewEventSerializer.Meta):
        fields = [*NewEventSerializer.Meta.fields, "stages_like"]

    def validate(self, body: dict[str, Any]) -> dict[str, Any]:
        return body if self.root.partial else super().validate(body)


class SeriesBodySerializer(Body):
    event = SeriesEventSerializer()
    first = WallClockField(help_text="The club's local time.")
    rule = serializers.CharField(help_text="An RFC 5545 RRULE.")
    days_ahead = serializers.IntegerField(min_value=1, max_value=MAX_DAYS_AHEAD, required=False)
    pots = serializers.ListField(child=PotSerializer(), max_length=MAX_POTS, required=False)
    stopped = serializers.BooleanField(required=False)

    def validate_pots(self, pots: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if any("fee" not in pot or "split" not in pot for pot in pots):  # A PATCH waives nested fields too.
            raise serializers.ValidationError("Each pot needs its fee and its split.")
        return pots


class SeriesSerializer(serializers.ModelSerializer[Series]):
    event = serializers.DictField(source="settings")
    first = WallClockField()

    class Meta:
        model = Series
        fields = [
            "id",
            "club",
            "event",
            "later_stages",
            "first",
            "rule",
            "days_ahead",
            "pots",
            "stopped",
            "stalled",
        ]


class SeriesDateSerializer(Body):
    date = WallClockField(help_text="One of its dates in the coming year, in the club's local time.")
    reason = serializers.CharField(max_length=MAX_MESSAGE_LENGTH, required=False, help_text="For a skip.")


class ClubEventSerializer(Body):
    id = serializers.IntegerField()
    name = serializers.CharField()
    starts_at = serializers.DateTimeField(allow_null=True)
    started_at = serializers.DateTimeField(allow_null=True)
    status = serializers.ChoiceField(Event.Status.choices)
    series = serializers.IntegerField(allow_null=True)


class Period(Body):
    since = serializers.DateTimeField(required=False, help_text="By default a year ago.")
    until = serializers.DateTimeField(required=False)


class ClubCalendar(Resource[Club]):
    queryset = Club.objects.all()
    serializer_class = SeriesBodySerializer

    def run_by_caller(self) -> Club:
        check_staff(club := self.get_object(), self.caller)
        return club

    @extend_schema(
        summary="The club's events, by start time",
        parameters=[Period],
        responses=ClubEventSerializer(many=True),
    )
    @action(detail=True)
    def events(self, request: Request, pk: str) -> Response:
        period = validated(Period, request.query_params)
        events = club_calendar.events_between(self.get_object(), **{"since": now() - YEAR} | period)
        rows = events.values(
            "id", "name", "starts_at", "started_at", "status", series=F("occurrence__series")
        )
        return Response(ClubEventSerializer(rows, many=True).data)

    @extend_schema(summary="The club's series, for its staff", responses=SeriesSerializer(many=True))
    @action(detail=True, permission_classes=[IsAuthenticated])
    def series(self, request: Request, pk: str) -> Response:
        return Response(SeriesSerializer(self.run_by_caller().series.all(), many=True).data)

    @extend_schema(summary="Add a series, and make its first events", responses={201: SeriesSerializer})
    @series.mapping.post
    def add_series(self, request: Request, pk: str) -> Response:
        series = services.create_series(
            club=self.run_by_caller(), by=self.caller, **self.body(SeriesBodySerializer)
        )
        return Response(SeriesSerializer(series).data, 201)


class AllSeries(Resource[Series]):
    queryset = Series.objects.select_related("club")
    serializer_class = SeriesSerializer
    permission_classes = [IsAuthenticated]

    def get_object(self) -> Series:
        series = super().get_object()
        check_staff(series.club, self.caller)
        return series

    def on_date(self) -> dict[str, Any]:
        return {
            "series": self.get_object(),
            "by": self.caller,
            "local": self.body(SeriesDateSerializer)["date"],
        }

    @extend_schema(summary="One series, for its club's staff")
    def retrieve(self, request: Request, pk: str) -> Response:
        return self.afresh()

    @extend_schema(
        summary="Change a series, and its events that nobody has entered", request=SeriesBodySerializer
    )
    def partial_update(self, request: Request, pk: str) -> Response:
        series = self.get_object()
        services.change_series(series=series, by=self.caller, **self.body(SeriesBodySerializer, partial=True))
        return self.afresh()

    @extend_schema(summary="Skip one date", request=SeriesDateSerializer)
    @action(detail=True, methods=["post"])
    def skip(self, request: Request, pk: str) -> Response:
        services.skip_date(**self.on_date(), reason=self.body(SeriesDateSerializer).get("reason", ""))
        return self.afresh()

    @extend_schema(summary="Restore a date that was skipped", request=SeriesDateSerializer)
    @action(detail=True, methods=["post"])
    def restore(self, request: Request, pk: str) -> Response:
        services.restore_date(**self.on_date())
        return self.afresh()

    @extend_schema(
        summary="One date's event, made early if need be",
        request=SeriesDateSerializer,
        responses=EventSerializer,
    )
    @action(detail=True, methods=["post"])
    def event(self, request: Request, pk: str) -> Response:
        return Response(EventSerializer(services.event_on(**self.on_date())).data)
