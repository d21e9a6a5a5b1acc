"""The ladder, and each player's page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from barpoint.core.models import User
from barpoint.core.paging import requested_page

from ..formats.prizes import STARTING_RATING
from .history import History
from .ladder import ladder_rows, with_figures

ROWS_A_PAGE = 50
RECENT = 25
CHARTED = 300
CHART_WIDTH, CHART_HEIGHT = 600, 160


def ladder(request: HttpRequest) -> HttpResponse:
    order = "bux" if request.GET.get("by") == "bux" else "rating"
    page = requested_page(request, ladder_rows(order), ROWS_A_PAGE)
    return render(request, "bux/ladder.html", {"page": page, "order": order})


def player(request: HttpRequest, username: str) -> HttpResponse:
    player = get_object_or_404(with_figures(User.objects.named(username)))
    history = History(player, 1, RECENT, request.user)
    statement = history.statement.select_related("pairing", "club")
    page = requested_page(request, statement, RECENT)
    page.object_list = history.as_shown(page)
    context = {"player": player, "history": history, "chart": _chart(player), "page": page}
    return render(request, "bux/player.html", context)


def _chart(player: User) -> dict[str, Any] | None:
    """The latest ratings as an SVG line between two round figures."""
    changes = list(player.rating_changes.order_by("-pk").values_list("rating_after", "change")[:CHARTED])[
        ::-1
    ]
    if not changes:
        return None
    ratings = [changes[0][0] - changes[0][1], *(after for after, _ in changes)]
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
