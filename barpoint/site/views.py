from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from barpoint.core.admission import Work
from tourney.clubs.views.home import site_home

from . import health as site_health
from .models import FailingDeadline


def home(request: HttpRequest) -> HttpResponse:
    if "lobby" not in request.GET and (club_page := site_home(request)):
        return club_page
    timers_fail = request.user.is_superuser and FailingDeadline.objects.exists()
    return render(request, "site/home.html", {"timers_fail": timers_fail})


@Work.HEALTH.mark
def health(request: HttpRequest) -> JsonResponse:
    report = site_health.report()
    return JsonResponse(report, status=200 if report["ok"] else 503)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    reason = "There is nothing at this address."
    if request.path.startswith("/api/"):
        return JsonResponse({"code": "not_found", "detail": reason}, status=404)
    return render(request, "refused.html", {"reason": reason}, status=404)
