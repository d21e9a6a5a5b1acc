from datetime import date, timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify

from barpoint.core.accounts.services import current_user
from barpoint.core.admission import export
from barpoint.core.forms import RefusalAsError
from barpoint.core.paging import requested_page
from barpoint.core.submissions.changes import ChangesForm
from barpoint.core.timekeeping import now
from games.services.records import File
from games.views import download

from ..clubs.access import check_staff
from ..clubs.models import Club, Member
from ..events import privacy
from ..public.downloads import CSV
from . import services, tables
from .models import Season
from .stored_tables import bring_up_to_date, rankings_in

ROWS_A_PAGE = 50
EVENTS_ACROSS = 6
SHORTEST_OFFERED = timedelta(days=61)
"""With less of this year left, a new season is offered from today to the end of the next."""


class SeasonForm(ChangesForm, forms.ModelForm[Season]):
    class Meta:
        model = Season
        fields = services.SETTINGS
        widgets = {
            "starts_on": forms.DateInput({"type": "date"}, "%Y-%m-%d"),
            "ends_on": forms.DateInput({"type": "date"}, "%Y-%m-%d"),
            "series": forms.CheckboxSelectMultiple,
            "scoring": forms.RadioSelect,
        }
        labels = {"series": "Only these series"}
        help_texts = {"scoring": "Bux are won only by members with accounts, in a club that is approved."}

    def __init__(self, *posted: Any, club: Club, **options: Any) -> None:
        super().__init__(*posted, **options)
        self.edits = self.instance.pk is not None
        series: Any = self.fields["series"]
        series.queryset = club.series.all()
        if not series.queryset.exists():
            del self.fields["series"]


def _season(pk: int) -> Season:
    return get_object_or_404(Season.objects.select_related("club"), pk=pk)


def seasons(request: HttpRequest, slug: str) -> HttpResponse:
    club = get_object_or_404(Club, slug=slug)
    context = {"club": club, "seasons": club.seasons.all(), "is_staff": club.is_run_by(request.user)}
    return render(request, "seasons/seasons.html", context)


@login_required
def create(request: HttpRequest, slug: str) -> HttpResponse:
    club = get_object_or_404(Club, slug=slug)
    today = now().astimezone(club.zone).date()
    year = (today + SHORTEST_OFFERED).year
    dates = {
        "name": f"{year} season",
        "starts_on": min(today, date(year, 1, 1)),
        "ends_on": date(year, 12, 31),
    }
    return _form_page(request, Season(club=club, attend=1, win=1, places="5/3/1", **dates))


@login_required
def settings(request: HttpRequest, pk: int) -> HttpResponse:
    season = _season(pk)
    if "delete" in request.POST:
        services.delete_season(season=season, by=current_user(request))
        messages.success(request, f"{season} is deleted. Its events and their results stay.")
        return redirect("seasons:seasons", season.club.slug)
    return _form_page(request, season)


def _form_page(request: HttpRequest, season: Season) -> HttpResponse:
    user, club = current_user(request), season.club
    check_staff(club, user)
    form = SeasonForm(request.POST or None, instance=season, club=club)
    if form.is_valid():
        with RefusalAsError(form):
            if season.pk:
                return redirect(services.change_season(season=season, by=user, **form.changes()))
            return redirect(services.create_season(club=club, by=user, **form.cleaned_data))
    return render(request, "seasons/form.html", {"club": club, "season": season, "form": form})


def season(request: HttpRequest, pk: int) -> HttpResponse:
    season = _season(pk)
    table: Any = tables.Table(season)
    page = requested_page(request, table, ROWS_A_PAGE)
    asked = request.GET.get("back", "")[:6]
    back = int(asked) if asked.isdecimal() else 0
    columns = table.columns(slice(back * EVENTS_ACROSS, (back + 1) * EVENTS_ACROSS + 1))
    table.fill(page, columns[:EVENTS_ACROSS])
    context = {
        "club": season.club,
        "season": season,
        "series": season.series.all(),
        "page": page,
        "columns": columns[:EVENTS_ACROSS],
        "back": back,
        "has_earlier": len(columns) > EVENTS_ACROSS,
        "is_staff": season.club.is_run_by(request.user),
    }
    return render(request, "seasons/season.html", context)


def member(request: HttpRequest, pk: int, member: int) -> HttpResponse:
    season = _season(pk)
    table = tables.Table(season)
    own = privacy.member_shown(get_object_or_404(Member, club=season.club, pk=member), request.user)
    total = season.totals.filter(member=own).first()
    scores = season.scores.filter(member=own).select_related("event").order_by("-started_at", "-event_id")
    context = {
        "season": season,
        "member": own,
        "total": total,
        "place": total and table.place_for(total.points),
        "page": requested_page(request, scores, ROWS_A_PAGE),
    }
    return render(request, "seasons/member.html", context)


@export
def table_csv(request: HttpRequest, pk: int) -> HttpResponse:
    season = _season(pk)
    return download(File(f"{slugify(season.name) or 'season'}.csv", tables.table_csv(season), CSV))


def ratings(request: HttpRequest, slug: str) -> HttpResponse:
    club = get_object_or_404(Club, slug=slug)
    kept = rankings_in(bring_up_to_date(club))
    by_rung = club.rungs and request.GET.get("by") == "rung"
    order = kept.rungs if by_rung else sorted(kept.ratings, key=lambda pk: (-kept.ratings[pk][0], pk))
    page = requested_page(request, order, ROWS_A_PAGE)
    names = dict(Member.objects.filter(pk__in=list(page)).values_list("pk", "name"))
    rows = [(place, pk, names[pk], *kept.of(pk)) for place, pk in enumerate(page, page.start_index())]
    return render(
        request, "seasons/ratings.html", {"club": club, "page": page, "rows": rows, "by_rung": by_rung}
    )
