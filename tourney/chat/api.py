from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.views import APIView

from barpoint.core.accounts.services import current_user
from barpoint.core.actions.api import Resource, Route
from games.services.chat import HISTORY

from ..api.base import OnePass
from ..models import Event
from . import services
from .actions import LOBBY
from .stream import item_of, stream_of


class LobbyItemSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(["chat", "announcement", "round", "start", "stop", "event"])
    at = serializers.DateTimeField()
    text = serializers.CharField()
    author = serializers.CharField()
    line = serializers.IntegerField(allow_null=True, help_text="The id of a line of chat.")
    by_staff = serializers.BooleanField()
    deleted = serializers.BooleanField()
    play_by = serializers.DateTimeField(allow_null=True, help_text="Of a league's round.")


class Lobby(Resource[Event]):
    queryset = Event.objects.all()
    permission_classes = [IsAuthenticated]
    declared = LOBBY
    routes = {"say": Route("lobby", LobbyItemSerializer, 201)}

    @extend_schema(
        summary=f"The latest {HISTORY} items of an event's lobby, oldest first",
        responses=LobbyItemSerializer(many=True),
    )
    @action(detail=True)
    def lobby(self, request: Request, **path: str) -> Response:
        services.check_may_read(event := self.get_object(), self.caller)
        return Response(LobbyItemSerializer(stream_of(event), many=True).data)

    def answer(self, route: Route, returned: Any) -> Response:
        return super().answer(route, item_of(returned))


class PassLobby(OnePass, Lobby):
    def get_object(self) -> Event:
        return self.caller.event


class LobbyLine(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="As staff: delete a line", responses={204: None})
    def delete(self, request: Request, pk: int, line: int) -> Response:
        services.delete(event=get_object_or_404(Event, pk=pk), by=current_user(request), line_id=line)
        return Response(status=204)


router = SimpleRouter()
router.register("events", Lobby, "lobby")
router.register("passes", PassLobby, "pass-lobby")
