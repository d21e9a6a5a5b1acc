import logging

from csp.middleware import CSPMiddleware, PolicyParts
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from .errors import Forbidden, NotFound, Refusal
from .refusals import as_unavailable, try_later

logger = logging.getLogger(__name__)


class ContentSecurityMiddleware(CSPMiddleware):
    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        # Older Safari does not count sockets as 'self'. A refused host is not to be repeated.
        if not report_only and response.status_code != 400:
            parts.update = {"connect-src": [f"{scheme}://{request.get_host()}" for scheme in ("ws", "wss")]}
        return parts


class GuardMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        request.get_host()  # Refuses a host that is not ours.
        # PostgreSQL cannot store or compare a NUL, and no name of ours holds one.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return JsonResponse({"code": "invalid", "detail": "An address cannot hold a NUL."}, status=400)
        return None


class RefusalMiddleware(MiddlewareMixin):
    """A refused button returns to its page with the reason; anything else gets a page of its own."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if unavailable := as_unavailable(error):
            logger.warning("%s %s is unavailable: %r", request.method, request.path, error)
            return try_later(request, unavailable)
        if not isinstance(error, Refusal):
            return None
        back = request.headers.get("Referer", "")
        came_from_us = url_has_allowed_host_and_scheme(back, request.get_host())
        if request.method == "POST" and came_from_us and not isinstance(error, Forbidden | NotFound):
            messages.error(request, error.message)
            return redirect(back)
        return render(request, "refused.html", {"reason": error.message}, status=error.status)
