"""What a chat or a social site shows for a link to an event."""

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.dateformat import format as format_date
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from ..formats.base import count_of
from ..models import Entrant, Event
from ..pages.standings import PODIUM_PLACES

KEPT_SECONDS = 600


def podium_names(event: Event) -> dict[int, list[str]]:
    placed = event.entrants.filter(final_place__lte=PODIUM_PLACES).exclude(status=Entrant.Status.DISQUALIFIED)
    names: dict[int, list[str]] = {}
    for place, name in placed.order_by("final_place", "pk").values_list("final_place", "name"):
        names.setdefault(place or PODIUM_PLACES, []).append(name)
    return names


@require_safe
@cache_control(public=True, max_age=KEPT_SECONDS)
def picture(request: HttpRequest, pk: int) -> HttpResponse:
    event = get_object_or_404(Event, pk=pk, status=Event.Status.FINISHED)
    png = cache.get_or_set(f"picture:{event.pk}:{event.version}", lambda: _drawn(event), KEPT_SECONDS)
    return HttpResponse(png, content_type="image/png")


def _drawn(event: Event) -> bytes:
    from .picture import can_draw, draw_podium  # Pillow is loaded only by a process that draws.

    club, day = event.club, event.started_at or event.created_at
    pairings = [
        *([club.name] if club and can_draw(club.name) else []),
        format_date(day.astimezone(club.zone) if club else day, "j F Y"),
        count_of(event.entrants.filter(status__in=Entrant.IN_STANDINGS).count(), "player"),
    ]
    return draw_podium(event.name, " · ".join(pairings), podium_names(event))
