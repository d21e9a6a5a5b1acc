from datetime import datetime
from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from barpoint.core.accounts.services import current_user
from barpoint.core.admission import export
from barpoint.core.errors import Refusal
from barpoint.core.forms import RefusalAsError
from barpoint.core.paging import requested_page

from ..clubs.access import check_staff
from ..clubs.models import Club
from ..models import Event
from ..money.copying import pots_like
from ..money.forms import PotsForm
from ..pages.addresses import full_address
from ..public.listing import listing
from . import club_calendar, services
from .forms import SeriesEventForm, WhenForm, specimen
from .models import Series

DATES_A_PAGE = 14


def calendar(request: HttpRequest, slug: str) -> HttpResponse:
    club = get_object_or_404(Club, slug=slug)
    is_staff = club.is_run_by(request.user)
    context = {
        "club": club,
        "is_staff": is_staff,
        "all_series": club.series.all() if is_staff else club.series.filter(stopped=False),
        "feed": full_address(request, reverse("series:feed", args=[slug])),
    }
    return render(request, "series/calendar.html", context | listing(request, club.events.all()))


@export
def feed(request: HttpRequest, slug: str) -> HttpResponse:
    content = club_calendar.feed(get_object_or_404(Club, slug=slug), partial(full_address, request))
    return HttpResponse(content, content_type="text/calendar; charset=utf-8")


def _series(request: HttpRequest, pk: int) -> Series:
    series = get_object_or_404(Series.objects.select_related("club"), pk=pk)
    check_staff(series.club, request.user)
    return series


@login_required
def create(request: HttpRequest, slug: str) -> HttpResponse:
    club = get_object_or_404(Club, slug=slug)
    check_staff(club, request.user)
    copied = request.GET.get("copy", "")[:18]
    return _form_page(
        request, club, None, get_object_or_404(Event, pk=copied) if copied.isdecimal() else None
    )


@login_required
def settings(request: HttpRequest, pk: int) -> HttpResponse:
    series = _series(request, pk)
    return _form_page(request, series.club, series, specimen(series))


def _form_page(request: HttpRequest, club: Club, series: Series | None, like: Event | None) -> HttpResponse:
    user = current_user(request)
    form = SeriesEventForm(request.POST or None, owner=user, club=club, like=like, edits=series is not None)
    when = WhenForm(request.POST or None, club=club, series=series)
    if form.is_valid() and when.is_valid():
        event = form.changed_settings if series else form.settings
        if series and event.pop("stages_like", None):
            del event["preset"]  # The stages that it has.
        with RefusalAsError(form):
            if series is None:
                made = services.create_series(club=club, by=user, event=event, **when.when)
                return redirect(_with_pots_like(request, made, like) if like else made)
            services.change_series(
                series=series, by=user, event=event, **when.changes(lambda each: each.when)
            )
            messages.success(request, "The series is changed, and so are its events that nobody has entered.")
            return redirect(series)
    earlier = club.events.filter(occurrence=None).order_by("-pk")[:5]
    context = {"club": club, "series": series, "form": form, "when": when, "earlier": earlier}
    return render(request, "series/form.html", context)


def _with_pots_like(request: HttpRequest, series: Series, original: Event) -> Series:
    pots, news = pots_like(original, series.club, series.stage_names)
    messages.info(request, news)
    return services.change_series(series=series, by=current_user(request), pots=pots) if pots else series


@login_required
def series(request: HttpRequest, pk: int) -> HttpResponse:
    series = _series(request, pk)
    if request.method == "POST":
        return _act(request, series) or redirect(request.get_full_path())
    page = requested_page(request, services.coming_slots(series), DATES_A_PAGE)
    found = series.occurrences.filter(local__in=[slot.local.isoformat() for slot in page])
    known = {occurrence.local: occurrence for occurrence in found.select_related("event")}
    dates = [(slot, known.get(slot.local.isoformat())) for slot in page]
    return render(request, "series/series.html", {"series": series, "page": page, "dates": dates})


def _act(request: HttpRequest, series: Series) -> HttpResponse | None:
    user, do = current_user(request), request.POST.get("do")
    if do in ("stop", "resume"):
        services.change_series(series=series, by=user, stopped=do == "stop")
        return None
    try:
        local = datetime.fromisoformat(request.POST.get("date", "")).replace(tzinfo=None)
    except ValueError:
        raise Refusal("Choose one of the series' dates.") from None
    if do == "change":
        return redirect("tourney:settings", services.event_on(series=series, by=user, local=local).pk)
    if do == "skip":
        services.skip_date(series=series, by=user, local=local, reason=request.POST.get("reason", ""))
    elif do == "restore":
        services.restore_date(series=series, by=user, local=local)
    else:
        raise Refusal("A date can be skipped, restored or changed.")
    return None


@login_required
def pots(request: HttpRequest, pk: int) -> HttpResponse:
    series = _series(request, pk)
    form = PotsForm(request, series.pots, series.stage_names, series.club.currency)
    if form.save(partial(services.change_series, series=series, by=current_user(request))):
        messages.success(request, "The fees are saved, also for the events that nobody has entered.")
        return redirect(series)
    return render(request, "series/pots.html", {"series": series, "form": form})
