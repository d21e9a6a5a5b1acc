"""The input that is a list of people."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from rest_framework import serializers

from ..roster import MAX_FILE_BYTES
from .inputs import ApiField, Input, Json


@dataclass(frozen=True)
class Roster(Input):
    """A file in the API. A page sends text, into which the roster page has turned any file."""

    required: bool = True

    def api_fields(self) -> dict[str, ApiField]:
        if not self.required:
            return {}
        return {
            "file": serializers.FileField(
                allow_empty_file=True, help_text="CSV or xlsx with a `name` column."
            ),
            "columns": serializers.CharField(
                max_length=500,
                required=False,
                allow_blank=True,
                help_text="Such as `name=First+Last, rating=4`.",
            ),
        }

    def from_api(self, body: Mapping[str, Any]) -> Json:
        return {"roster": body["file"], "columns": body.get("columns", "")} if self.required else {}

    def form_fields(self, subject: Any) -> dict[str, forms.Field]:
        widget = forms.Textarea({"rows": 8})
        return {
            "names": forms.CharField(label="Names to add", widget=widget, required=self.required, strip=False)
        }

    def from_form(self, cleaned: Mapping[str, Any], subject: Any) -> Json:
        return {"roster": cleaned["names"][: MAX_FILE_BYTES + 1]}
