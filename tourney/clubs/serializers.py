"""What the clubs API sends. Only `PrivateMemberSerializer` holds what is for the staff alone."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from ..api.serializers import WithEncoding
from . import extensions
from .models import Club, Member, Sanction, Staff
from .services import SETTINGS


class ClubSerializer(serializers.ModelSerializer[Club]):
    slug = serializers.SlugField(max_length=50, required=False, help_text="By default, made from the name.")
    url = serializers.CharField(source="get_absolute_url", read_only=True)

    class Meta:
        model = Club
        read_only_fields = ["id", "approved", "is_home"]
        fields = [*read_only_fields, "url", *SETTINGS]


class StaffSerializer(serializers.ModelSerializer[Staff]):
    username = serializers.CharField(source="user.username")

    class Meta:
        model = Staff
        fields = ["username", "role"]


class MemberSerializer(serializers.ModelSerializer[Member]):
    username = serializers.CharField(source="user.username", allow_null=True, read_only=True)
    status = serializers.ChoiceField(Member.Status.choices, allow_null=True, read_only=True)
    rating = serializers.SerializerMethodField()
    rung = serializers.SerializerMethodField(help_text="Null if they are unranked.")

    class Meta:
        model = Member
        fields = read_only_fields = [
            "id",
            "club",
            "name",
            "username",
            "status",
            "merged_into",
            "rating",
            "rung",
        ]

    _rankings: Mapping[int, extensions.Ranking] | None = None

    def _ranking(self, member: Member) -> extensions.Ranking:
        if self._rankings is None:  # One serializer serves every row of a list.
            self._rankings = extensions.results.rankings(member.club)
        return self._rankings.get(member.pk, extensions.Ranking())

    def get_rating(self, member: Member) -> float:
        return self._ranking(member).rating

    def get_rung(self, member: Member) -> int | None:
        return self._ranking(member).rung


class PrivateMemberSerializer(MemberSerializer):
    private_url = serializers.SerializerMethodField(help_text="While the member has no account.")

    class Meta(MemberSerializer.Meta):
        fields = [*MemberSerializer.Meta.fields, "email", "federation_number", "private_url"]

    def get_private_url(self, member: Member) -> str | None:
        return member.private_url if member.can_be_claimed else None


class ImportedMemberSerializer(WithEncoding, PrivateMemberSerializer):
    class Meta(PrivateMemberSerializer.Meta):
        fields = [*PrivateMemberSerializer.Meta.fields, "encoding"]


class SanctionSerializer(serializers.ModelSerializer[Sanction]):
    by = serializers.CharField(source="by.username")

    class Meta:
        model = Sanction
        fields = [
            *("id", "member", "kind", "reason", "amount", "until", "by", "created_at"),
            *("lifted_at", "lift_reason"),
        ]


class ClubFilter(serializers.Serializer[Any]):
    after = serializers.IntegerField(
        min_value=0, max_value=2**63 - 1, default=0, help_text="Only clubs with a higher id: the next page."
    )


class MemberFilter(serializers.Serializer[Any]):
    status = serializers.ChoiceField(Member.Status.choices, default=Member.Status.MEMBER)
