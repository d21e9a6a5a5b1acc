"""What the events API accepts. Each body's fields are the keyword arguments of its service."""

from typing import Any

from rest_framework import serializers

from ..formats.base import MAX_ENTRANTS
from ..models import Event
from ..models.log import MAX_MESSAGE_LENGTH
from ..roster import MAX_NAME_LENGTH, MAX_RATING
from ..services.match_rulings import MAX_ADDED_SECONDS

Body = serializers.Serializer[Any]


def identifier(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**63 - 1, **options)


def words(limit: int = MAX_MESSAGE_LENGTH) -> serializers.CharField:
    return serializers.CharField(max_length=limit, required=False, allow_blank=True)


class Reason(Body):
    reason = serializers.CharField(max_length=MAX_MESSAGE_LENGTH)


class OptionalReason(Body):
    reason = words()


class Identity(Body):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, required=False, help_text="In person.")
    bot = serializers.CharField(max_length=10, required=False, help_text="`easy`, `normal` or `hard`.")
    username = serializers.CharField(max_length=40, required=False, help_text="An account.")


class Seeding(Body):
    rating = serializers.FloatField(min_value=0, max_value=MAX_RATING, required=False, allow_null=True)
    seed = serializers.IntegerField(min_value=1, max_value=MAX_ENTRANTS, required=False, allow_null=True)


class NewEntrant(Identity, Seeding):
    pass


class EntrantChange(Seeding):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, required=False)


class Replacement(Identity, Reason):
    pass


class Roster(Body):
    file = serializers.FileField(allow_empty_file=True, help_text="CSV or xlsx with a `name` column.")


class Transcript(Body):
    file = serializers.FileField(allow_empty_file=True, help_text="A .mat transcript.")
    left = identifier(required=False, help_text="The entrant in its left column, if the names do not say.")


class Release(Body):
    variant = serializers.CharField(max_length=60, required=False, allow_null=True, allow_blank=True)
    house_rules = serializers.DictField(child=serializers.CharField(max_length=60), required=False)


class Swap(Body):
    first = identifier()
    second = identifier()


class Username(Body):
    username = serializers.CharField(max_length=40)


class Report(Body):
    winner = identifier()
    scores = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=9999),
        min_length=2,
        max_length=2,
        required=False,
        allow_null=True,
        help_text="In the order of the pairing's `entrants`.",
    )

    def validate_scores(self, scores: list[int] | None) -> tuple[int, ...] | None:
        return tuple(scores) if scores else None


class Result(Report, OptionalReason):
    winner = identifier(allow_null=True, help_text="Null for a double forfeit.")
    forfeit = serializers.BooleanField(required=False, help_text="The loser did not play.")


class Correction(Result):
    reason = serializers.CharField(max_length=MAX_MESSAGE_LENGTH)


class AddedTime(Reason):
    entrant = identifier()
    seconds = serializers.IntegerField(min_value=1, max_value=MAX_ADDED_SECONDS)


class Rewind(Reason):
    action = identifier(help_text="The number of any action of the turn, in the match's log.")


class Mute(Reason):
    muted = serializers.BooleanField(required=False)


class CheckIn(Body):
    present = serializers.BooleanField(required=False)


class Message(Body):
    message = words()


class EventFilter(Body):
    status = serializers.ChoiceField(Event.Status.choices, required=False)
    before = identifier(source="pk__lt", required=False)
