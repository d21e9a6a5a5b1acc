from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, TypeVar

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from ..api import bodies
from ..api.base import Confirmable, Resource, Row, either, preview_or_do
from ..api.serializers import EffectsSerializer
from ..events import privacy
from ..events.action_forms import Body, arguments_in, body_of
from ..events.entries.roster_input import encoding_in
from . import discipline, identity, serializers, services
from .access import check_insider, check_owner, check_staff
from .actions import ACTIONS, DISCIPLINE, Action
from .models import Club, Member, Sanction

PAGE = 100


@cache
def _body(subject: str, key: str) -> type[Body]:
    name = "".join(word.title() for word in (subject, *key.split("-"), "body"))
    declared = ACTIONS[subject][key]
    return body_of(name, declared.inputs, Confirmable if declared.effects else Body)


View = TypeVar("View", bound=Callable[..., Any])


def _documented(subject: str, key: str, answers: Any) -> Callable[[View], View]:
    declared = ACTIONS[subject][key]
    request = _body(subject, key) if declared.inputs or declared.effects else None
    if declared.effects:
        answers = either(subject.title(), answers, EffectsSerializer)
    return extend_schema(
        request=request, summary=declared.label, description=declared.explanation, responses=answers
    )


def _route(subject: str, key: str) -> Any:
    def post(self: "ClubResource[Any]", request: Request, pk: str) -> Response:
        return self.confirmably(key) if ACTIONS[subject][key].effects else self.answer(self.carry_out(key))

    post.__name__ = key.replace("-", "_")
    answer: Any = (
        serializers.PrivateMemberSerializer
        if subject == "member" or key == "join"
        else serializers.ClubSerializer
    )
    schema = _documented(subject, key, serializers.SanctionSerializer if key in DISCIPLINE else answer)
    return schema(action(detail=True, methods=["post"], url_path=key)(post))


class ClubResource(Resource[Row]):
    subject: ClassVar[str]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for key, declared in ACTIONS[cls.subject].items():
            if not declared.has_own_route:
                setattr(cls, key.replace("-", "_"), _route(cls.subject, key))

    def asked(self, key: str) -> tuple[Action, Any, dict[str, Any]]:
        """The action, its subject and the body, once the caller is known to be allowed."""
        declared, found = ACTIONS[self.subject][key], self.get_object()
        declared.check(found, self.caller)  # type: ignore[arg-type]
        return declared, found, self.body(_body(self.subject, key))

    def carry_out(self, key: str) -> Any:
        declared, found, body = self.asked(key)
        return declared.perform(found, self.caller, arguments_in(body, declared.inputs))

    def confirmably(self, key: str) -> Response:
        declared, found, body = self.asked(key)
        call = found, self.caller, arguments_in(body, declared.inputs)
        return preview_or_do(
            body,
            lambda: declared.foresee(*call),
            lambda: self.answer(declared.perform(*call)),
            is_final=declared.is_final,
        )

    def answer(self, returned: object, status: int = 200) -> Response:
        if isinstance(returned, Member):
            return Response(self.member_serializer(returned.club)(returned).data, status)
        if isinstance(returned, Sanction):
            return Response(serializers.SanctionSerializer(returned).data, status)
        return self.afresh()

    def member_serializer(self, club: Club) -> type[serializers.MemberSerializer]:
        is_staff = club.is_run_by(self.request.user)
        return serializers.PrivateMemberSerializer if is_staff else serializers.MemberSerializer

    def sanctions(self, found: QuerySet[Sanction]) -> Response:
        return Response(
            serializers.SanctionSerializer(found.select_related("by").order_by("pk"), many=True).data
        )


class Clubs(ClubResource[Club]):
    queryset = Club.objects.all()
    serializer_class = serializers.ClubSerializer
    subject = "club"

    @extend_schema(summary=f"Clubs, {PAGE} at a time", parameters=[serializers.ClubFilter])
    def list(self, request: Request) -> Response:
        wanted = serializers.ClubFilter(data=request.query_params)
        wanted.is_valid(raise_exception=True)
        clubs = Club.objects.filter(pk__gt=wanted.validated_data["after"]).order_by("pk")[:PAGE]
        return Response(self.get_serializer(clubs, many=True).data)

    @extend_schema(summary="Found a club, and become its owner")
    def create(self, request: Request) -> Response:
        club = services.found_club(by=self.caller, **self.body(self.serializer_class))
        return Response(self.get_serializer(club).data, status=201)

    @extend_schema(summary="One club")
    def retrieve(self, request: Request, pk: str) -> Response:
        return self.afresh()

    @extend_schema(summary="Change a club's settings")
    def partial_update(self, request: Request, pk: str) -> Response:
        check_owner(club := self.get_object(), self.caller)
        services.change_club(club=club, by=self.caller, **self.body(self.serializer_class, partial=True))
        return self.afresh()

    @extend_schema(summary="The staff", responses=serializers.StaffSerializer(many=True))
    @action(detail=True)
    def staff(self, request: Request, pk: str) -> Response:
        staff = self.get_object().staff.select_related("user").order_by("pk")
        return Response(serializers.StaffSerializer(staff, many=True).data)

    @_documented(subject, "add-staff", {201: serializers.StaffSerializer})
    @staff.mapping.post
    def add_staff(self, request: Request, pk: str) -> Response:
        return Response(serializers.StaffSerializer(self.carry_out("add-staff")).data, 201)

    @extend_schema(
        summary="The members, for the club. Staff also get details, and can list applicants and guests",
        parameters=[serializers.MemberFilter],
        responses=serializers.PrivateMemberSerializer(many=True),
    )
    @action(detail=True)
    def members(self, request: Request, pk: str) -> Response:
        club, wanted = self.get_object(), serializers.MemberFilter(data=request.query_params)
        check_insider(club, request.user)
        wanted.is_valid(raise_exception=True)
        if wanted.validated_data["status"] != Member.Status.MEMBER:
            check_staff(club, request.user)
        found = club.members.unmerged().filter(**wanted.validated_data).select_related("user").order_by("pk")
        return Response(self.member_serializer(club)(found, many=True).data)

    @_documented(subject, "add-member", {201: serializers.PrivateMemberSerializer})
    @members.mapping.post
    def add_member(self, request: Request, pk: str) -> Response:
        return self.answer(self.carry_out("add-member"), 201)

    @_documented(subject, "roster", {201: serializers.ImportedMemberSerializer(many=True)})
    @action(detail=True, methods=["post"], parser_classes=[MultiPartParser])
    def roster(self, request: Request, pk: str) -> Response:
        added, read = self.carry_out("roster"), {"encoding": encoding_in(request)}
        return Response(serializers.ImportedMemberSerializer(added, many=True, context=read).data, 201)

    @extend_schema(summary="The bans that are in force", responses=serializers.SanctionSerializer(many=True))
    @action(detail=True, permission_classes=[IsAuthenticated])
    def bans(self, request: Request, pk: str) -> Response:
        check_staff(club := self.get_object(), self.caller)
        return self.sanctions(Sanction.objects.bans_in_force().filter(member__club=club))

    @_documented(subject, "ban", {201: serializers.SanctionSerializer})
    @bans.mapping.post
    def ban(self, request: Request, pk: str) -> Response:
        return self.answer(self.carry_out("ban"), 201)


class Members(ClubResource[Member]):
    queryset = Member.objects.select_related("club", "user")
    serializer_class = serializers.PrivateMemberSerializer
    subject = "member"

    @extend_schema(summary="One member. Only staff get their details, and only the club their `status`")
    def retrieve(self, request: Request, pk: str) -> Response:
        member = privacy.member_shown(self.get_object(), request.user)
        if privacy.sees_membership(member, request.user):
            return self.answer(member)
        return Response(serializers.MemberSerializer(member).data | {"status": None})

    @extend_schema(summary="Change a member's name or details", request=_body(subject, "edit"))
    def partial_update(self, request: Request, pk: str) -> Response:
        return self.answer(self.carry_out("edit"))

    @extend_schema(
        summary="Their history of discipline, for them and the staff",
        responses=serializers.SanctionSerializer(many=True),
    )
    @action(detail=True, url_path="discipline", permission_classes=[IsAuthenticated])
    def history(self, request: Request, pk: str) -> Response:
        discipline.check_may_read_history(member := self.get_object(), self.caller)
        return self.sanctions(member.sanctions.all())

    @extend_schema(summary="Claim a member by their private link", request=bodies.Claim)
    @action(detail=False, methods=["post"])
    def claim(self, request: Request) -> Response:
        key = self.body(bodies.Claim)["private_url"].rstrip("/").rpartition("/")[2]
        return self.answer(identity.claim(member=identity.member_for_link(key), user=self.caller))


router = SimpleRouter()
router.register("clubs", Clubs)
router.register("members", Members)
urlpatterns = router.urls
