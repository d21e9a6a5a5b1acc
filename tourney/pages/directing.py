"""The pages of a director."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render

from barpoint.core.accounts.services import current_user
from barpoint.core.errors import Forbidden, NotFound, Refusal
from games.engine import get_variant

from ..formats import get_format
from ..formats.base import check_field_size
from ..models import Call, Entrant, Event, Pairing
from ..services import adjudication, setup
from ..services.editing import check_director, refusing
from . import forms
from .cards import lone_card
from .event_form import EventForm
from .helpers import is_local_only, qr_code
from .powers import POWERS

SUBJECTS: dict[str, Any] = {"event": Event, "pairing": Pairing, "entrant": Entrant, "call": Call}
PASSES_A_PAGE = 60


def directed_event(request: HttpRequest, pk: int) -> Event:
    event = get_object_or_404(Event, pk=pk)
    check_director(event, current_user(request))
    return event


@login_required
def create(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    like = Event(format="single-elimination")
    if (copied := request.GET.get("copy", "")).isdecimal():
        original = get_object_or_404(Event, pk=copied[:18])
        like = Event(**{name: getattr(original, name) for name in setup.SETTINGS if name != "starts_at"})
    form = EventForm(request.POST or None, like=like)
    if form.is_valid():
        try:
            return redirect("tourney:desk", setup.create_event(by=user, **form.settings).pk)
        except Refusal as refusal:
            form.add_error(None, refusal.message)
    context = {"form": form, "earlier": user.directed_events.order_by("-pk")[:5]}
    return render(request, "tourney/event_form.html", context)


@login_required
def settings(request: HttpRequest, pk: int) -> HttpResponse:
    event = directed_event(request, pk)
    form = EventForm(request.POST or None, like=event)
    if form.is_valid():
        try:
            setup.change_event(event=event, by=current_user(request), **form.settings)
            return redirect("tourney:desk", pk)
        except Refusal as refusal:
            form.add_error(None, refusal.message)
    return render(request, "tourney/event_form.html", {"form": form, "event": event})


def forecast(request: HttpRequest) -> JsonResponse:
    """What follows from the form as it stands: its match points in words, and the shape of the event."""
    asked, answer = request.GET, {"default": "", "points": "", "field": "", "problem": ""}
    players, rounds = (
        int(n) if (n := asked.get(key, "")[:9]).isdecimal() else None for key in ("players", "rounds")
    )
    try:
        with refusing():
            rules = get_format(asked.get("format", ""))
            game = get_variant("standard" if rules.changes_variant else asked.get("variant", ""))
            answer["default"] = setup.default_points(rules.key, game.key)
            if players is not None:
                check_field_size(players)
                answer["field"] = f"{players:,} players: {rules.forecast(players, rounds)}."
            points = rules.parse_points(asked.get("match_points") or answer["default"])
            for length in points:
                game.check_length(length)
            answer["points"] = rules.points_in_words(points)
    except Refusal as refusal:
        answer["problem"] = refusal.message
    return JsonResponse(answer)


@login_required
def desk(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "tourney/desk.html", {"event": directed_event(request, pk)})


@login_required
def passes(request: HttpRequest, pk: int) -> HttpResponse:
    """Slips to print and hand out, each with one entrant's private link."""
    event = directed_event(request, pk)
    by_name = event.entrants.filter(user=None, bot="").order_by("name")
    page = Paginator(by_name, PASSES_A_PAGE).get_page(request.GET.get("page"))
    slips = [(entrant, qr_code(request, entrant.private_url)) for entrant in page]
    context = {"event": event, "page": page, "slips": slips, "is_local_only": is_local_only(request)}
    return render(request, "tourney/passes.html", context)


@login_required
def use_power(request: HttpRequest, kind: str, pk: int, key: str) -> HttpResponse:
    subject, user = get_object_or_404(SUBJECTS[kind], pk=pk), current_user(request)
    event: Event = getattr(subject, "event", subject)
    check_director(event, user)
    if key not in POWERS[kind]:
        raise NotFound("A director has no such power.")
    power, consequences = POWERS[kind][key], None
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form = power.form(*posted, subject=subject, initial=request.GET.dict())
    if form.is_valid():
        ruling = partial(power.service, **{kind: subject}, by=user, **form.arguments)
        try:
            if power.previewed and "confirmed" not in request.POST:
                consequences = adjudication.preview(event=event, by=user, ruling=ruling)
            else:
                returned = ruling()
                if power.receipt:
                    messages.success(request, power.receipt(subject, returned))
                elif form.cleaned_data.get("reason"):
                    messages.success(request, "The ruling is made, and is in the log.")
                return redirect("tourney:desk", event.pk)
        except Forbidden:
            raise
        except Refusal as refusal:
            if not form.fields or power.form is forms.Release:
                messages.error(request, refusal.message)
                return redirect("tourney:desk", event.pk)
            form.add_error(None, refusal.message)
    context = {"event": event, "kind": kind, "subject": subject, "power": power, "form": form}
    context |= {"consequences": consequences, "card": lone_card(subject) if kind == "pairing" else None}
    return render(request, "tourney/power.html", context)
