"""What a chat or a social site shows for a link to an event."""

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.dateformat import format as format_date
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from barpoint.core.additions import Variables

from ..formats.base import count_of
from ..models import Entrant, Event
from ..pages.addresses import full_address
from ..pages.standings import PODIUM_PLACES

KEPT_SECONDS = 600


def podium_names(event: Event) -> dict[int, list[str]]:
    placed = event.entrants.filter(final_place__lte=PODIUM_PLACES).exclude(status=Entrant.Status.DISQUALIFIED)
    names: dict[int, list[str]] = {}
    for place, name in placed.order_by("final_place", "pk").values_list("final_place", "name"):
        names.setdefault(place or PODIUM_PLACES, []).append(name)
    return names


def open_graph(event: Event, request: HttpRequest) -> Variables:
    """The tags name the event's public page, also on a player's private one."""
    shown = {"address": full_address(request, event.get_absolute_url())}
    if event.status != Event.Status.FINISHED:
        return shown
    # Unfurlers keep a picture by its address, so a correction must change that.
    path = reverse("sharing:picture", args=[event.pk], query={"v": event.version})
    return shown | {"picture": full_address(request, path), "champions": podium_names(event).get(1)}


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
