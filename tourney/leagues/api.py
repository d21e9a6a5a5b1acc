"""A league's fixtures. Each has the id of its pairing, and is for its two players and the directors."""

from collections.abc import Callable
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from barpoint.core.errors import Forbidden

from ..api.base import Resource
from ..api.serializers import PairingSerializer
from ..events.action_forms import Body
from ..events.inputs import identifier
from ..events.results import reports, transcripts
from ..models import Event, Pairing
from ..pages.addresses import full_address
from . import arranging, feeds
from .listing import pairings_of, with_details
from .models import MAX_NOTE_LENGTH, Fixture, Step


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


class Proposal(Body):
    times = serializers.ListField(
        child=serializers.DateTimeField(), min_length=1, max_length=arranging.MAX_TIMES
    )
    note = serializers.CharField(max_length=MAX_NOTE_LENGTH, required=False, allow_blank=True)


class Acceptance(Body):
    time = serializers.DateTimeField()


class OwnTranscript(Body):
    file = serializers.FileField(allow_empty_file=True)
    left = identifier(required=False, help_text="The entrant in its left column, if the names do not say.")


class FixtureFeed(Body):
    url = serializers.URLField()


class Fixtures(Resource[Fixture]):
    queryset = with_details(Fixture.objects.all())
    serializer_class = FixtureSerializer
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="The caller's fixtures, soonest play-by date first", parameters=[FixtureFilter])
    def list(self, request: Request) -> Response:
        wanted = FixtureFilter(data=request.query_params)
        wanted.is_valid(raise_exception=True)
        found, directs = self.get_queryset(), False
        if "event" in wanted.validated_data:
            event = get_object_or_404(Event, pk=wanted.validated_data["event"])
            found, directs = found.filter(pairing__event=event), event.is_directed_by(self.caller)
        if not directs:
            found = found.filter(pairing__in=pairings_of(self.caller))
        only_overdue = wanted.validated_data.get("overdue")
        listed = [fixture for fixture in found if fixture.pairing.is_overdue or not only_overdue]
        return Response(FixtureSerializer(listed, many=True).data)

    @extend_schema(summary="One fixture, with who proposed what and who came")
    def retrieve(self, request: Request, pk: str) -> Response:
        pairing = self.get_object().pairing
        plays = any(entrant.user_id == self.caller.pk for entrant in pairing.entrants)
        if not (plays or pairing.event.is_directed_by(self.caller)):
            raise Forbidden("Only its two players and the event's directors can see a fixture.")
        return self.afresh()

    def _as_player(self, service: Callable[..., Any], shape: type[Body] = Body) -> Response:
        pairing = get_object_or_404(Pairing, pk=self.kwargs["pk"])
        entrant = reports.entry_of(pairing.event, self.caller)
        if entrant.pk not in pairing.seats:
            raise Forbidden("Only its two players can do that for a pairing.")
        service(pairing=pairing, entrant=entrant, **self.body(shape))
        return self.afresh()

    @extend_schema(summary="Propose times, in place of any that are on offer or agreed", request=Proposal)
    @action(detail=True, methods=["post"])
    def propose(self, request: Request, pk: str) -> Response:
        return self._as_player(arranging.propose, Proposal)

    @extend_schema(summary="Accept one of the opponent's times", request=Acceptance)
    @action(detail=True, methods=["post"])
    def accept(self, request: Request, pk: str) -> Response:
        return self._as_player(arranging.accept, Acceptance)

    @extend_schema(summary="Be ready to play. Online, the table opens when both are", request=None)
    @action(detail=True, methods=["post"])
    def ready(self, request: Request, pk: str) -> Response:
        return self._as_player(arranging.say_ready)

    @extend_schema(summary="No longer be ready", request=None)
    @action(detail=True, methods=["post"], url_path="stop-waiting")
    def stop_waiting(self, request: Request, pk: str) -> Response:
        return self._as_player(arranging.stop_waiting)

    @extend_schema(summary="Attach the transcript of a match played elsewhere", request=OwnTranscript)
    @action(detail=True, methods=["post"])
    def transcript(self, request: Request, pk: str) -> Response:
        return self._as_player(transcripts.attach_own, OwnTranscript)

    @extend_schema(
        summary="The address of the caller's calendar. POST replaces it", request=None, responses=FixtureFeed
    )
    @action(detail=False, methods=["get", "post"])
    def feed(self, request: Request) -> Response:
        if request.method == "POST":
            feeds.replace_feed(user=self.caller)
        return Response({"url": full_address(request, feeds.feed_path(self.caller))})


router = SimpleRouter()
router.register("fixtures", Fixtures)
