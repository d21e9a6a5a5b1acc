"""Pairings, entrants, calls and the ladder."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from barpoint.core.errors import Forbidden
from barpoint.core.models import User

from ..bux.ladder_tables import ladder_rows, with_figures
from ..events import previews, privacy
from ..events.action_forms import arguments_in
from ..events.all_actions import ACTIONS
from ..events.entries import services as entries
from ..events.history import History
from ..events.results import reports
from ..models import Call, Entrant, Pairing
from . import bodies, serializers
from .base import Resource, documented

LADDER_ROWS = 1000


class Pairings(Resource[Pairing]):
    queryset = Pairing.objects.select_related("event")
    serializer_class = serializers.PairingSerializer
    kind = "pairing"

    def get_queryset(self) -> QuerySet[Pairing]:
        """A result is the commonest write, and its service reads the pairing again under the lock."""
        pairings = super().get_queryset()
        return pairings.only("event__owner", "event__club") if self.action == "result" else pairings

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
        pairing = self.directed()
        arguments = arguments_in(self.body(bodies.Correction), bodies.CORRECTION) | {"reason": "Preview"}
        change = ACTIONS[self.kind]["correct"].change(pairing, self.caller, arguments)
        return Response(serializers.PreviewSerializer(previews.preview(pairing.event_id, change)).data)

    @extend_schema(
        summary="As a player in person: report, confirm or dispute the result", request=bodies.Report
    )
    @action(detail=True, methods=["post"])
    def report(self, request: Request, pk: str) -> Response:
        pairing = self.get_object()
        entrant = reports.entry_of(pairing.event, self.caller)
        reports.report(
            pairing=pairing, entrant=entrant, **arguments_in(self.body(bodies.Report), bodies.REPORT)
        )
        return self.afresh()

    @extend_schema(
        summary="As a player: call the director", request=bodies.Message, responses=serializers.CallSerializer
    )
    @action(detail=True, methods=["post"], url_path="call-director")
    def call_director(self, request: Request, pk: str) -> Response:
        pairing = self.get_object()
        entrant = reports.entry_of(pairing.event, self.caller)
        call = reports.call_director(entrant=entrant, pairing=pairing, **self.body(bodies.Message))
        return Response(serializers.CallSerializer(call).data)


class Entrants(Resource[Entrant]):
    queryset = Entrant.objects.select_related("event", "user")
    serializer_class = serializers.EntrantSerializer
    kind = "entrant"

    @extend_schema(summary="One entrant", responses=serializers.PrivateEntrantSerializer)
    def retrieve(self, request: Request, pk: str) -> Response:
        entrant = self.get_object()
        privacy.refuse_unless(privacy.sees_entrant(entrant, request.user))
        trusted = entrant.event.is_directed_by(request.user) or (
            entrant.user and entrant.user == request.user
        )
        data = serializers.PrivateEntrantSerializer(entrant).data
        return Response(data if trusted else data | {"private_url": None})

    @documented(kind, "edit", "Change a name, rating or seed", {200: serializer_class})
    def partial_update(self, request: Request, pk: str) -> Response:
        return self.perform("edit")

    @documented(kind, "remove", "Strike off an entry that is not in the draw", {204: None})
    def destroy(self, request: Request, pk: str) -> Response:
        return self.perform("remove", lambda returned: Response(status=204))

    @extend_schema(summary="Make a name's entry the caller's, by its private link", request=bodies.Claim)
    @action(detail=False, methods=["post"])
    def claim(self, request: Request) -> Response:
        entrant = entries.entry_for_link(
            self.body(bodies.Claim)["private_url"].rstrip("/").rpartition("/")[2]
        )
        entries.claim(entrant=entrant, user=self.caller)
        return Response(self.get_serializer(self.get_queryset().get(pk=entrant.pk)).data)

    @extend_schema(summary="As a player whom a director entered: agree to play", request=None)
    @action(detail=True, methods=["post"])
    def accept(self, request: Request, pk: str) -> Response:
        entries.accept(entrant=self.get_object(), by=self.caller)
        return self.afresh()

    @extend_schema(
        summary="As a withdrawn player: ask to return",
        request=bodies.Message,
        responses=serializers.CallSerializer,
    )
    @action(detail=True, methods=["post"], url_path="ask-to-return")
    def ask_to_return(self, request: Request, pk: str) -> Response:
        entrant = self.get_object()
        if entrant.user != self.caller:
            raise Forbidden("Only that player can ask to return.")
        call = reports.call_director(entrant=entrant, pairing=None, **self.body(bodies.Message))
        return Response(serializers.CallSerializer(call).data)


class Calls(Resource[Call]):
    queryset = Call.objects.select_related("event")
    serializer_class = serializers.CallSerializer
    kind = "call"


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
        wanted = bodies.Page(data=request.query_params)
        wanted.is_valid(raise_exception=True)
        player = get_object_or_404(with_figures(User.objects.named(username)))
        history = History(player, wanted.validated_data["page"], 100, request.user)
        return Response(serializers.HistorySerializer(history).data)
