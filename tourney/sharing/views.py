"""The only pages that may be framed. They hold no form and know nobody, so a click in one can do no harm."""

from functools import partial
from typing import NamedTuple

from csp.decorators import csp_replace
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from ..events import privacy
from ..formats import Layout
from ..models import Event
from ..pages.addresses import full_address, is_local_only
from ..pages.overview import Overview
from ..seasons.models import Season
from ..seasons.tables import Table

THEMES = ("light", "dark")
SEASON_ROWS = 100
FRAME = '<iframe src="{}" title="{}" width="100%" height="600" style="border: 0" loading="lazy"></iframe>'


def _of_event(name: str, event_id: int) -> str:
    event = Event.objects.get(pk=event_id)
    template = "public/live/withheld.html" if privacy.withholds_entries(event) else f"sharing/{name}.html"
    return render_to_string(template, {"event": event, "overview": Overview(event)})


bracket, standings = partial(_of_event, "bracket"), partial(_of_event, "standings")


def season_table(season_id: int) -> str:
    season = Season.objects.select_related("club").get(pk=season_id)
    table = Table(season)
    context = {"season": season, "rows": table[:SEASON_ROWS], "has_more": len(table) > SEASON_ROWS}
    return render_to_string("sharing/season_table.html", context)


@require_safe
@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})  # type: ignore[arg-type]  # Its types allow no path arguments.
def embedded(request: HttpRequest, pk: int, model: type[Event | Season], fragment: str) -> HttpResponse:
    theme = request.GET.get("theme")
    context = {
        "subject": get_object_or_404(model, pk=pk),
        "fragment": fragment,
        "theme": theme if theme in THEMES else "",
    }
    # Without the request, the page cannot show who is logged in, or give out a token for forms.
    return HttpResponse(render_to_string("sharing/embedded.html", context))


class Offer(NamedTuple):
    title: str
    path: str
    code: str


def _offers_page(request: HttpRequest, subject: Event | Season, titles: dict[str, str]) -> HttpResponse:
    offers = []
    for route, title in titles.items():
        path = reverse(f"sharing:{route}", args=[subject.pk])
        # Plain text again, since the page shows it.
        code = "" + format_html(FRAME, full_address(request, path), f"{subject}: {title}")
        offers.append(Offer(title, path, code))
    context = {"subject": subject, "offers": offers, "is_local_only": is_local_only(request)}
    return render(request, "sharing/offers.html", context)


def event_offers(request: HttpRequest, pk: int) -> HttpResponse:
    event = get_object_or_404(Event, pk=pk)
    has_bracket = any(stage.get_format().layout is Layout.TREE for stage in event.stage_list)
    return _offers_page(
        request, event, ({"bracket": "Bracket"} if has_bracket else {}) | {"standings": "Standings"}
    )


def season_offers(request: HttpRequest, pk: int) -> HttpResponse:
    return _offers_page(request, get_object_or_404(Season, pk=pk), {"season-table": "Table"})
