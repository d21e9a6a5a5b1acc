"""What events add to the home page, to a table and to a replay."""

from django.http import HttpRequest
from django.template.loader import render_to_string

from barpoint.core.models import User
from games.models import Match

from ..models import Pairing
from .own_events import current_events


def home(request: HttpRequest) -> str:
    mine = isinstance(request.user, User) and current_events(request.user.pk).exists()
    return render_to_string("public/panels/home.html", {"mine": mine}, request)


def _pairing_panel(template: str, request: HttpRequest, match: Match) -> str:
    pairing = Pairing.objects.select_related("event", "first", "second").filter(match=match).first()
    if pairing is None:
        return ""
    context = {
        "pairing": pairing,
        "event": pairing.event,
        "is_player": match.seat_of(request.user) is not None,
        "is_director": pairing.event.is_directed_by(request.user),
    }
    return render_to_string(template, context, request)


def table(request: HttpRequest, match: Match) -> str:
    return _pairing_panel("public/panels/table.html", request, match)


def replay(request: HttpRequest, match: Match) -> str:
    return _pairing_panel("public/panels/replay.html", request, match)
