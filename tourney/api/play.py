"""Pairings, entrants and calls."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from barpoint.core.actions.api import Route
from barpoint.core.actions.forms import arguments_in

from ..events import privacy
from ..events.all_actions import ACTIONS
from ..events.entries import services as entries
from ..models import DirectorCall, Entrant, Pairing
from . import bodies, serializers
from .base import EventResource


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
