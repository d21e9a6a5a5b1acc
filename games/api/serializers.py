"""The shapes of the matches API. Commands are checked by `play.parse_command`, as on a socket."""

from typing import Any

from rest_framework import serializers

from ..models import TIMERS, Match
from ..services import chat, play, tables


class NewTableSerializer(serializers.Serializer[Any]):
    opponent = serializers.ChoiceField(tables.OPPONENTS, default="open")
    level = serializers.CharField(default=tables.DEFAULT_COMPUTER, help_text="easy, normal, hard or expert")
    ranked = serializers.BooleanField(default=False)
    variant = serializers.CharField(default="standard")
    house = serializers.DictField(child=serializers.CharField(), required=False)
    length = serializers.IntegerField(min_value=0, max_value=99, required=False, help_text="0 is one game")
    cube = serializers.BooleanField(default=True)
    timer = serializers.ChoiceField([*TIMERS, "clock"], default="normal")
    timed_seconds = serializers.IntegerField(min_value=10, max_value=3600, default=tables.TIMED_SECONDS)


class MatchSerializer(serializers.ModelSerializer[Match]):
    players = serializers.ListField(source="names", child=serializers.CharField(allow_blank=True))
    url = serializers.CharField(source="get_absolute_url")

    class Meta:
        model = Match
        fields = ["id", "url", "title", "status", "players", "variant", "length", "ranked", "version"]


class MatchFilter(serializers.Serializer[Any]):
    mine = serializers.BooleanField(required=False, help_text="The caller's unfinished matches instead.")


class NewMatchSerializer(MatchSerializer):
    class Meta(MatchSerializer.Meta):
        fields = [*MatchSerializer.Meta.fields, "invite"]


class JoinSerializer(serializers.Serializer[Any]):
    invite = serializers.CharField(default="", allow_blank=True)


class CommandSerializer(serializers.Serializer[Any]):
    type = serializers.ChoiceField(play.COMMANDS)
    id = serializers.CharField(max_length=64, required=False, help_text="A repeat gets the first answer.")
    version = serializers.IntegerField(required=False, help_text="Needed except for ready and leave.")
    steps = serializers.ListField(
        child=serializers.ListField(
            child=serializers.IntegerField(min_value=0, max_value=25), min_length=2, max_length=2
        ),
        max_length=4,
        required=False,
    )
    level = serializers.IntegerField(min_value=1, max_value=3, required=False)
    value = serializers.CharField(max_length=64, required=False, help_text="With ready: your dice value.")


class AckSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(allow_blank=True)
    number = serializers.IntegerField()
    state = serializers.DictField()


class PlaySerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    steps = serializers.ListField(child=serializers.ListField(child=serializers.IntegerField()))
    position_id = serializers.CharField()
    result = serializers.ChoiceField(["win", "loss"], allow_null=True)


class SaySerializer(serializers.Serializer[Any]):
    text = serializers.CharField(max_length=chat.MAX_CHARACTERS)


class RemarkSerializer(SaySerializer):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    author = serializers.CharField(allow_blank=True)


class VariantSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    name = serializers.CharField()
    summary = serializers.CharField()
    fixed_length = serializers.IntegerField(allow_null=True)
    uses_cube = serializers.BooleanField()
    timed = serializers.BooleanField()
    house_rules = serializers.SerializerMethodField()

    def get_house_rules(self, variant: Any) -> dict[str, list[str]]:
        return {name: list(rule.choices) for name, rule in variant.house_rules.items()}
