"""What seasons add to a club's pages."""

from collections.abc import Iterator

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse

from ..clubs.extensions import Link
from ..clubs.models import Club, Member
from . import tables
from .stored_tables import bring_up_to_date

LEADERS = 10
SEASONS_OF_A_MEMBER = 10


def links(club: Club) -> Iterator[Link]:
    yield Link("Seasons", reverse("seasons:seasons", args=[club.slug]))
    yield Link("Ratings and rungs" if club.rungs else "Ratings", reverse("seasons:ratings", args=[club.slug]))


def planning_links(club: Club) -> Iterator[Link]:
    yield Link("New season", reverse("seasons:create", args=[club.slug]))


def club_panel(request: HttpRequest, club: Club) -> str:
    if (season := tables.current_season(club)) is None:
        return ""
    return render_to_string(
        "seasons/panels/club.html", {"season": season, "rows": tables.top(season, LEADERS)}
    )


def member_panel(request: HttpRequest, member: Member) -> str:
    bring_up_to_date(member.club)
    totals = member.season_totals.select_related("season__club").order_by("-season__ends_on")
    rows = [
        (total, tables.Table(total.season).place_for(total.points)) for total in totals[:SEASONS_OF_A_MEMBER]
    ]
    return render_to_string("seasons/panels/member.html", {"rows": rows}) if rows else ""
