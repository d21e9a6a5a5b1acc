from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from barpoint.core.accounts.services import current_user
from barpoint.core.additions import Variables
from games.live.store import get_match
from games.models import Match

from . import reviewing
from .grades import GRADES, SKILL_LEVELS


def review_panel(match: Match, viewer: object) -> Variables:
    return {"grades": GRADES, "skill_levels": SKILL_LEVELS} if match.is_finished else None


class ReviewSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(["none", "running", "done"])
    progress = serializers.FloatField(help_text="From 0 to 1, for the quick pass and then for the check.")
    quick_result = serializers.DictField(allow_null=True, help_text="Hard's result, while Expert checks it.")
    result = serializers.DictField(allow_null=True)


class MatchReview(APIView):
    @extend_schema(responses=ReviewSerializer)
    def get(self, request: Request, match_id: int) -> Response:
        """The review of a finished match, or how far it has got."""
        return Response(reviewing.report(get_match(match_id)))

    @extend_schema(request=None, responses={202: ReviewSerializer})
    def post(self, request: Request, match_id: int) -> Response:
        """Have a finished match reviewed, or an unchecked review checked. Asking again changes nothing."""
        match = get_match(match_id)
        reviewing.request_review(match=match, user=current_user(request))
        return Response(reviewing.report(match), status=202)
