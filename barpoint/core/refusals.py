"""The API's one error shape: `{"code", "detail"}`, with `"fields"` where fields are at fault."""

from collections.abc import Iterator
from typing import Any

from django.db import InterfaceError, OperationalError
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from .errors import Refusal, Unavailable


def describe(detail: Any) -> str:
    """A serializer's nested errors as one line that names each field."""

    def sentences(part: Any, field: str) -> Iterator[str]:
        if isinstance(part, dict):
            for name, inner in part.items():
                yield from sentences(inner, field if name == "non_field_errors" else f"{field}{name}: ")
        elif isinstance(part, list):
            for inner in part:
                yield from sentences(inner, field)
        else:
            yield f"{field}{part}"

    return " ".join(sentences(detail, ""))


def api_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, OperationalError | InterfaceError):
        error = Unavailable()
    elif isinstance(error, RecursionError):
        error = Refusal("The JSON is nested too deeply.")
    if isinstance(error, Refusal):
        return Response({"code": error.code, "detail": _encodable(error.message)}, status=error.status)
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, ValidationError):
        fields = error.detail if isinstance(error.detail, dict) else {}
        response.data = {
            "code": "invalid",
            "detail": _encodable(describe(error.detail)),
            "fields": {name: _encodable(describe(problems)) for name, problems in fields.items()},
        }
    else:
        detail = response.data["detail"]
        response.data = {"code": detail.code, "detail": _encodable(detail)}
    return response


def _encodable(message: str) -> str:
    # Messages quote their input, and JSON can carry half a surrogate pair.
    return message.encode(errors="replace").decode()
