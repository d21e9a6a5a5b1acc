"""An action's inputs as a page's form, and as an API body."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.forms.widgets import ChoiceWidget
from django.utils.datastructures import MultiValueDict
from rest_framework import serializers

from ..submissions.changes import ChangesForm
from .inputs import Input, Json

Body = serializers.Serializer[Any]


class InputForm(ChangesForm):
    arguments: Json
    """For the service, once the form is valid."""

    unlisted = 0
    """How many choices `shorten` has left out."""

    def __init__(
        self, *posted: Any, inputs: Iterable[Input], subject: Any, edits: bool = False, **options: Any
    ) -> None:
        """A form that `edits` opens on the subject's own values, and passes on only those that change."""
        super().__init__(*posted, **options)
        self.inputs, self.subject, self.edits = inputs, subject, edits
        for each in inputs:
            self.fields |= each.form_fields(subject)

    def keep(self, entered: Mapping[str, Any]) -> None:
        """Open on what was entered, without judging it."""
        for name, field in self.fields.items():
            self.initial[name] = field.widget.value_from_datadict(entered, MultiValueDict(), name)

    def shorten(self, most: int, wanted: str) -> None:
        """Of a longer list, show what is chosen and the first that hold `wanted`. Any choice stays valid."""
        for name, field in self.fields.items():
            if (
                not isinstance(field.widget, ChoiceWidget)
                or len(choices := list(field.widget.choices)) <= most
            ):
                continue
            chosen = {"", *field.widget.format_value(self[name].value())}
            words = wanted.strip().casefold()
            found = [value for value, label in choices if words in str(label).casefold()]
            shown = chosen.union(map(str, found[:most]))
            field.widget.choices = kept = [choice for choice in choices if str(choice[0]) in shown]
            self.unlisted = max(self.unlisted, len(choices) - len(kept))

    def clean(self) -> None:
        if not self.errors:
            self.arguments = self.changes(InputForm._read) if self.edits else self._read()

    def _read(self) -> Json:
        found = (each.from_form(self.cleaned_data, self.subject) for each in self.inputs)
        return {name: value for arguments in found for name, value in arguments.items()}


def body_of(name: str, inputs: Iterable[Input], base: type[Body] = Body) -> type[Body]:
    return type(name, (base,), {key: field for each in inputs for key, field in each.api_fields().items()})


def arguments_in(body: Mapping[str, Any], inputs: Iterable[Input]) -> Json:
    return {name: value for each in inputs for name, value in each.from_api(body).items()}
