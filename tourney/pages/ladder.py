"""The ladder, and each player's page."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import F, Q, Sum, Window
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from barpoint.core.models import User

from ..formats.prizes import STARTING_RATING
from ..ladder_tables import ladder_rows, with_figures
from ..models import Entrant, Pairing

ROWS_A_PAGE = 50
RECENT = 25
CHARTED = 300
CHART_WIDTH, CHART_HEIGHT = 600, 160


def ladder(request: HttpRequest) -> HttpResponse:
    order = "bux" if request.GET.get("by") == "bux" else "rating"
    page = Paginator(ladder_rows(order), ROWS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "tourney/ladder.html", {"page": page, "order": order})


def player(request: HttpRequest, username: str) -> HttpResponse:
    player = get_object_or_404(with_figures(User.objects.all()), username__iexact=username)
    entries = player.entries.filter(status__in=Entrant.IN_STANDINGS)
    played = Pairing.objects.filter(
        Q(first__in=entries) | Q(second__in=entries), status=Pairing.Status.FINISHED
    )
    results = played.select_related("event", "first", "second", "winner").order_by("-decided_at")[:RECENT]
    statement = player.bux_entries.annotate(balance=Window(Sum("amount"), order_by=F("pk").asc()))
    statement = statement.select_related("event", "pairing").order_by("-pk")
    context = {
        "player": player,
        "chart": _chart(player),
        "entries": entries.select_related("event").order_by("-pk")[:RECENT],
        "results": [_result(pairing, player) for pairing in results],
        "wins": played.filter(winner__user=player).count(),
        "matches": played.count(),
        "page": Paginator(statement, RECENT).get_page(request.GET.get("page")),
    }
    return render(request, "tourney/player.html", context)


def _result(pairing: Pairing, player: User) -> dict[str, Any]:
    own = next(entrant for entrant in pairing.entrants if entrant.user_id == player.pk)
    scores = pairing.scores and (pairing.scores if own.pk == pairing.first_id else pairing.scores[::-1])
    return {
        "pairing": pairing,
        "won": pairing.winner_id == own.pk,
        "opponent": pairing.opponent_of(own),
        "scores": scores,
    }


def _chart(player: User) -> dict[str, Any] | None:
    """The latest ratings as an SVG line between two round figures."""
    changes = list(player.rating_changes.order_by("-pk")[:CHARTED])[::-1]
    if not changes:
        return None
    ratings = [changes[0].rating_after - changes[0].change, *(change.rating_after for change in changes)]
    low, high = int(min(ratings) // 10 * 10), int(max(ratings) // 10 * 10 + 10)
    step = CHART_WIDTH / (len(ratings) - 1)

    def height(rating: float) -> float:
        return CHART_HEIGHT * (high - rating) / (high - low)

    return {
        "points": " ".join(
            f"{index * step:.1f},{height(rating):.1f}" for index, rating in enumerate(ratings)
        ),
        "low": low,
        "high": high,
        "start": height(STARTING_RATING) if low < STARTING_RATING < high else None,
        "first": ratings[0],
        "changes": len(ratings) - 1,
    }
