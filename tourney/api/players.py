"""What a player does: with an account, and under a private link's key."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from barpoint.core.actions.api import Resource, Route

from ..events import player_actions, privacy
from ..events.exports import entrants_in_order
from ..models import Entrant, Pairing, Stage
from .base import ByPrivateLink, OnePass
from .events import entrants_for
from .serializers import CallSerializer, EntrantSerializer, PairingSerializer, StageSerializer

ASK_TO_RETURN = Route("ask-to-return", CallSerializer)


class OwnEntrants(Resource[Entrant]):
    queryset = Entrant.objects.select_related("event", "user")
    serializer_class = EntrantSerializer
    declared = player_actions.ENTRY
    # An account does the first three by the calls that it shares with directors.
    routes = {"check-in": None, "leave": None, "withdraw": None, "return": ASK_TO_RETURN}


class OwnPairings(Resource[Pairing]):
    queryset = Pairing.objects.select_related("event")
    serializer_class = PairingSerializer
    declared = player_actions.PAIRING
    # To confirm is to make the same report.
    routes = {"confirm": None, "call": Route("call-director", CallSerializer)}


class PassEntrants(OnePass):
    queryset = Entrant.objects.all()
    serializer_class = EntrantSerializer
    declared = player_actions.ENTRY
    routes = {"leave": Route(status=204), "return": ASK_TO_RETURN}

    def get_object(self) -> Entrant:
        return self.caller

    @extend_schema(summary="The entry that a private link leads to")
    def retrieve(self, request: Request, key: str) -> Response:
        return self.afresh()

    @extend_schema(summary="Who is entered, as its page shows", responses=EntrantSerializer(many=True))
    @action(detail=True)
    def entrants(self, request: Request, key: str) -> Response:
        event = self.caller.event
        shown = entrants_in_order(event) if privacy.withholds_entries(event) else entrants_for(event, None)
        return Response(EntrantSerializer(shown, many=True).data)


class PassPairings(ByPrivateLink, OwnPairings):
    @extend_schema(summary="The entry's own pairings")
    def list(self, request: Request, key: str) -> Response:
        entrant = self.caller
        own = entrant.event.pairings.of(entrant).select_related("match").order_by("pk")
        return Response(PairingSerializer(own, many=True).data)


class PassStages(ByPrivateLink):
    queryset = Stage.objects.all()
    serializer_class = StageSerializer
    declared = player_actions.STAGE

    def get_queryset(self) -> QuerySet[Stage]:
        return self.caller.event.stages.all()
