from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from barpoint.core.accounts.services import current_user
from games.services.chat import HISTORY, MAX_CHARACTERS

from ..models import Event
from . import chat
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


class LobbyLineSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(max_length=MAX_CHARACTERS)


class Lobby(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(
        summary=f"The latest {HISTORY} items of an event's lobby, oldest first",
        responses=LobbyItemSerializer(many=True),
    )
    def get(self, request: Request, pk: int) -> Response:
        event = get_object_or_404(Event, pk=pk)
        chat.check_may_read(event, current_user(request))
        return Response(LobbyItemSerializer(stream_of(event), many=True).data)

    @extend_schema(summary="Say something", request=LobbyLineSerializer, responses={201: LobbyItemSerializer})
    def post(self, request: Request, pk: int) -> Response:
        event, user = get_object_or_404(Event, pk=pk), current_user(request)
        chat.check_may_write(event, user)
        body = LobbyLineSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        line = chat.say(event=event, person=user, text=body.validated_data["text"])
        return Response(LobbyItemSerializer(item_of(line)).data, status=201)


class LobbyLine(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="As staff: delete a line", responses={204: None})
    def delete(self, request: Request, pk: int, line: int) -> Response:
        chat.delete(event=get_object_or_404(Event, pk=pk), by=current_user(request), line_id=line)
        return Response(status=204)
