from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from barpoint.core.actions.api import Route

from ..events import privacy
from ..events.all_actions import ACTIONS
from ..events.exports import stage_standings_rows
from ..events.loading import as_it_stands
from ..events.stages.stage_running import may_sign_up
from ..models import Stage
from . import serializers
from .base import EventResource


class Stages(EventResource[Stage]):
    queryset = Stage.objects.select_related("event")
    serializer_class = serializers.StageSerializer
    declared = ACTIONS["stage"]
    routes = {
        "change": Route(method="patch", summary="Change a later stage that has not begun"),
        "drop": Route(method="delete", status=204, summary="Drop a later stage that has not begun"),
        "sign-up": Route("entrants", status=201, summary="Sign up, as that player or a director"),
    }

    @extend_schema(summary="One stage")
    def retrieve(self, request: Request, pk: str) -> Response:
        return self.afresh()

    @extend_schema(
        summary="Its standings, by group and place", responses=serializers.StageStandingSerializer(many=True)
    )
    @action(detail=True)
    def standings(self, request: Request, pk: str) -> Response:
        privacy.field_of((stage := self.get_object()).event, request.user)
        return Response(stage_standings_rows(stage))

    @extend_schema(
        summary="Who is in it, may sign up, or is tied for a place", responses=serializers.IntakeSerializer
    )
    @action(detail=True)
    def entrants(self, request: Request, pk: str) -> Response:
        stage = self.get_object()
        stages = as_it_stands(privacy.field_of(stage.event, request.user))
        own = stages[stage.pk]
        intake = {
            "entrants": [player.id for player in own.record.state.players] or sorted(own.record.signed_up),
            "left": sorted(own.record.left),
            "may_sign_up": may_sign_up(stage, stages),
            "ties": own.open_ties,
            "would_qualify": own.would_qualify,
        }
        return Response(serializers.IntakeSerializer(intake).data)
