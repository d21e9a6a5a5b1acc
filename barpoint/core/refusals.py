"""The API's one error shape: `{"code", "detail"}`, with `"fields"` where fields are at fault."""

import errno
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from .errors import DiskFull, Refusal, TooLarge, Unavailable
from .limits import MAX_REQUEST_BYTES
from .outages import is_outage

POSTGRESQL_DISK_FULL = "53100"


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


def as_unavailable(error: Exception) -> Unavailable | None:
    """What to tell people, if the error means that storage has failed, and is no bug."""
    cause = error.__cause__
    if (
        getattr(error, "errno", None) == errno.ENOSPC
        or getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL"
        or getattr(cause, "sqlstate", None) == POSTGRESQL_DISK_FULL
    ):
        return DiskFull()
    if is_outage(error):
        return Unavailable()
    return error if isinstance(error, Unavailable) else None


def try_later(request: HttpRequest, refusal: Unavailable) -> HttpResponse:
    """A 503 that needs no database. A page that was only being read asks again by itself."""
    headers = {"Retry-After": str(refusal.retry_after), "Cache-Control": "no-store"}
    if request.path.startswith("/api/"):
        answer = {"code": refusal.code, "detail": refusal.message}
        return JsonResponse(answer, status=refusal.status, headers=headers)
    if reloads := request.method == "GET":
        headers["Refresh"] = headers["Retry-After"]
    page = render_to_string("503.html", {"reason": refusal.message, "reloads": reloads})
    return HttpResponse(page, status=refusal.status, headers=headers)


def api_response(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    if unavailable := as_unavailable(error):
        return try_later(context["request"], unavailable)
    if isinstance(error, RecursionError):
        error = Refusal("The JSON is nested too deeply.")
    elif isinstance(error, RequestDataTooBig):
        error = TooLarge(_("This is too large: a request is at most %d MB.") % (MAX_REQUEST_BYTES // 2**20))
    elif isinstance(error, TooManyFieldsSent | TooManyFilesSent):
        error = TooLarge(_("This request has too many fields or files."))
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
            "fields": {
                _encodable(str(name)): _encodable(describe(problems)) for name, problems in fields.items()
            },
        }
    else:
        detail = response.data["detail"]
        response.data = {"code": detail.code, "detail": _encodable(detail)}
    return response


def _encodable(message: str) -> str:
    # Messages quote their input, and JSON can carry half a surrogate pair.
    return message.encode(errors="replace").decode()
