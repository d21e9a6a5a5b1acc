"""A league's fixtures. Each has the id of its pairing, and is for its two players and the directors."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from barpoint.core.actions.api import Resource, Route
from barpoint.core.actions.forms import Body
from barpoint.core.actions.inputs import identifier
from barpoint.core.api_input import validated
from barpoint.core.errors import Forbidden

from ..api.base import PASS, ByPrivateLink
from ..api.serializers import PairingSerializer
from ..models import Event, Pairing
from ..pages.addresses import full_address
from . import feeds
from .actions import FIXTURE
from .listing import fixtures_of, pairings_of, with_details
from .models import Fixture, Step


class FixtureStepSerializer(serializers.ModelSerializer[Step]):
    times = serializers.ListField(child=serializers.DateTimeField(), source="moments")

    class Meta:
        model = Step
        fields = ["entrant", "kind", "times", "note", "at"]


class FixtureSerializer(serializers.ModelSerializer[Fixture]):
    id = serializers.IntegerField(source="pk")
    event = serializers.IntegerField(source="pairing.event_id")
    pairing = PairingSerializer()
    overdue = serializers.BooleanField(source="pairing.is_overdue")
    offered_times = serializers.ListField(child=serializers.DateTimeField())
    ready = serializers.SerializerMethodField(help_text="The entrants who are waiting to play now.")
    history = FixtureStepSerializer(many=True, source="steps")

    class Meta:
        model = Fixture
        fields = [
            *("id", "event", "pairing", "overdue", "offered_times", "offered_by", "agreed_at"),
            *("ready", "history"),
        ]

    def get_ready(self, fixture: Fixture) -> list[int]:
        return [entrant.pk for entrant in fixture.pairing.entrants if fixture.ready_until(entrant)]


class FixtureFilter(Body):
    event = identifier(required=False, help_text="Its directors get every fixture, and others their own.")
    overdue = serializers.BooleanField(required=False, help_text="Only those that are at the desk.")


class FixtureFeed(Body):
    url = serializers.URLField()


class Fixtures(Resource[Fixture]):
    queryset = with_details(Fixture.objects.all())
    serializer_class = FixtureSerializer
    declared = FIXTURE
    routes = {"accept-time": Route("accept")}

    def subject(self) -> Pairing:
        return get_object_or_404(Pairing, pk=self.kwargs["pk"])


class PassFixtures(ByPrivateLink, Fixtures):
    @extend_schema(summary="The entry's fixtures, soonest play-by date first")
    def list(self, request: Request, key: str) -> Response:
        return Response(FixtureSerializer(fixtures_of(self.caller), many=True).data)


class OwnFixtures(Fixtures):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="The caller's fixtures, soonest play-by date first", parameters=[FixtureFilter])
    def list(self, request: Request) -> Response:
        wanted = validated(FixtureFilter, request.query_params)
        found, directs = self.get_queryset(), False
        if "event" in wanted:
            event = get_object_or_404(Event, pk=wanted["event"])
            found, directs = found.filter(pairing__event=event), event.is_directed_by(self.caller)
        if not directs:
            found = found.filter(pairing__in=pairings_of(self.caller))
        only_overdue = wanted.get("overdue")
        listed = [fixture for fixture in found if fixture.pairing.is_overdue or not only_overdue]
        return Response(FixtureSerializer(listed, many=True).data)

    @extend_schema(summary="One fixture, with who proposed what and who came")
    def retrieve(self, request: Request, pk: str) -> Response:
        pairing = self.get_object().pairing
        plays = any(entrant.user_id == self.caller.pk for entrant in pairing.entrants)
        if not (plays or pairing.event.is_directed_by(self.caller)):
            raise Forbidden("Only its two players and the event's directors can see a fixture.")
        return self.afresh()

    @extend_schema(
        summary="The address of the caller's calendar. POST replaces it", request=None, responses=FixtureFeed
    )
    @action(detail=False, methods=["get", "post"])
    def feed(self, request: Request) -> Response:
        if request.method == "POST":
            feeds.replace_feed(user=self.caller)
        return Response({"url": full_address(request, feeds.feed_path(self.caller))})


router = SimpleRouter()
router.register("fixtures", OwnFixtures)
router.register(f"{PASS}/fixtures", PassFixtures, "pass-fixture")
