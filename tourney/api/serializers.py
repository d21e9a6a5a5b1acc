"""What the events API sends."""

from typing import Any

from rest_framework import serializers

from barpoint.core.actions.inputs import identifier

from ..clubs.models import Club
from ..events.setup import EVENT_SETTINGS
from ..events.stages import stage_setup
from ..events.stages.stage_inputs import setting_fields
from ..events.stages.stage_settings import PLAY_SETTINGS
from ..formats import Side
from ..formats.outline import PRESETS
from ..formats.values import TieBreak
from ..models import (
    Announcement,
    DirectorCall,
    Entrant,
    Event,
    Invitation,
    Pairing,
    Ruling,
    Stage,
)

PAIRING_STATUSES = ["waiting", "ready", "playing", "finished", "bye", "void"]


class EventSerializer(serializers.ModelSerializer[Event]):
    directors: "serializers.SlugRelatedField[Any]" = serializers.SlugRelatedField(
        many=True, read_only=True, slug_field="username"
    )
    url = serializers.CharField(source="get_absolute_url", read_only=True)

    class Meta:
        model = Event
        read_only_fields = ["id", "club", "status", "on_ladder", "draw_seed", "started_at", "finished_at"]
        fields = [*read_only_fields, "url", "directors", *EVENT_SETTINGS]

    def get_fields(self) -> dict[str, Any]:
        of_play = setting_fields(*PLAY_SETTINGS)
        for name, field in of_play.items():
            field.source = f"first_stage.{name}"
        return super().get_fields() | of_play

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        settings: dict[str, Any] = super().to_internal_value(data)
        return {**settings.pop("first_stage", {}), **settings}


class NewEventSerializer(EventSerializer):
    club = serializers.PrimaryKeyRelatedField(
        queryset=Club.objects.all(), pk_field=identifier(), required=False, allow_null=True
    )
    preset = serializers.ChoiceField(list(PRESETS), required=False, help_text="Later stages, ready made.")
    qualifiers = serializers.CharField(
        max_length=12, required=False, help_text="The places that a preset takes on."
    )

    class Meta(EventSerializer.Meta):
        fields = [*EventSerializer.Meta.fields, "preset", "qualifiers"]

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        fields["format"].required = False
        return fields

    def validate(self, body: dict[str, Any]) -> dict[str, Any]:
        if not body.keys() & {"format", "preset"}:
            raise serializers.ValidationError({"format": "This field is required."})
        return body


class StageSerializer(serializers.ModelSerializer[Stage]):
    losers = serializers.SerializerMethodField()

    class Meta:
        model = Stage
        fields = read_only_fields = ["id", "event", "status", *stage_setup.SETTINGS]

    def get_losers(self, stage: Stage) -> int | str | None:
        return int(stage.losers) if stage.losers.isdecimal() else stage.losers or None


class TieSerializer(serializers.Serializer[Any]):
    entrants = serializers.ListField(child=serializers.IntegerField())
    room = serializers.IntegerField(help_text="How many of them are above the line.")
    group = serializers.IntegerField(allow_null=True)


class IntakeSerializer(serializers.Serializer[Any]):
    entrants = serializers.ListField(child=serializers.IntegerField(), help_text="In it, or signed up.")
    left = serializers.ListField(
        child=serializers.IntegerField(), help_text="Declined, or back in another stage."
    )
    may_sign_up = serializers.ListField(child=serializers.IntegerField())
    ties = TieSerializer(many=True, help_text="For a place in a later stage. They wait for `break-tie/`.")
    would_qualify = serializers.ListField(
        child=serializers.IntegerField(), allow_null=True, help_text="If a correction has overtaken its draw."
    )


class EntrantSerializer(serializers.ModelSerializer[Entrant]):
    username = serializers.CharField(source="shown_user.username", allow_null=True, read_only=True)
    rank = serializers.IntegerField(allow_null=True, read_only=True)

    class Meta:
        model = Entrant
        fields = [
            "id",
            "event",
            "name",
            "username",
            "member",
            "bot",
            "status",
            "rating",
            "seed",
            "rank",
            "checked_in",
            "accepted",
        ]
        read_only_fields = fields


class PrivateEntrantSerializer(EntrantSerializer):
    private_url = serializers.SerializerMethodField(
        help_text="For directors, while the entry has no account."
    )

    class Meta(EntrantSerializer.Meta):
        fields = [*EntrantSerializer.Meta.fields, "private_url"]

    def get_private_url(self, entrant: Entrant) -> str | None:
        return entrant.private_url if entrant.has_private_link else None


class WithEncoding(serializers.Serializer[Any]):
    """Of whatever was read from a file. The context holds the `encoding`."""

    encoding = serializers.SerializerMethodField(help_text="As guessed or given. Null for a workbook.")

    def get_encoding(self, row: object) -> str | None:
        return self.context["encoding"]  # type: ignore[no-any-return]


class ImportedEntrantSerializer(WithEncoding, PrivateEntrantSerializer):
    class Meta(PrivateEntrantSerializer.Meta):
        fields = [*PrivateEntrantSerializer.Meta.fields, "encoding"]


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    name = serializers.CharField(source="__str__")

    class Meta:
        model = Invitation
        fields = ["id", "member", "name"]


class PairingSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(
        allow_null=True, help_text="Null only in a preview, for one that is yet to be."
    )
    stage = serializers.IntegerField()
    group = serializers.IntegerField(allow_null=True)
    round = serializers.IntegerField()
    bracket = serializers.ChoiceField([side.value for side in Side if side], allow_null=True)
    label = serializers.CharField()  # type: ignore[assignment]  # DRF takes fields off the class.
    points = serializers.IntegerField()
    variant = serializers.CharField(allow_null=True)
    entrants = serializers.ListField(child=serializers.IntegerField(allow_null=True))
    status = serializers.ChoiceField(PAIRING_STATUSES)
    winner = serializers.IntegerField(allow_null=True)
    outcome = serializers.ChoiceField(Pairing.Outcome.choices, allow_null=True)
    scores = serializers.ListField(child=serializers.IntegerField(), allow_null=True)
    head_start = serializers.ListField(
        child=serializers.IntegerField(),
        allow_null=True,
        help_text="The scores that penalty points begin it at.",
    )
    rematch = serializers.BooleanField()
    play_by = serializers.DateTimeField(allow_null=True, help_text="In a league, once it is open.")
    table = serializers.IntegerField(allow_null=True)
    match = serializers.IntegerField(allow_null=True)
    reported_winner = serializers.IntegerField(allow_null=True)
    reported_scores = serializers.ListField(child=serializers.IntegerField(), allow_null=True)
    disputed = serializers.BooleanField()
    counter_report = serializers.DictField(allow_null=True, help_text="The opponent's `winner` and `scores`.")

    def to_representation(self, pairing: Pairing) -> dict[str, Any]:
        # Written out, since an unpaged list can hold tens of thousands.
        is_open = pairing.status == Pairing.Status.READY
        return {
            "id": pairing.pk,
            "stage": pairing.stage_id,
            "group": pairing.group,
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
            "head_start": pairing.head_start,
            "rematch": pairing.rematch,
            "play_by": pairing.play_by and self.fields["play_by"].to_representation(pairing.play_by),
            "table": pairing.table,
            "match": pairing.match_id,
            "reported_winner": pairing.reported_winner_id if is_open else None,
            "reported_scores": pairing.scores if is_open else None,
            "disputed": pairing.disputed,
            "counter_report": pairing.counter_report if pairing.disputed else None,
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


class StageStandingSerializer(StandingSerializer):
    group = serializers.IntegerField(allow_null=True, help_text="`place` is within it.")
    points_difference = serializers.IntegerField(allow_null=True)
    parted_by = serializers.ChoiceField([way.value for way in TieBreak if way], allow_null=True)


class RulingSerializer(serializers.ModelSerializer[Ruling]):
    by = serializers.CharField(
        source="by.username", allow_null=True, help_text="Null: a private link, or the server."
    )
    text = serializers.CharField()

    class Meta:
        model = Ruling
        fields = [
            *("id", "kind", "parameters", "text", "reason", "by", "by_admin", "own_match", "routine"),
            *("pairing", "entrant", "created_at"),
        ]


class AnnouncementSerializer(serializers.ModelSerializer[Announcement]):
    text = serializers.CharField(source="__str__")

    class Meta:
        model = Announcement
        fields = ["id", "text", "created_at"]


class CallSerializer(serializers.ModelSerializer[DirectorCall]):
    message = serializers.CharField(source="text")

    class Meta:
        model = DirectorCall
        fields = ["id", "entrant", "pairing", "message", "is_dispute", "created_at", "answered_at"]


class OutdatedDrawSerializer(serializers.Serializer[Any]):
    stage = serializers.IntegerField(source="stage.pk")
    would_qualify = serializers.ListField(child=serializers.CharField())
    would_not = serializers.ListField(child=serializers.CharField())


class InStageSerializer(serializers.Serializer[Any]):
    stage = serializers.IntegerField(source="stage.pk")
    players = serializers.ListField(child=serializers.CharField())


class PreviewSerializer(serializers.Serializer[Any]):
    confirmation = serializers.CharField(help_text="Send it with the same call to carry this out.")
    rulings = serializers.ListField(child=serializers.CharField(), help_text="What the log will say.")
    voided = PairingSerializer(many=True)
    called = PairingSerializer(many=True)
    reopens = serializers.BooleanField()
    finishes = serializers.BooleanField()
    champions = serializers.ListField(child=serializers.CharField())
    bux_reversed = serializers.IntegerField()
    ratings_reversed = serializers.IntegerField()
    draws_that_stand = OutdatedDrawSerializer(many=True, source="outdated_draws")
    taken_out = InStageSerializer(many=True, help_text="Who is no longer in a stage that they signed up for.")
    walkovers = InStageSerializer(many=True, help_text="Who wins without playing.")
    outdated_seedings = InStageSerializer(
        many=True, help_text="A draw that stands, and the order that its players would now have."
    )
