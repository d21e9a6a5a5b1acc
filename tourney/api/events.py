from collections.abc import Sequence

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from barpoint.core.actions.action import Action, Actions
from barpoint.core.actions.api import Confirmable, Route, either
from barpoint.core.api_input import validated
from barpoint.core.errors import Refusal
from barpoint.core.paging import PAGE_PARAMETER, paged_response

from ..events import privacy, setup
from ..events.acting import Rehearsed, directors
from ..events.all_actions import ACTIONS
from ..events.entries import services as entries
from ..events.entries.roster_input import encoding_in
from ..events.exports import entrants_in_order, pairings_in_order, standings_rows
from ..models import Entrant, Event, Stage
from . import bodies, serializers
from .base import EventResource

SETTINGS = Actions(
    "event", Event, {"change": Action("Change", setup.change_event)}, who=directors, attempts=Rehearsed
)


def entrants_for(event: Event, user: object) -> list[Entrant]:
    shown = set(privacy.entrants_shown(privacy.field_of(event, user), user).values_list("pk", flat=True))
    return [entrant for entrant in entrants_in_order(event) if entrant.pk in shown]


class EventChange(Confirmable, serializers.EventSerializer):
    class Meta(serializers.EventSerializer.Meta):
        fields = [*serializers.EventSerializer.Meta.fields, "preview", "confirmation"]


class Events(EventResource[Event]):
    queryset = Event.objects.all()
    serializer_class = serializers.EventSerializer
    declared = ACTIONS["event"]
    routes = {
        "add-account": Route(
            "entrants",
            serializers.PrivateEntrantSerializer,
            201,
            summary="Enter a name, a member, a computer player or an account; "
            "with none of them, the caller joins",
        ),
        "roster": Route(
            "roster",
            serializers.ImportedEntrantSerializer,
            201,
            many=True,
            is_upload=True,
            summary="Enter every name of a CSV or xlsx file, or none",
        ),
        "invite": Route(
            "invitations",
            serializers.InvitationSerializer,
            201,
            many=True,
            summary="Invite a member or an account",
        ),
        "add-stage": Route("stages", serializers.StageSerializer, 201, summary="Add a later stage"),
        "announce": Route(
            "announcements",
            serializers.AnnouncementSerializer,
            201,
            summary="Announce something to every entrant",
        ),
    }

    @extend_schema(
        summary="Events, newest first, 100 to a page",
        parameters=[
            OpenApiParameter("status", enum=Event.Status.values),
            OpenApiParameter("before", int, description="Only events with a lower id."),
            PAGE_PARAMETER,
        ],
    )
    def list(self, request: Request) -> Response:
        events = Event.objects.prefetch_related("directors", "stages").order_by("-pk")
        wanted = validated(bodies.EventFilter, request.query_params)
        return paged_response(request, events.filter(**wanted), serializers.EventSerializer)

    @extend_schema(summary="Create an event, and become its director", request=serializers.NewEventSerializer)
    def create(self, request: Request) -> Response:
        event = setup.create_event(by=self.caller, **self.body(serializers.NewEventSerializer))
        return Response(self.get_serializer(event).data, status=201)

    @extend_schema(summary="One event")
    def retrieve(self, request: Request, pk: str) -> Response:
        return self.afresh()

    @extend_schema(
        summary="Change an event's settings",
        request=EventChange,
        responses=either("Event", serializer_class, serializers.PreviewSerializer),
    )
    def partial_update(self, request: Request, pk: str) -> Response:
        attempt = SETTINGS.attempt("change", self.get_object(), self.caller)
        body = self.body(EventChange, partial=True)
        attempt.arguments |= {name: body[name] for name in body if name not in ("preview", "confirmation")}
        return self.respond(attempt, body, lambda changed: self.afresh())

    @extend_schema(summary="Everyone entered", responses=serializers.EntrantSerializer(many=True))
    @action(detail=True)
    def entrants(self, request: Request, pk: str) -> Response:
        entrants = entrants_for(self.get_object(), request.user)
        return Response(serializers.EntrantSerializer(entrants, many=True).data)

    def do_add_account(self, request: Request, pk: str) -> Response:
        def answer(entrant: Entrant) -> Response:
            return Response(serializers.PrivateEntrantSerializer(entrant).data, status=201)

        event, body = self.get_object(), self.body(self.bodies["add-account"])
        if body.keys() & {"name", "bot", "username", "member"}:
            return self.perform("add-account", answer)
        if any(value is not None and value is not False for value in body.values()):
            raise Refusal("A rating, a seed or a preview goes with a name, a bot or a username.")
        return answer(entries.join(event=event, user=self.caller))

    def do_roster(self, request: Request, pk: str) -> Response:
        def answer(entered: Sequence[Entrant]) -> Response:
            read = {"encoding": encoding_in(request)}
            return Response(serializers.ImportedEntrantSerializer(entered, many=True, context=read).data, 201)

        response = self.perform("roster", answer)
        if response.status_code == 200:  # A preview, or the repeat of a confirmed one.
            response.data["encoding"] = encoding_in(request)
        return response

    @extend_schema(summary="Who is invited", responses=serializers.InvitationSerializer(many=True))
    @action(detail=True)
    def invitations(self, request: Request, pk: str) -> Response:
        privacy.refuse_unless(privacy.is_event_insider(event := self.get_object(), request.user))
        invited = event.invitations.select_related("member", "user").order_by("pk")
        return Response(serializers.InvitationSerializer(invited, many=True).data)

    @extend_schema(summary="The stages, in order", responses=serializers.StageSerializer(many=True))
    @action(detail=True)
    def stages(self, request: Request, pk: str) -> Response:
        return Response(serializers.StageSerializer(self.get_object().stage_list, many=True).data)

    def do_add_stage(self, request: Request, pk: str) -> Response:
        return self.perform(
            "add-stage",
            lambda stage: Response(serializers.StageSerializer(Stage.objects.get(pk=stage.pk)).data, 201),
        )

    @extend_schema(summary="Every pairing, void ones too", responses=serializers.PairingSerializer(many=True))
    @action(detail=True)
    def pairings(self, request: Request, pk: str) -> Response:
        return Response(serializers.PairingSerializer(pairings_in_order(self.get_object()), many=True).data)

    @extend_schema(summary="The standings, by place", responses=serializers.StandingSerializer(many=True))
    @action(detail=True)
    def standings(self, request: Request, pk: str) -> Response:
        return Response(standings_rows(privacy.field_of(self.get_object(), request.user)))

    @extend_schema(summary="The rulings in the log", responses=serializers.RulingSerializer(many=True))
    @action(detail=True)
    def rulings(self, request: Request, pk: str) -> Response:
        log = privacy.log_shown(self.get_object(), request.user)
        rulings = log.filter(routine=False).select_related("by").order_by("pk")
        return Response(serializers.RulingSerializer(rulings, many=True).data)

    @extend_schema(summary="The whole log: every change", responses=serializers.RulingSerializer(many=True))
    @action(detail=True)
    def log(self, request: Request, pk: str) -> Response:
        log = privacy.log_shown(self.get_object(), request.user).select_related("by").order_by("pk")
        return Response(serializers.RulingSerializer(log, many=True).data)

    @extend_schema(summary="Announcements", responses=serializers.AnnouncementSerializer(many=True))
    @action(detail=True)
    def announcements(self, request: Request, pk: str) -> Response:
        announced = self.get_object().announcements.order_by("pk")
        return Response(serializers.AnnouncementSerializer(announced, many=True).data)

    @extend_schema(summary="Calls that wait for a director", responses=serializers.CallSerializer(many=True))
    @action(detail=True, permission_classes=[IsAuthenticated])
    def calls(self, request: Request, pk: str) -> Response:
        waiting = self.directed().calls.filter(answered_at=None).order_by("pk")
        return Response(serializers.CallSerializer(waiting, many=True).data)
