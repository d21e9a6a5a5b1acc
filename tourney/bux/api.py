"""The ladder, and each player's history."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from barpoint.core.actions.forms import Body
from barpoint.core.api_input import validated
from barpoint.core.models import User

from ..models import BuxEntry, RatingChange
from .history import History
from .ladder import ladder_rows, with_figures

LADDER_ROWS = 1000


class Page(Body):
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)


class LadderRowSerializer(serializers.Serializer[Any]):
    username = serializers.CharField()
    rating = serializers.FloatField()
    experience = serializers.IntegerField()
    bux = serializers.IntegerField()


class EntrySerializer(serializers.Serializer[Any]):
    entrant = serializers.IntegerField(source="pk")
    event = serializers.IntegerField(source="event_id")
    event_name = serializers.CharField(source="event.name")
    place = serializers.IntegerField(source="final_place", allow_null=True)


class ResultSerializer(serializers.Serializer[Any]):
    pairing = serializers.IntegerField(source="pairing.pk")
    event = serializers.IntegerField(source="pairing.event_id")
    decided_at = serializers.DateTimeField(source="pairing.decided_at")
    opponent = serializers.CharField()
    won = serializers.BooleanField()
    scores = serializers.ListField(
        child=serializers.IntegerField(), allow_null=True, help_text="Their own first."
    )


class BuxEntrySerializer(serializers.ModelSerializer[BuxEntry]):
    balance = serializers.IntegerField()

    class Meta:
        model = BuxEntry
        fields = ["created_at", "kind", "club", "event", "stage", "pairing", "amount", "balance"]


class RatingChangeSerializer(serializers.ModelSerializer[RatingChange]):
    class Meta:
        model = RatingChange
        fields = ["created_at", "pairing", "match", "change", "length", "rating_after"]


class HistorySerializer(serializers.Serializer[Any]):
    username = serializers.CharField(source="player.username")
    rating = serializers.FloatField(source="player.rating")
    experience = serializers.IntegerField(source="player.experience")
    bux = serializers.IntegerField(source="player.bux")
    matches = serializers.IntegerField()
    wins = serializers.IntegerField()
    entries = EntrySerializer(many=True)
    results = ResultSerializer(many=True)
    bux_entries = BuxEntrySerializer(many=True)
    rating_changes = RatingChangeSerializer(many=True)


class Ladder(APIView):
    @extend_schema(
        summary=f"The best {LADDER_ROWS:,} players by rating",
        responses=LadderRowSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        return Response(LadderRowSerializer(ladder_rows("rating")[:LADDER_ROWS], many=True).data)


class PlayerHistory(APIView):
    @extend_schema(
        summary="A player's figures, and their latest events, results, Bux and rating changes",
        parameters=[OpenApiParameter("page", int, description="Earlier ones, 100 of each at a time.")],
        responses=HistorySerializer,
    )
    def get(self, request: Request, username: str) -> Response:
        wanted = validated(Page, request.query_params)
        player = get_object_or_404(with_figures(User.objects.named(username)))
        history = History(player, wanted["page"], 100, request.user)
        return Response(HistorySerializer(history).data)
