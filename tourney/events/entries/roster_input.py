"""The input that is a list of people."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.files import File
from rest_framework import serializers
from rest_framework.request import Request

from barpoint.core.actions.inputs import ApiField, Input, Json

from ...roster import MAX_FILE_BYTES, encoding_of, unpack
from ..editing import refusing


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
            "encoding": serializers.CharField(
                max_length=40,
                required=False,
                allow_blank=True,
                help_text="Of a text file, such as `windows-1254`. By default it is guessed.",
            ),
        }

    def from_api(self, body: Mapping[str, Any]) -> Json:
        if not self.required:
            return {}
        roster = body["file"]
        if encoding_of(data := _bytes_of(roster)):  # A workbook goes on as it is.
            with refusing():
                roster = unpack(data, body.get("encoding", ""))
        return {"roster": roster, "columns": body.get("columns", "")}

    def form_fields(self, subject: Any) -> dict[str, forms.Field]:
        widget = forms.Textarea({"rows": 8})
        return {
            "names": forms.CharField(label="Names to add", widget=widget, required=self.required, strip=False)
        }

    def from_form(self, cleaned: Mapping[str, Any], subject: Any) -> Json:
        return {"roster": cleaned["names"][: MAX_FILE_BYTES + 1]}


def encoding_in(request: Request) -> str | None:
    """The encoding in which a valid request's file is read, or None for a workbook."""
    file: Any = request.FILES["file"]
    return encoding_of(_bytes_of(file), request.POST.get("encoding", "").strip())


def _bytes_of(file: "File[bytes]") -> bytes:
    return bytes(file.open().read(MAX_FILE_BYTES + 1))
