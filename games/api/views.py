from django.db.models import Q
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from barpoint.core.accounts.services import current_user
from barpoint.core.admission import plays
from barpoint.core.api_input import validated

from .. import engine
from ..live import snapshot
from ..live.store import get_match
from ..live.table import Table
from ..models import Match, still_seated
from ..services import chat, play, records, tables
from ..views import download
from . import serializers as shapes

LISTED = 200


class Variants(APIView):
    @extend_schema(responses=shapes.VariantSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Every variant. The first value of a house rule is its default."""
        return Response(shapes.VariantSerializer(engine.all_variants(), many=True).data)


class Matches(APIView):
    @extend_schema(
        operation_id="matches_list",
        parameters=[shapes.MatchFilter],
        responses=shapes.MatchSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """The newest 200 tables that have an open seat or are in play."""
        if validated(shapes.MatchFilter, request.query_params).get("mine"):
            matches = still_seated(current_user(request).pk)
        else:
            matches = Match.objects.filter(Q(status=Match.Status.PLAYING) | Q(status="open", invite=""))
        return Response(shapes.MatchSerializer(matches.order_by("-pk")[:LISTED], many=True).data)

    @extend_schema(request=shapes.NewTableSerializer, responses={201: shapes.NewMatchSerializer})
    def post(self, request: Request) -> Response:
        """Open a table. It starts once every person at it has sent `ready`."""
        match = tables.open_table(
            host=current_user(request), **validated(shapes.NewTableSerializer, request.data)
        )
        return Response(shapes.NewMatchSerializer(match).data, status=201)


class MatchState(APIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, match_id: int) -> Response:
        """The state that a socket is sent, and the caller's `seat`."""
        match = get_match(match_id)
        return Response(snapshot.state(Table(match)) | {"seat": match.seat_of(request.user)})


class Join(APIView):
    @extend_schema(request=shapes.JoinSerializer, responses=shapes.MatchSerializer)
    def post(self, request: Request, match_id: int) -> Response:
        """Take the open seat."""
        given = validated(shapes.JoinSerializer, request.data)
        match = tables.take_seat(match_id=match_id, user=current_user(request), **given)
        return Response(shapes.MatchSerializer(match).data)


@plays
class Actions(APIView):
    @extend_schema(request=shapes.CommandSerializer, responses=shapes.AckSerializer)
    def post(self, request: Request, match_id: int) -> Response:
        """Act at the table. The answer comes once the action is stored."""
        command = play.parse_command(request.data if isinstance(request.data, dict) else {})
        number = play.act(match_id=match_id, user=current_user(request), command=command)
        state = snapshot.state(Table(get_match(match_id)))
        return Response({"id": command.id, "number": number, "state": state})


class Plays(APIView):
    @extend_schema(responses=shapes.PlaySerializer(many=True))
    def get(self, request: Request, match_id: int) -> Response:
        """The legal plays of the roll on the board."""
        return Response(
            [
                {
                    "text": str(legal),
                    "steps": [step[:2] for step in legal.steps],
                    "position_id": legal.board.position_id,
                    "result": legal.result,
                }
                for legal in play.game_of(get_match(match_id)).legal_plays()
            ]
        )


class Chat(APIView):
    @extend_schema(parameters=[shapes.JoinSerializer], responses=shapes.RemarkSerializer(many=True))
    def get(self, request: Request, match_id: int) -> Response:
        """The last 100 remarks that the caller may see."""
        invite = validated(shapes.JoinSerializer, request.query_params)
        remarks = chat.history(match=get_match(match_id), user=request.user, **invite)
        return Response(shapes.RemarkSerializer(remarks, many=True).data)

    @extend_schema(
        parameters=[shapes.JoinSerializer],
        request=shapes.SaySerializer,
        responses={201: shapes.RemarkSerializer},
    )
    def post(self, request: Request, match_id: int) -> Response:
        """Say something at the table."""
        said = validated(shapes.SaySerializer, request.data)
        invite = validated(shapes.JoinSerializer, request.query_params)
        remark = chat.say(match_id=match_id, user=current_user(request), **said, **invite)
        return Response(shapes.RemarkSerializer(remark).data, status=201)


class Record(APIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, match_id: int) -> Response:
        """The match with its whole log."""
        return Response(records.record(get_match(match_id)))


class MatFile(APIView):
    @extend_schema(responses={(200, "text/plain"): OpenApiTypes.STR})
    def get(self, request: Request, match_id: int) -> HttpResponse:
        """The match as a .mat transcript."""
        return download(records.export(get_match(match_id), "mat"))
