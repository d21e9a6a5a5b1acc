"""What an action asks for. Each input knows its fields in an API body and on a page."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from rest_framework import serializers

from ..models import Pairing
from ..models.log import MAX_MESSAGE_LENGTH

ApiField = serializers.Field[Any, Any, Any, Any]
Choices = Iterable[tuple[Any, str]]
Json = dict[str, Any]

NOBODY = "nobody"
MAX_SCORE = 9999


class Input:
    def api_fields(self) -> dict[str, ApiField]:
        raise NotImplementedError

    def form_fields(self, subject: Any) -> dict[str, forms.Field]:
        raise NotImplementedError

    def from_api(self, body: Mapping[str, Any]) -> Json:
        """The service's arguments."""
        return {name: body[name] for name in self.api_fields() if name in body}

    def from_form(self, cleaned: Mapping[str, Any], subject: Any) -> Json:
        """The service's arguments. It may raise a form's ValidationError."""
        raise NotImplementedError


@dataclass(frozen=True)
class Single(Input):
    """One argument with one field of the same name. A page leaves it out where `on_page` gives None."""

    name: str
    in_api: Callable[[], ApiField]
    on_page: Callable[[Any], forms.Field | None]

    def api_fields(self) -> dict[str, ApiField]:
        return {self.name: self.in_api()}

    def form_fields(self, subject: Any) -> dict[str, forms.Field]:
        field = self.on_page(subject)
        return {self.name: field} if field else {}

    def from_form(self, cleaned: Mapping[str, Any], subject: Any) -> Json:
        return {self.name: cleaned[self.name]} if self.name in cleaned else {}


def only(shown: Callable[[Any], object], single: Single) -> Single:
    """On a page only where `shown` holds for the subject."""
    return Single(
        single.name, single.in_api, lambda subject: single.on_page(subject) if shown(subject) else None
    )


def api_only(single: Single) -> Single:
    return only(lambda subject: False, single)


def identifier(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**63 - 1, **options)


def text(
    name: str, limit: int, label: str | None = None, *, required: bool = True, current: bool = False
) -> Single:
    """With `current`, a page opens on the subject's own value, and the API may leave it as it is."""
    return Single(
        name,
        lambda: serializers.CharField(
            max_length=limit, required=required and not current, allow_blank=not required, allow_null=False
        ),
        lambda subject: forms.CharField(
            label=label,
            max_length=limit,
            required=required,
            initial=getattr(subject, name) if current else None,
        ),
    )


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


def number(
    name: str,
    lowest: int,
    highest: int,
    label: str | None = None,
    *,
    initial: int | None = None,
    help_text: str = "",
) -> Single:
    bounds: Json = {"min_value": lowest, "max_value": highest, "help_text": help_text}
    return Single(
        name,
        lambda: serializers.IntegerField(**bounds),
        lambda subject: forms.IntegerField(label=label, initial=initial, **bounds),
    )


def detail(name: str, lowest: int, highest: int, help_text: str, *, whole: bool = True) -> Single:
    """A number that the subject may have or lack."""
    bounds: Json = {"min_value": lowest, "max_value": highest, "help_text": help_text, "required": False}
    return Single(
        name,
        lambda: (serializers.IntegerField if whole else serializers.FloatField)(allow_null=True, **bounds),
        lambda subject: (forms.IntegerField if whole else forms.FloatField)(
            initial=getattr(subject, name), **bounds
        ),
    )


def flag(name: str, label: str, initial: Callable[[Any], bool] = lambda subject: False) -> Single:
    return Single(
        name,
        lambda: serializers.BooleanField(required=False, help_text=label),
        lambda subject: forms.BooleanField(label=label, required=False, initial=initial(subject)),
    )


def choice(name: str, label: str, choices: Callable[[Any], Choices], *, required: bool = True) -> Single:
    """One of some keys. The service names the choices to an API caller who gives another."""
    return Single(
        name,
        lambda: serializers.CharField(
            max_length=60,
            required=required,
            allow_blank=not required,
            allow_null=not required,
            help_text=label,
        ),
        lambda subject: forms.ChoiceField(label=label, choices=list(choices(subject)), required=required),
    )


def one_of(name: str, label: str, choices: Callable[[Any], Choices], *, unless: str | None = None) -> Single:
    """An id. `unless` says what it means to give none; without that, one is needed."""

    def on_page(subject: Any) -> forms.Field:
        return forms.TypedChoiceField(
            label=label,
            choices=[*([] if unless is None else [("", unless)]), *choices(subject)],
            coerce=int,
            empty_value=None,
            required=unless is None,
            widget=forms.RadioSelect if unless is None else None,
        )

    return Single(name, lambda: identifier(required=unless is None, help_text=label), on_page)


def some_of(name: str, label: str, choices: Callable[[Any], Choices]) -> Single:
    return Single(
        name,
        lambda: serializers.ListField(child=identifier(), max_length=4096, required=False, help_text=label),
        lambda subject: forms.TypedMultipleChoiceField(
            label=label,
            choices=list(choices(subject)),
            coerce=int,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        ),
    )


def upload(label: str) -> Single:
    return Single(
        "file",
        lambda: serializers.FileField(allow_empty_file=True, help_text=label),
        lambda subject: forms.FileField(label=label),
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
