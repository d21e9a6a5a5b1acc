"""Banners on every page: a player's tables, and those that they lost while away."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from barpoint.core.accounts.services import current_user
from barpoint.core.timekeeping import from_seconds

from .models import Match, still_seated
from .services import missed_endings

SHOWN_ENDINGS = 3


def calls(user_id: int) -> str:
    matches = still_seated(user_id).exclude(status=Match.Status.OPEN, invite="")  # The home page lists those.
    rows = []
    for match in sorted(matches, key=lambda match: (match.policy.casual, match.pk)):
        seat = match.user_ids.index(user_id)
        waiting = match.status == Match.Status.CALLED and not match.players[seat].ready
        row = {"match": match, "opponent": match.names[1 - seat], "waiting": waiting}
        if match.status == Match.Status.PLAYING and (back_by := match.back_by(match.players[seat])):
            row["back_by"] = from_seconds(back_by)
        rows.append(row)
    return render_to_string("games/calls.html", {"calls": rows})


def endings(user_id: int) -> str:
    matches = missed_endings.of(user_id)[:SHOWN_ENDINGS]
    rows = [{"match": match, "opponent": match.names[1 - match.user_ids.index(user_id)]} for match in matches]
    return render_to_string("games/missed_endings.html", {"endings": rows})


@require_POST
@login_required
def dismiss_ending(request: HttpRequest, match_id: int) -> HttpResponse:
    missed_endings.dismiss(match_id=match_id, user_id=current_user(request).pk)
    back = request.headers.get("Referer", "")
    return redirect(back if url_has_allowed_host_and_scheme(back, request.get_host()) else "home")
