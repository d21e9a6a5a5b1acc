from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from barpoint.core.actions.api import Resource, Route, Row
from barpoint.core.api_input import validated
from barpoint.core.paging import PAGE_PARAMETER, paged_response

from ..api import bodies
from ..events import privacy
from ..events.entries.roster_input import encoding_in
from . import discipline, identity, serializers, services
from .access import check_insider, check_owner, check_staff
from .actions import ACTIONS, DISCIPLINE
from .models import Club, Member, Sanction


class ClubResource(Resource[Row]):
    def answer(self, route: Route, returned: Any) -> Response:
        if isinstance(returned, Member):
            return Response(self.member_serializer(returned.club)(returned).data, route.status)
        return super().answer(route, returned) if route.answer else self.afresh()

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
    declared = ACTIONS["club"]
    routes = {
        "join": Route(answer=serializers.PrivateMemberSerializer),
        "add-member": Route("members", serializers.PrivateMemberSerializer, 201),
        "roster": Route("roster", serializers.ImportedMemberSerializer, 201, many=True, is_upload=True),
        "ban": Route("bans", serializers.SanctionSerializer, 201),
        "add-staff": Route("staff", serializers.StaffSerializer, 201),
    }

    @extend_schema(summary="Clubs, 100 to a page", parameters=[serializers.ClubFilter, PAGE_PARAMETER])
    def list(self, request: Request) -> Response:
        clubs = Club.objects.filter(pk__gt=validated(serializers.ClubFilter, request.query_params)["after"])
        return paged_response(request, clubs.order_by("pk"), serializers.ClubSerializer)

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

    @extend_schema(
        summary="The members, for the club. Staff also get details, and can list applicants and guests",
        parameters=[serializers.MemberFilter],
        responses=serializers.PrivateMemberSerializer(many=True),
    )
    @action(detail=True)
    def members(self, request: Request, pk: str) -> Response:
        check_insider(club := self.get_object(), request.user)
        wanted = validated(serializers.MemberFilter, request.query_params)
        if wanted["status"] != Member.Status.MEMBER:
            check_staff(club, request.user)
        found = club.members.unmerged().filter(**wanted).select_related("user").order_by("pk")
        return Response(self.member_serializer(club)(found, many=True).data)

    def do_roster(self, request: Request, pk: str) -> Response:
        def answer(added: Any) -> Response:
            read = {"encoding": encoding_in(request)}
            return Response(serializers.ImportedMemberSerializer(added, many=True, context=read).data, 201)

        return self.perform("roster", answer)

    @extend_schema(summary="The bans that are in force", responses=serializers.SanctionSerializer(many=True))
    @action(detail=True, permission_classes=[IsAuthenticated])
    def bans(self, request: Request, pk: str) -> Response:
        check_staff(club := self.get_object(), self.caller)
        return self.sanctions(Sanction.objects.bans_in_force().filter(member__club=club))


class Members(ClubResource[Member]):
    queryset = Member.objects.select_related("club", "user")
    serializer_class = serializers.PrivateMemberSerializer
    declared = ACTIONS["member"]
    routes = {
        "edit": Route(method="patch", summary="Change a member's name or details"),
        **dict.fromkeys(DISCIPLINE, Route(answer=serializers.SanctionSerializer)),
    }

    @extend_schema(summary="One member. Only staff get their details, and only the club their `status`")
    def retrieve(self, request: Request, pk: str) -> Response:
        member = privacy.member_shown(self.get_object(), request.user)
        if privacy.sees_membership(member, request.user):
            return self.answer(Route(), member)
        return Response(serializers.MemberSerializer(member).data | {"status": None})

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
        return self.answer(Route(), identity.claim(member=identity.member_for_link(key), user=self.caller))
