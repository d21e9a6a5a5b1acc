"""The inputs that are about an event: a reason for its log, a result, two players."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from rest_framework import serializers

from barpoint.core.actions.inputs import ApiField, Choices, Input, Json, Single, identifier, some_of, text

from ..models import Pairing
from ..models.log import MAX_MESSAGE_LENGTH

NOBODY = "nobody"
MAX_SCORE = 9999


def reason(needed: bool | Callable[[Any], object] = True) -> Single:
    """Where `needed` is a test, a page insists on one when it holds. The API leaves that to the service."""
    return Single(
        "reason",
        text("reason", MAX_MESSAGE_LENGTH, required=needed is True).in_api,
        lambda subject: forms.CharField(
            max_length=MAX_MESSAGE_LENGTH,
            required=bool(needed(subject) if callable(needed) else needed),
            help_text="Shown in the public log.",
            widget=forms.TextInput({"list": "reasons"}),
        ),
    )


def seats_of(pairing: Pairing) -> list[tuple[int | str, str]]:
    return [(entrant.pk, entrant.name) for entrant in pairing.entrants]


@dataclass(frozen=True)
class WinnerAndScore(Input):
    """A winner and a score. A page opens on the result as it is."""

    both_may_lose: bool = True

    def api_fields(self) -> dict[str, ApiField]:
        about = "Null for a double forfeit." if self.both_may_lose else ""
        return {
            "winner": identifier(allow_null=self.both_may_lose, help_text=about),
            "scores": serializers.ListField(
                child=serializers.IntegerField(min_value=0, max_value=MAX_SCORE),
                min_length=2,
                max_length=2,
                required=False,
                allow_null=True,
                help_text="In the order of the pairing's `entrants`.",
            ),
        }

    def from_api(self, body: Mapping[str, Any]) -> Json:
        return {"winner": body["winner"], "scores": tuple(body["scores"]) if body.get("scores") else None}

    def form_fields(self, subject: Pairing) -> dict[str, forms.Field]:
        is_decided = subject.status == Pairing.Status.FINISHED
        fields: dict[str, forms.Field] = {
            "winner": forms.ChoiceField(
                choices=seats_of(subject) + [(NOBODY, "Nobody: both forfeit")] * self.both_may_lose,
                initial=(subject.winner_id or NOBODY) if is_decided else None,
                widget=forms.RadioSelect,
            )
        }
        for name, entrant in zip(("first_score", "second_score"), subject.entrants, strict=False):
            if subject.takes_reports:
                fields[name] = forms.IntegerField(
                    label=f"{entrant.name}'s score (optional)",
                    min_value=0,
                    max_value=MAX_SCORE,
                    required=False,
                    initial=getattr(subject, name) if is_decided else None,
                )
        return fields

    def from_form(self, cleaned: Mapping[str, Any], subject: Pairing) -> Json:
        winner = None if cleaned["winner"] == NOBODY else int(cleaned["winner"])
        scores = cleaned.get("first_score"), cleaned.get("second_score")
        if winner is None or cleaned.get("forfeit"):
            return {"winner": winner, "scores": None}
        if scores.count(None) == 1:
            raise forms.ValidationError("Give both scores, or neither.")
        return {"winner": winner, "scores": None if None in scores else scores}


class Correction(WinnerAndScore):
    """To the service, no score means the one that stands. On a page, it means that the boxes were emptied."""

    def api_fields(self) -> dict[str, ApiField]:
        about = "Remove the score, and keep the winner."
        return super().api_fields() | {
            "clear_scores": serializers.BooleanField(required=False, help_text=about)
        }

    def from_api(self, body: Mapping[str, Any]) -> Json:
        return super().from_api(body) | {"clear_scores": body.get("clear_scores", False)}

    def from_form(self, cleaned: Mapping[str, Any], subject: Pairing) -> Json:
        result = super().from_form(cleaned, subject)
        return result | {"clear_scores": subject.takes_reports and result["scores"] is None}


@dataclass(frozen=True)
class TwoPlayers(Input):
    choices: Callable[[Any], Choices]

    def api_fields(self) -> dict[str, ApiField]:
        return {"first": identifier(), "second": identifier()}

    def form_fields(self, subject: Any) -> dict[str, forms.Field]:
        return some_of("players", "Players", self.choices).form_fields(subject)

    def from_form(self, cleaned: Mapping[str, Any], subject: Any) -> Json:
        if len(cleaned["players"]) != 2:
            raise forms.ValidationError("Tick exactly two players to swap.")
        return dict(zip(("first", "second"), cleaned["players"], strict=True))
