from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from games import seams

from . import health as site_health


def lobby(request: HttpRequest) -> HttpResponse:
    return render(request, "lobby.html", {"panels": [panel(request) for panel in seams.lobby_panels]})


def health(request: HttpRequest) -> JsonResponse:
    report = site_health.report()
    return JsonResponse(report, status=200 if report["ok"] else 503)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    reason = "There is nothing at this address."
    if request.path.startswith("/api/"):
        return JsonResponse({"code": "not_found", "detail": reason}, status=404)
    return render(request, "refused.html", {"reason": reason}, status=404)
