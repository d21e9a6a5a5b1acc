"""A form that edits something carries what it showed, and saves only what was changed."""

import json
from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, Self

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.forms.utils import pretty_name
from django.forms.widgets import ChoiceWidget
from django.http import QueryDict
from django.utils.translation import gettext as _

Posted = list[str]
"""A field's value, as a browser sends it."""


class ChangesForm(forms.Form):
    """Give it the subject's present values as `initial` or `instance`, and save its `changes()`.

    A field that was left alone takes the present value, whatever the page had. One that somebody else has
    changed as well gets an error, and keeps what was typed; sending the form again then overrules them.
    `{{ form }}` includes the hidden field. A template that lays out each field adds `{{ form.shown }}`.
    """

    edits = True
    """False where the same form makes something new."""

    @property
    def shown(self) -> str:
        """The hidden field. It always has the present values: in a bound form, nothing older is left."""
        if not self.edits:
            return ""
        present = {bound.name: _as_posted(bound) for bound in self}
        as_json = json.dumps(present, separators=(",", ":"))
        return forms.HiddenInput().render(self._shown_name(self.prefix), as_json)

    @classmethod
    def _shown_name(cls, prefix: str | None) -> str:
        """Several forms may be sent together."""
        return f"shown-{prefix or cls.__name__}"

    @classmethod
    def shown_in(cls, data: Mapping[str, Any], prefix: str | None = None) -> dict[str, Posted] | None:
        """What a posted form says that it showed, by field. A script that posts by hand says nothing."""
        try:
            shown = json.loads(data[cls._shown_name(prefix)])
            return {name: [str(text) for text in texts] for name, texts in shown.items()}
        except (KeyError, ValueError, TypeError, AttributeError, RecursionError):
            return None

    def full_clean(self) -> None:
        clashes = self._merge() if self.is_bound and self.edits else {}
        super().full_clean()
        for name, message in clashes.items():
            self.add_error(name, message)

    def changes(self, read: Callable[[Self], Mapping[str, Any]] | None = None) -> dict[str, Any]:
        """The cleaned values that differ from the present ones.

        Where a service's arguments are worked out from several fields, `read` does that for a form.
        """
        edited = [bound for bound in self if _differ(bound.field, _sent(bound), _as_posted(bound))]
        if read is None:
            return {bound.name: self.cleaned_data[bound.name] for bound in edited}
        untouched = copy(self)
        untouched.cleaned_data = self.cleaned_data | {bound.name: bound.initial for bound in edited}
        before = read(untouched)
        return {name: value for name, value in read(self).items() if (name, value) not in before.items()}

    def _merge(self) -> dict[str, str]:
        """Bring the fields that were left alone up to date. Returns errors by field."""
        if (shown := self.shown_in(self.data, self.prefix)) is None:
            return {}
        data, clashes = copy(self.data), {}
        assert isinstance(data, QueryDict)
        for bound in self:
            field, was, sent, present = bound.field, shown.get(bound.name), _sent(bound), _as_posted(bound)
            if was is None or not _differ(field, sent, was):
                data.setlist(bound.html_name, present)
            elif _differ(field, present, was) and _differ(field, present, sent):
                clashes[bound.name] = _clash(field, present)
        gone = [name for name in shown if name not in self.fields and self.add_prefix(name) in data]
        if lost := [name for name in gone if _is_edited(data.getlist(self.add_prefix(name)), shown[name])]:
            clashes[NON_FIELD_ERRORS] = _(
                "Since you opened this page, these can no longer be changed: %(fields)s. "
                "Nothing was saved. Save again to keep your other changes."
            ) % {"fields": ", ".join(map(pretty_name, lost))}
        self.data = data
        return clashes


def _as_posted(bound: forms.BoundField) -> Posted:
    """What a browser sends for a field that opened on its present value."""
    widget, value = bound.field.widget, bound.field.prepare_value(bound.initial)
    if isinstance(widget, forms.PasswordInput) and not widget.render_value:
        return [""]
    if isinstance(widget, forms.CheckboxInput):
        return ["on"] if value else []
    text: Any = widget.format_value(value)
    if isinstance(widget, forms.Select) and not widget.allow_multiple_selected:
        offered = [str(key) for key, _label in widget.choices]
        return text if text[0] in offered else offered[:1]
    return text if isinstance(text, list) else [text or ""]


def _sent(bound: forms.BoundField) -> Posted:
    if bound.field.disabled:
        return _as_posted(bound)
    if isinstance(bound.field.widget, forms.CheckboxInput):
        return ["on"] if bound.data else []
    return bound.data if isinstance(bound.data, list) else [str(bound.data or "")]


def _differ(field: forms.Field, one: Posted, other: Posted) -> bool:
    """By meaning, so that 1.0 is 1, and a time is the same in any zone."""
    return _meaning(field, one) != _meaning(field, other)


def _meaning(field: forms.Field, posted: Posted) -> object:
    texts = ["\n".join(text.splitlines()) for text in posted if text]
    if isinstance(field.widget, ChoiceWidget | forms.CheckboxInput):
        return set(texts)
    try:
        return field.to_python(texts[-1] if texts else "")
    except forms.ValidationError:
        return texts


def _is_edited(sent: Posted, was: Posted) -> bool:
    """For a field that is gone, whose type can only be guessed."""
    return all(_differ(field, sent, was) for field in (forms.MultipleChoiceField(), forms.DateTimeField()))


def _clash(field: forms.Field, present: Posted) -> str:
    labels = {str(key): str(label) for key, label in getattr(field.widget, "choices", ())}
    value = ", ".join(labels.get(text, text) for text in present)
    if not value:
        return _("Somebody else has cleared this since you opened the page. Save again to use yours.")
    if isinstance(field, forms.DateTimeField):
        value = f"{field.to_python(value):%Y-%m-%d %H:%M %Z}"
    return _(
        "Somebody else has changed this to “%(value)s” since you opened the page. Save again to use yours."
    ) % {"value": value}
