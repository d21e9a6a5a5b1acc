"""Keeps the stored copies of a club's tables right.

A change to an event only leaves a note, so that entering a result stays cheap. Whoever next reads a table
first calls `bring_up_to_date`, which works out again what the noted events touch, and nothing else.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from ..clubs.access import lock
from ..clubs.models import Club
from ..models import Event
from .models import AppliedResult, Change, Score, Season, StoredRankings, Total
from .rankings import Before, MatchResult, Rankings
from .results import Decided, outcomes_of, results_in
from .scoring import points_of, total_of

BATCH = 500


def event_changed(event: Event, **signal: Any) -> None:
    if event.club_id and event.started_at:
        Change.objects.create(club_id=event.club_id, event=event.pk)


def entries_moved(club: Club, events: Iterable[int], **signal: Any) -> None:
    Change.objects.bulk_create((Change(club=club, event=event) for event in events), BATCH)


def bring_up_to_date(club: Club) -> StoredRankings:
    changes = Change.objects.filter(club=club)
    # In this order, so that a stored is never read from before the changes that somebody else has just taken.
    if not changes.exists() and (
        stored := StoredRankings.objects.filter(club=club, time_zone=club.time_zone).first()
    ):
        return stored
    with transaction.atomic():
        club = lock(club)
        stored = StoredRankings.objects.filter(club=club).first() or StoredRankings(club=club)
        noted = dict(changes.values_list("pk", "event"))
        events = set(noted.values())
        only = None if stored.time_zone != club.time_zone or len(events) > BATCH else events
        _follow_results(stored, only)
        for season in club.seasons.all():
            score_season(season, only)
        stored.time_zone = club.time_zone
        stored.save()
        # By id: a change that is committed meanwhile keeps its note.
        ids = list(noted)
        for start in range(0, len(ids), BATCH):
            changes.filter(pk__in=ids[start : start + BATCH]).delete()
    return stored


def rankings_in(stored: StoredRankings) -> Rankings:
    return Rankings(
        {member: (rating, played) for member, rating, played in stored.ratings}, list(stored.rungs)
    )


def _decided(row: AppliedResult) -> Decided:
    return Decided(row.decided_at, row.pairing, row.event, MatchResult(*row.result))


def _follow_results(stored: StoredRankings, only: Collection[int] | None) -> None:
    """Undo results back to the first that differs, and apply them from there as they now are."""
    applied, events = (
        AppliedResult.objects.filter(club=stored.club_id),
        Event.objects.filter(club=stored.club_id),
    )
    if only is None:
        was, due = set(map(_decided, applied)), set(results_in(events))
    else:
        was = set(map(_decided, AppliedResult.objects.filter(event__in=only)))
        due = set(results_in(Event.objects.filter(pk__in=only)))
    if was == due:
        return
    since = applied.filter(decided_at__gte=min(was ^ due).decided_at)
    rankings, again = rankings_in(stored), due - was
    for row in since.order_by("-decided_at", "-pairing"):
        decided = _decided(row)
        rankings.undo(decided.result, Before(*row.before))
        if decided in due or decided not in was:
            again.add(decided)
    since.delete()
    rows = [
        AppliedResult(club_id=stored.club_id, before=rankings.apply(decided.result), **decided._asdict())
        for decided in sorted(again)
    ]
    AppliedResult.objects.bulk_create(rows, BATCH)
    stored.ratings = [[member, *rating] for member, rating in rankings.ratings.items()]
    stored.rungs = rankings.rungs


def scores_due(season: Season, events: QuerySet[Event]) -> list[Score]:
    rules = season.rules
    return [
        Score(season=season, event_id=event, member_id=member, started_at=started_at, points=points)
        for event, (started_at, outcome) in outcomes_of(events).items()
        for member, points in points_of(rules, outcome).items()
    ]


def totals_due(season: Season, scores: Iterable[tuple[int, int, float]]) -> list[Total]:
    """From rows of member, event and points."""
    by_member: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for member, event, points in scores:
        by_member[member][event] = points
    return [
        Total(season=season, member_id=member, points=points, events=len(own), dropped=dropped)
        for member, own in by_member.items()
        for points, dropped in [total_of(own, season.best)]
    ]


def score_season(season: Season, only: Collection[int] | None = None) -> None:
    """Of these events, or all. The caller holds the club's lock."""
    scores, totals = season.scores.all(), season.totals.all()
    if only is None:
        scores.delete()
        due = scores_due(season, season.events())
    else:
        # Asked by event alone: given the season too, SQLite would go through all of its scores.
        rows = Score.objects.filter(event__in=only).values_list("pk", "season", "member")
        old = {pk: member for pk, of_season, member in rows if of_season == season.pk}
        due = scores_due(season, season.events().filter(pk__in=only))
        if not (members := {*old.values(), *(score.member_id for score in due)}):
            return
        Score.objects.filter(pk__in=old).delete()
        scores, totals = scores.filter(member__in=members), totals.filter(member__in=members)
    Score.objects.bulk_create(due, BATCH)
    totals.delete()
    Total.objects.bulk_create(totals_due(season, scores.values_list("member", "event", "points")), BATCH)
