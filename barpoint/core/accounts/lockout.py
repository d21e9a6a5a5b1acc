"""How django-axes names a login, and what it answers once that login is locked."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render


def username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    return str((credentials or request.POST).get("username") or "").lower()


def response(request: HttpRequest, *details: Any) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    reason = f"Too many wrong passwords. This login is locked for {minutes} minutes."
    if request.path.startswith("/api/"):
        return JsonResponse({"code": "locked_out", "detail": reason}, status=429)
    return render(request, "refused.html", {"reason": reason}, status=429)
