"""What an action asks for. Each input knows its fields in an API body and on a page."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.functional import Promise
from rest_framework import serializers

ApiField = serializers.Field[Any, Any, Any, Any]
Choices = Iterable[tuple[Any, str]]
Json = dict[str, Any]
Text = str | Promise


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
