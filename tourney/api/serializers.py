"""What the events API sends."""

from typing import Any

from rest_framework import serializers

from ..formats import FORMATS
from ..formats.knockout import Side
from ..models import Announcement, Call, Entrant, Event, Pairing, Ruling
from ..services.setup import SETTINGS

PAIRING_STATUSES = ["waiting", "ready", "playing", "finished", "bye", "void"]


class EventSerializer(serializers.ModelSerializer[Event]):
    house_rules = serializers.DictField(child=serializers.CharField(max_length=60), required=False)
    variant_pool = serializers.ListField(
        child=serializers.CharField(max_length=60), max_length=50, required=False
    )
    directors: "serializers.SlugRelatedField[Any]" = serializers.SlugRelatedField(
        many=True, read_only=True, slug_field="username"
    )
    url = serializers.CharField(source="get_absolute_url", read_only=True)

    class Meta:
        model = Event
        read_only_fields = ["id", "status", "on_ladder", "draw_seed", "started_at", "finished_at"]
        fields = [*read_only_fields, "url", "directors", *SETTINGS]
        extra_kwargs = {
            "match_points": {"help_text": "`3`, `3-5` or `3/2/3`. The default suits the format and variant."},
            "format": {"error_messages": {"invalid_choice": "The choices are " + ", ".join(FORMATS) + "."}},
        }


class EntrantSerializer(serializers.ModelSerializer[Entrant]):
    username = serializers.CharField(source="user.username", allow_null=True, read_only=True)

    class Meta:
        model = Entrant
        fields = ["id", "event", "name", "username", "bot", "status", "rating", "seed", "rank", "checked_in"]
        read_only_fields = fields


class PrivateEntrantSerializer(EntrantSerializer):
    private_url = serializers.CharField(
        read_only=True, allow_null=True, help_text="Only for directors and the entrant."
    )

    class Meta(EntrantSerializer.Meta):
        fields = [*EntrantSerializer.Meta.fields, "private_url"]


class PairingSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    round = serializers.IntegerField()
    bracket = serializers.ChoiceField([side.value for side in Side], allow_null=True)
    label = serializers.CharField()  # type: ignore[assignment]  # DRF takes fields off the class.
    points = serializers.IntegerField()
    variant = serializers.CharField(allow_null=True)
    entrants = serializers.ListField(child=serializers.IntegerField(allow_null=True))
    status = serializers.ChoiceField(PAIRING_STATUSES)
    winner = serializers.IntegerField(allow_null=True)
    outcome = serializers.ChoiceField(Pairing.Outcome.choices, allow_null=True)
    scores = serializers.ListField(child=serializers.IntegerField(), allow_null=True)
    rematch = serializers.BooleanField()
    table = serializers.IntegerField(allow_null=True)
    match = serializers.IntegerField(allow_null=True)
    reported_winner = serializers.IntegerField(allow_null=True)
    disputed = serializers.BooleanField()

    def to_representation(self, pairing: Pairing) -> dict[str, Any]:
        # Written out, since an unpaged list can hold tens of thousands.
        is_open = pairing.status == Pairing.Status.READY
        return {
            "id": pairing.pk,
            "round": pairing.round,
            "bracket": pairing.bracket or None,
            "label": pairing.label,
            "points": pairing.points,
            "variant": pairing.variant or None,
            "entrants": list(pairing.seats),
            "status": "playing" if pairing.is_playing else pairing.status,
            "winner": pairing.winner_id if pairing.status != Pairing.Status.VOID else None,
            "outcome": pairing.outcome or None,
            "scores": pairing.live_scores,
            "rematch": pairing.rematch,
            "table": pairing.table,
            "match": pairing.match_id,
            "reported_winner": pairing.reported_winner_id if is_open else None,
            "disputed": pairing.disputed,
        }


class StandingSerializer(serializers.Serializer[Any]):
    entrant = serializers.IntegerField()
    name = serializers.CharField()
    place = serializers.IntegerField()
    wins = serializers.IntegerField()
    losses = serializers.IntegerField()
    status = serializers.ChoiceField(Entrant.IN_STANDINGS)
    bux = serializers.IntegerField()
    buchholz = serializers.IntegerField(allow_null=True)
    head_to_head = serializers.IntegerField(allow_null=True)


class RulingSerializer(serializers.ModelSerializer[Ruling]):
    by = serializers.CharField(source="by.username")

    class Meta:
        model = Ruling
        fields = ["id", "kind", "text", "reason", "by", "own_match", "pairing", "created_at"]


class AnnouncementSerializer(serializers.ModelSerializer[Announcement]):
    class Meta:
        model = Announcement
        fields = ["id", "text", "created_at"]
        read_only_fields = ["created_at"]


class CallSerializer(serializers.ModelSerializer[Call]):
    class Meta:
        model = Call
        fields = ["id", "entrant", "pairing", "message", "created_at", "answered_at"]


class PreviewSerializer(serializers.Serializer[Any]):
    voided = PairingSerializer(many=True)
    reopens = serializers.BooleanField()
    finishes = serializers.BooleanField()
    champions = serializers.ListField(child=serializers.CharField())
    bux_reversed = serializers.IntegerField()
    ratings_reversed = serializers.IntegerField()


class LadderRowSerializer(serializers.Serializer[Any]):
    username = serializers.CharField()
    rating = serializers.FloatField()
    experience = serializers.IntegerField()
    bux = serializers.IntegerField()
