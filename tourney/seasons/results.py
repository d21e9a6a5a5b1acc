"""Reads what happened in a club's events, by whoever really played. Nothing here writes."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from games.engine.variants import variant_classes

from ..models import Appearance, BuxEntry, Entrant, Event, Pairing, StageEntry
from .rankings import MatchResult
from .scoring import Finish, Outcome, Win


class Decided(NamedTuple):
    """These sort in the order of results."""

    decided_at: datetime
    pairing: int
    event: int
    result: MatchResult


class _Match(NamedTuple):
    event: int
    pairing: int
    decided_at: datetime
    points: int
    outcome: str
    variant: str
    winner: int | None
    loser: int | None


def _former_players(events: QuerySet[Event]) -> dict[tuple[int | None, int | None], int | None]:
    rows = Appearance.objects.filter(pairing__event__in=events).values_list("pairing", "entrant", "member")
    return {(pairing, entrant): member for pairing, entrant, member in rows}


def _matches(events: QuerySet[Event]) -> Iterator[_Match]:
    former = _former_players(events)
    won = Pairing.objects.filter(event__in=events, status=Pairing.Status.FINISHED, winner__isnull=False)
    columns = ("event", "pk", "decided_at", "points", "outcome", "variant")
    for *match, winner, first, second, one, other in won.values_list(
        *columns, "winner", "first", "second", "first__member", "second__member"
    ):
        players = [former.get((match[1], first), one), former.get((match[1], second), other)]
        yield _Match._make(match + (players if winner == first else players[::-1]))


def results_in(events: QuerySet[Event]) -> list[Decided]:
    """The matches that two members played. As on the site's ladder, one given up during play counts."""
    rated = {key: variant.rated for key, variant in variant_classes().items()}
    return [
        Decided(
            m.decided_at,
            m.pairing,
            m.event,
            MatchResult(m.winner, m.loser, m.points, rated.get(m.variant, False)),
        )
        for m in _matches(events)
        if m.outcome in (Pairing.Outcome.PLAYED, Pairing.Outcome.RETIRED)
        and m.winner
        and m.loser
        and m.winner != m.loser
    ]


def outcomes_of(finished: QuerySet[Event]) -> dict[int, tuple[datetime, Outcome]]:
    """By event, with when it started. A place is its entry's last holder's; a win is its player's."""
    rows = finished.values_list("pk", "started_at", "weight")
    found = {pk: (started_at, Outcome(weight)) for pk, started_at, weight in rows if started_at}
    if not found:
        return {}
    events = Event.objects.filter(pk__in=found)
    # Whoever withdrew before the start has a place in the standings, but was never drawn and took no part.
    drawn = Exists(StageEntry.objects.filter(entrant=OuterRef("pk"), stage__source=None))
    placed = Entrant.objects.filter(drawn, event__in=events, final_place__isnull=False)
    for event, member, place, status in placed.values_list("event", "member", "final_place", "status"):
        outcome = found[event][1]
        outcome.finishes.append(Finish(None if status == Entrant.Status.DISQUALIFIED else member, place or 0))
        outcome.attended.update([member] if member else [])
    for match in _matches(events):
        outcome = found[match.event][1]
        outcome.attended.update(filter(None, (match.winner, match.loser)))
        if match.winner:
            outcome.wins.append(Win(match.winner, match.points, match.outcome == Pairing.Outcome.PLAYED))
    former = _former_players(events)
    ledger = BuxEntry.objects.filter(event__in=events, kind=BuxEntry.Kind.WINNINGS)
    for event, pairing, entrant, holder, amount in ledger.values_list(
        "event", "pairing", "entrant", "entrant__member", "amount"
    ):
        if winner := former.get((pairing, entrant), holder):
            found[event][1].bux[winner] += amount
    return found
