"""What seasons add to a club's pages."""

from barpoint.core.additions import Variables

from ..clubs.models import Club, Member
from . import tables
from .stored_tables import bring_up_to_date

LEADERS = 10
SEASONS_OF_A_MEMBER = 10


def club_panel(club: Club) -> Variables:
    season = tables.current_season(club)
    return {"season": season, "rows": tables.top(season, LEADERS)} if season else None


def member_panel(member: Member) -> Variables:
    bring_up_to_date(member.club)
    totals = member.season_totals.select_related("season__club").order_by("-season__ends_on")
    rows = [
        (total, tables.Table(total.season).place_for(total.points)) for total in totals[:SEASONS_OF_A_MEMBER]
    ]
    return {"rows": rows} if rows else None
