"""The pages of a director."""

from collections.abc import Mapping
from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render

from barpoint.core.accounts.services import current_user
from barpoint.core.errors import Refusal
from barpoint.core.forms import RefusalAsError
from barpoint.core.paging import requested_page
from games.engine import get_variant

from ..clubs.access import check_staff
from ..clubs.models import Club
from ..events import copies, previews, setup
from ..events.editing import check_director, refusing
from ..events.loading import outline_of
from ..events.stages.stage_settings import default_points
from ..formats import FormatError, get_format, outline
from ..formats.base import check_field_size
from ..models import Event, Stage
from ..models.places_wording import who_goes_on
from ..pages.addresses import is_local_only, qr_code
from .event_form import EventForm
from .feedback import message_for

LINKS_A_PAGE = 60


def directed_event(request: HttpRequest, pk: int) -> Event:
    event = get_object_or_404(Event, pk=pk)
    check_director(event, current_user(request))
    return event


@login_required
def create(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    copied = request.GET.get("copy", "")[:18]
    original = get_object_or_404(Event, pk=copied) if copied.isdecimal() else None
    club = original.club if original and original.club and original.club.is_run_by(user) else None
    if slug := request.GET.get("club"):
        check_staff(club := get_object_or_404(Club, slug=slug), user)
    form = EventForm(request.POST or None, owner=user, like=original, is_new=True, club=club)
    if form.is_valid():
        with RefusalAsError(form):
            event = setup.create_event(by=user, club=club, **form.settings)
            for news in copies.finish_copy(original=original, copy=event) if original else ():
                messages.info(request, news)
            return redirect("tourney:desk", event.pk)
    earlier = club.events.all() if club else Event.objects.filter(Event.directed_by(user.pk))
    context = {
        "form": form,
        "earlier": earlier.order_by("-pk")[:5],
        "clubs": Club.objects.filter(staff__user=user),
    }
    return render(request, "desk/event_form.html", context)


@login_required
def settings(request: HttpRequest, pk: int) -> HttpResponse:
    event = directed_event(request, pk)
    form = EventForm(request.POST or None, owner=event.owner, like=event, is_new=False)
    if form.is_valid():
        with RefusalAsError(form):
            change = partial(
                setup.change_event, event=event, by=current_user(request), **form.changed_settings
            )
            messages.success(request, message_for(previews.carry_out(change)))
            return redirect("tourney:desk", pk)
    return render(request, "desk/event_form.html", {"form": form, "event": event})


def forecast(request: HttpRequest) -> JsonResponse:
    """What follows from the form as it stands: its match points in words, and the shape of the event."""
    asked, answer = request.GET, {"default": "", "points": "", "field": "", "qualifiers": "", "problem": ""}
    try:
        with refusing():
            first, *later = stages_asked_about(asked.dict())
            answer["default"] = first.match_points
            if later and later[0].places:
                answer["qualifiers"] = who_goes_on(later[0].places, source=first.name, groups=first.groups)
            if (players := _number(asked.get("players", ""))) is not None:
                check_field_size(players)
                answer["field"] = _forecast([first, *later], players)
            first.match_points = asked.get("match_points") or first.match_points
            for length in first.points:
                first.get_variant().check_length(length)
            answer["points"] = first.points_in_words
    except Refusal as refusal:
        answer["problem"] = refusal.message
    return JsonResponse(answer)


def _number(text: str) -> int | None:
    return int(text[:9]) if text[:9].isdecimal() else None


def stages_asked_about(asked: Mapping[str, str]) -> list[Stage]:
    """Unsaved, and with only the settings that decide how many matches there are."""
    numbers = {
        name: number
        for name in ("rounds", "groups", "meetings", "lives")
        if (number := _number(asked.get(name, "")))
    }
    preset = asked.get("preset", "") if asked.get("preset") in outline.PRESETS else ""
    first, later = setup.with_preset(
        {"format": asked.get("format", ""), **numbers}, preset, asked.get("qualifiers", "")
    )
    rules = get_format(first["format"])
    game = get_variant("standard" if rules.changes_variant else asked.get("variant", ""))
    first["name"] = first.pop("stage_name", "Main")
    stages = [
        Stage(pk=1, variant=game.key, **first),
        *(Stage(pk=n, source_id=1, **s) for n, s in enumerate(later, 2)),
    ]
    for stage in stages:
        stage.match_points = default_points(stage.format, game.key)
    return stages


def _forecast(stages: list[Stage], players: int) -> str:
    try:
        return outline.forecast(outline_of(stages), players) + "."
    except FormatError as error:
        return str(error)


@login_required
def desk(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "desk/desk.html", {"event": directed_event(request, pk)})


@login_required
def private_links(request: HttpRequest, pk: int) -> HttpResponse:
    """To print and hand out."""
    event = directed_event(request, pk)
    by_name = event.entrants.filter(user=None, bot="").order_by("name")
    page = requested_page(request, by_name, LINKS_A_PAGE)
    links = [(entrant, qr_code(request, entrant.private_url)) for entrant in page]
    context = {"event": event, "page": page, "links": links, "is_local_only": is_local_only(request)}
    return render(request, "desk/private_links.html", context)
