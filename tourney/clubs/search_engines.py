"""Search engines are asked to leave out every page that names people, unless its club wants it found."""

import re

from django.http import HttpRequest, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from .models import Club

#: These introduce the site or a club. A page that is not listed here is kept out, so a new one is too.
INTRODUCTIONS = re.compile(r"/(rules/.*|clubs/|clubs/[\w-]+/(calendar/)?|events/|api/v1/)?")
#: By the start of a page's address, how a club is found from what follows.
CLUB_BY = {
    "clubs": "slug",
    "events": "events",
    "entrants": "events__entrants",
    "pairings": "events__pairings",
    "members": "members",
    "seasons": "seasons",
}
OF_A_CLUB = re.compile(r"/(?:(clubs)/([\w-]+)|(\w+)/([0-9]{1,18}))/")


def may_be_found(path: str) -> bool:
    if INTRODUCTIONS.fullmatch(path):
        return True
    found = OF_A_CLUB.match(path)
    kind, key = filter(None, found.groups()) if found else ("", "")
    return kind in CLUB_BY and Club.objects.filter(findable=True, **{CLUB_BY[kind]: key}).exists()


class SearchEngineMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_a_page = request.method in ("GET", "HEAD") and response.status_code == 200
        if is_a_page and not may_be_found(request.path):
            response.headers["X-Robots-Tag"] = "noindex"
        return response
