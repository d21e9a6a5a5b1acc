"""Checks the stored copies of a club's tables against its results."""

import math
from collections.abc import Iterator

from ..clubs.models import Club
from . import stored_tables
from .rankings import Rankings
from .results import results_in


def club_faults(club: Club) -> Iterator[str]:
    stored, due = stored_tables.rankings_in(stored_tables.bring_up_to_date(club)), Rankings()
    for decided in sorted(results_in(club.events.all())):
        due.apply(decided.result)
    members = stored.ratings.keys() | due.ratings.keys()
    if not all(all(map(math.isclose, stored.of(member), due.of(member))) for member in members):
        yield "its ratings do not agree with its results."
    if stored.rungs != due.rungs:
        yield "its rungs do not agree with its results."
    for season in club.seasons.all():
        scores = {
            (s.member_id, s.event_id, s.points) for s in stored_tables.scores_due(season, season.events())
        }
        totals = {(t.member_id, t.points, t.events) for t in stored_tables.totals_due(season, scores)}
        if scores != set(season.scores.values_list("member", "event", "points")) or totals != set(
            season.totals.values_list("member", "points", "events")
        ):
            yield f"the table of season {season.pk} does not agree with its results."
