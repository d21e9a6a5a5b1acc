"""Pairings, entrants, calls and the ladder."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from barpoint.core.actions.api import Route
from barpoint.core.actions.forms import arguments_in
from barpoint.core.api_input import validated
from barpoint.core.models import User

from ..bux.ladder_tables import ladder_rows, with_figures
from ..events import privacy
from ..events.all_actions import ACTIONS
from ..events.entries import services as entries
from ..events.history import History
from ..models import DirectorCall, Entrant, Pairing
from . import bodies, serializers
from .base import EventResource

LADDER_ROWS = 1000


class Pairings(EventResource[Pairing]):
    queryset = Pairing.objects.select_related("event")
    serializer_class = serializers.PairingSerializer
    declared = ACTIONS["pairing"]

    def get_queryset(self) -> QuerySet[Pairing]:
        """A result is the commonest write, and its service reads the pairing again under the lock."""
        pairings = super().get_queryset()
        return pairings.only("event__owner", "event__club") if self.action == "do_result" else pairings

    @extend_schema(summary="One pairing")
    def retrieve(self, request: Request, pk: str) -> Response:
        return self.afresh()

    @extend_schema(
        summary="What a correction would void. Nothing changes",
        request=bodies.Correction,
        responses=serializers.PreviewSerializer,
    )
    @action(detail=True, methods=["post"], url_path="preview-correction")
    def preview_correction(self, request: Request, pk: str) -> Response:
        attempt = self.declared.attempt("correct", self.get_object(), self.caller)
        attempt.arguments |= arguments_in(self.body(bodies.Correction), bodies.CORRECTION) | {
            "reason": "Preview"
        }
        return Response(serializers.PreviewSerializer(attempt.preview()).data)


class Entrants(EventResource[Entrant]):
    queryset = Entrant.objects.select_related("event", "user")
    serializer_class = serializers.EntrantSerializer
    declared = ACTIONS["entrant"]
    routes = {
        "edit": Route(method="patch", summary="Change a name, rating or seed"),
        "remove": Route(method="delete", status=204, summary="Strike off an entry that is not in the draw"),
    }

    @extend_schema(summary="One entrant", responses=serializers.PrivateEntrantSerializer)
    def retrieve(self, request: Request, pk: str) -> Response:
        entrant = self.get_object()
        privacy.refuse_unless(privacy.sees_entrant(entrant, request.user))
        trusted = entrant.event.is_directed_by(request.user) or (
            entrant.user and entrant.user == request.user
        )
        data = serializers.PrivateEntrantSerializer(entrant).data
        return Response(data if trusted else data | {"private_url": None})

    @extend_schema(summary="Make a name's entry the caller's, by its private link", request=bodies.Claim)
    @action(detail=False, methods=["post"])
    def claim(self, request: Request) -> Response:
        entrant = entries.entry_for_link(
            self.body(bodies.Claim)["private_url"].rstrip("/").rpartition("/")[2]
        )
        entries.claim(entrant=entrant, user=self.caller)
        return Response(self.get_serializer(self.get_queryset().get(pk=entrant.pk)).data)


class Calls(EventResource[DirectorCall]):
    queryset = DirectorCall.objects.select_related("event")
    serializer_class = serializers.CallSerializer
    declared = ACTIONS["call"]


class Ladder(APIView):
    @extend_schema(
        summary=f"The best {LADDER_ROWS:,} players by rating",
        responses=serializers.LadderRowSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        return Response(serializers.LadderRowSerializer(ladder_rows("rating")[:LADDER_ROWS], many=True).data)


class PlayerHistory(APIView):
    @extend_schema(
        summary="A player's figures, and their latest events, results, Bux and rating changes",
        parameters=[OpenApiParameter("page", int, description="Earlier ones, 100 of each at a time.")],
        responses=serializers.HistorySerializer,
    )
    def get(self, request: Request, username: str) -> Response:
        wanted = validated(bodies.Page, request.query_params)
        player = get_object_or_404(with_figures(User.objects.named(username)))
        history = History(player, wanted["page"], 100, request.user)
        return Response(serializers.HistorySerializer(history).data)
