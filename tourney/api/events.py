from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from barpoint.core.errors import Refusal

from ..exports import pairings_in_order, standings_rows
from ..models import Entrant, Event
from ..services import adjudication, entries, running, setup
from . import bodies, serializers
from .base import Resource, command

PAGE = 100


class Events(Resource[Event]):
    queryset = Event.objects.all()
    serializer_class = serializers.EventSerializer
    argument = "event"

    @extend_schema(
        summary=f"The newest {PAGE} events",
        parameters=[
            OpenApiParameter("status", enum=Event.Status.values),
            OpenApiParameter("before", int, description="Only events with a lower id: the next page."),
        ],
    )
    def list(self, request: Request) -> Response:
        events = Event.objects.prefetch_related("directors").order_by("-pk")
        wanted = bodies.EventFilter(data=request.query_params)
        wanted.is_valid(raise_exception=True)
        return Response(self.get_serializer(events.filter(**wanted.validated_data)[:PAGE], many=True).data)

    @extend_schema(summary="Create an event, and become its director")
    def create(self, request: Request) -> Response:
        event = setup.create_event(by=self.caller, **self.body(self.serializer_class))
        return Response(self.get_serializer(event).data, status=201)

    @extend_schema(summary="One event")
    def retrieve(self, request: Request, pk: str) -> Response:
        return self.afresh()

    @extend_schema(summary="Change an event's settings")
    def partial_update(self, request: Request, pk: str) -> Response:
        event = self.directed()
        setup.change_event(event=event, by=self.caller, **self.body(self.serializer_class, partial=True))
        return self.afresh()

    @extend_schema(summary="Everyone entered", responses=serializers.EntrantSerializer(many=True))
    @action(detail=True)
    def entrants(self, request: Request, pk: str) -> Response:
        entered = self.get_object().entrants.select_related("user").order_by("pk")
        return Response(serializers.EntrantSerializer(entered, many=True).data)

    @extend_schema(
        summary="Enter a name, a computer player or an account; with none of them, the caller joins",
        request=bodies.NewEntrant,
        responses={201: serializers.PrivateEntrantSerializer},
    )
    @entrants.mapping.post
    def enter(self, request: Request, pk: str) -> Response:
        event, body = self.get_object(), self.body(bodies.NewEntrant)
        entrant: Entrant
        if body.keys() & {"name", "bot", "username"}:
            entrant = entries.add_entrant(event=event, by=self.caller, **body)
        elif any(body.values()):
            raise Refusal("A rating or a seed goes with a name, a bot or a username.")
        else:
            entrant = entries.join(event=event, user=self.caller)
        return Response(serializers.PrivateEntrantSerializer(entrant).data, status=201)

    @extend_schema(
        summary="Enter every name of a CSV or xlsx file, or none",
        request=bodies.Roster,
        responses={201: serializers.PrivateEntrantSerializer(many=True)},
    )
    @action(detail=True, methods=["post"], parser_classes=[MultiPartParser])
    def roster(self, request: Request, pk: str) -> Response:
        event = self.directed()
        entered = entries.add_roster(event=event, by=self.caller, roster=self.body(bodies.Roster)["file"])
        return Response(serializers.PrivateEntrantSerializer(entered, many=True).data, status=201)

    @extend_schema(summary="Every pairing, void ones too", responses=serializers.PairingSerializer(many=True))
    @action(detail=True)
    def pairings(self, request: Request, pk: str) -> Response:
        return Response(serializers.PairingSerializer(pairings_in_order(self.get_object()), many=True).data)

    @extend_schema(summary="The standings, by place", responses=serializers.StandingSerializer(many=True))
    @action(detail=True)
    def standings(self, request: Request, pk: str) -> Response:
        return Response(standings_rows(self.get_object()))

    @extend_schema(summary="The log of rulings", responses=serializers.RulingSerializer(many=True))
    @action(detail=True)
    def rulings(self, request: Request, pk: str) -> Response:
        log = self.get_object().rulings.select_related("by").order_by("pk")
        return Response(serializers.RulingSerializer(log, many=True).data)

    @extend_schema(summary="Announcements", responses=serializers.AnnouncementSerializer(many=True))
    @action(detail=True)
    def announcements(self, request: Request, pk: str) -> Response:
        announced = self.get_object().announcements.order_by("pk")
        return Response(serializers.AnnouncementSerializer(announced, many=True).data)

    @extend_schema(
        summary="Announce something to every entrant",
        request=serializers.AnnouncementSerializer,
        responses={201: serializers.AnnouncementSerializer},
    )
    @announcements.mapping.post
    def announce(self, request: Request, pk: str) -> Response:
        event = self.directed()
        made = setup.announce(event=event, by=self.caller, **self.body(serializers.AnnouncementSerializer))
        return Response(serializers.AnnouncementSerializer(made).data, status=201)

    @extend_schema(summary="Calls that wait for a director", responses=serializers.CallSerializer(many=True))
    @action(detail=True, permission_classes=[IsAuthenticated])
    def calls(self, request: Request, pk: str) -> Response:
        waiting = self.directed().calls.filter(answered_at=None).order_by("pk")
        return Response(serializers.CallSerializer(waiting, many=True).data)

    start = command("start", running.start, None, "Close entries and make the draw")
    release = command("release", running.release, bodies.Release, "Release the proposed round")
    swap = command("swap", running.swap, bodies.Swap, "Swap two players in the proposed round")
    call_start = command("call-start", running.call_start, None, "START, for the held tables of a timed game")
    call_stop = command("call-stop", running.call_stop, None, "STOP, for every table of a timed game")
    pause = command("pause", adjudication.pause_event, bodies.Reason, "Pause the event and all its matches")
    resume = command("resume", adjudication.resume_event, bodies.Reason, "Resume a paused event")
    take_back = command(
        "take-back", adjudication.take_back_round, bodies.Reason, "Take back the latest round"
    )
    end = command("end", adjudication.end_event, bodies.Reason, "End the event as it stands")
    cancel = command("cancel", adjudication.cancel_event, bodies.Reason, "Cancel the event")
    add_director = command("add-director", setup.add_director, bodies.Username, "Add a co-director")
    remove_director = command(
        "remove-director", setup.remove_director, bodies.Username, "Remove a co-director"
    )
