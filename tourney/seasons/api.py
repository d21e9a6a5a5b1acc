from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from barpoint.core.actions.action import Action, Actions
from barpoint.core.actions.api import Resource, Route

from ..clubs.access import check_staff
from ..clubs.actions import STAFF
from ..clubs.models import Club
from . import services, tables
from .models import Season

DELETE = Action(
    "Delete a season; its events stay",
    services.delete_season,
    effects=lambda season, by: services.effects_of_deleting(season),
)


class SeasonSerializer(serializers.ModelSerializer[Season]):
    class Meta:
        model = Season
        read_only_fields = ["id", "club"]
        fields = [*read_only_fields, *services.SETTINGS]
        extra_kwargs = {"series": {"pk_field": serializers.IntegerField(min_value=1, max_value=2**62)}}


class SeasonStandingSerializer(serializers.Serializer[Any]):
    member = serializers.IntegerField(source="member_id")
    name = serializers.CharField()
    place = serializers.IntegerField()
    points = serializers.FloatField()
    events = serializers.IntegerField(help_text="How many they took part in.")

    def to_representation(self, row: tables.Row) -> dict[str, Any]:
        # Written out, since the list is unpaged.
        return {
            "member": row.member_id,
            "name": row.name,
            "place": row.place,
            "points": row.points,
            "events": row.events,
        }


class SeasonScoreSerializer(serializers.Serializer[Any]):
    member = serializers.IntegerField()
    event = serializers.IntegerField()
    points = serializers.FloatField()
    counts = serializers.BooleanField(help_text="It is among their `best`.")


class ClubSeasons(Resource[Club]):
    queryset = Club.objects.all()
    serializer_class = SeasonSerializer  # type: ignore[assignment]

    @extend_schema(summary="The club's seasons", responses=SeasonSerializer(many=True))
    @action(detail=True)
    def seasons(self, request: Request, pk: str) -> Response:
        return Response(
            SeasonSerializer(self.get_object().seasons.prefetch_related("series"), many=True).data
        )

    @extend_schema(summary="Add a season", responses={201: SeasonSerializer})
    @seasons.mapping.post
    def add_season(self, request: Request, pk: str) -> Response:
        check_staff(club := self.get_object(), self.caller)
        season = services.create_season(club=club, by=self.caller, **self.body(SeasonSerializer))
        return Response(SeasonSerializer(season).data, 201)


class Seasons(Resource[Season]):
    queryset = Season.objects.select_related("club")
    serializer_class = SeasonSerializer
    declared = Actions("season", Season, {"delete": DELETE}, who=STAFF)
    routes = {"delete": Route(method="delete", status=204)}

    @extend_schema(summary="One season")
    def retrieve(self, request: Request, pk: str) -> Response:
        return self.afresh()

    @extend_schema(summary="Change a season")
    def partial_update(self, request: Request, pk: str) -> Response:
        season = self.get_object()
        check_staff(season.club, self.caller)
        services.change_season(season=season, by=self.caller, **self.body(SeasonSerializer, partial=True))
        return self.afresh()

    @extend_schema(summary="The table, by place", responses=SeasonStandingSerializer(many=True))
    @action(detail=True)
    def standings(self, request: Request, pk: str) -> Response:
        return Response(SeasonStandingSerializer(tables.top(self.get_object()), many=True).data)

    @extend_schema(summary="Everybody's points, event by event", responses=SeasonScoreSerializer(many=True))
    @action(detail=True)
    def scores(self, request: Request, pk: str) -> Response:
        season = self.get_object()
        table = tables.Table(season)
        dropped = table.dropped(table[:])
        rows = season.scores.order_by("started_at", "event_id", "member_id").values(
            "member", "event", "points"
        )
        return Response([{**row, "counts": (row["member"], row["event"]) not in dropped} for row in rows])
