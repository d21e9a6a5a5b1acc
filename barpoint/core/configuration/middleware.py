from django.http import HttpRequest, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin


class HttpsMiddleware(MiddlewareMixin):
    """What goes with HTTPS follows the request and not the stored address, which may be mistyped."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if request.is_secure():
            # Browsers ignore this header over plain HTTP, and complain of it.
            response.headers.setdefault("Cross-Origin-Opener-Policy", "same-origin")
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response
