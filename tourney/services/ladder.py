"""Brings Bux and ratings in line with results, by appending whatever is missing or must be reversed."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet, Sum

from games.models import Match

from ..formats.prizes import parse_split, rating_move, share_purse
from ..models import BuxEntry, Entrant, Event, Pairing, Rating, RatingChange
from ..standings import purse_of

COMPUTER_RATING = 1700.0
"""What the computer at a ranked table counts as."""

Claim = tuple[int | None, int]
"""What a payment is for, a pairing or None for the purse, and the entrant who earned it."""


def prizes(event: Event) -> dict[Entrant, int]:
    """What each entrant is due from the purse of a finished event."""
    split = parse_split(event.purse_split)
    placed = event.entrants.filter(final_place__lte=len(split), rank__isnull=False)
    entrants = {entrant.pk: entrant for entrant in placed}
    shares = share_purse(purse_of(event), split, {pk: e.final_place or 0 for pk, e in entrants.items()})
    return {entrants[pk]: amount for pk, amount in shares.items() if _is_paid(entrants[pk])}


def settle_purse(event: Event) -> None:
    if event.on_ladder:
        due = {(None, entrant.pk): (entrant, amount) for entrant, amount in prizes(event).items()}
        _pay(event, event.bux_entries.filter(pairing=None), due)


def settle_pairings(event: Event) -> None:
    unsettled = event.pairings.filter(settled=False)
    if event.on_ladder:
        pairings = list(unsettled.select_related("first", "second"))
        if not pairings:
            return
        if "bux_per_win" in event.rules.options:
            winners = {pairing.pk: ends[0] for pairing in pairings if (ends := _winner_and_loser(pairing))}
            due = {(pk, won.pk): (won, event.bux_per_win) for pk, won in winners.items() if _is_paid(won)}
            _pay(event, event.bux_entries.filter(pairing__in=pairings), due)
        _rate(pairings)
    unsettled.update(settled=True)


def _winner_and_loser(pairing: Pairing) -> list[Entrant]:
    if pairing.status != Pairing.Status.FINISHED or pairing.winner_id is None:
        return []
    return sorted(pairing.entrants, key=lambda entrant: entrant.pk != pairing.winner_id)


def _is_paid(entrant: Entrant) -> bool:
    return entrant.user_id is not None and entrant.status != Entrant.Status.DISQUALIFIED


def _pay(event: Event, ledger: QuerySet[BuxEntry], due: Mapping[Any, tuple[Entrant, int]]) -> None:
    owed: dict[Claim, tuple[Entrant, int]] = {claim: debt for claim, debt in due.items() if debt[1]}
    entries = []
    for pairing, entrant, user, paid in ledger.values_list("pairing", "entrant", "user").annotate(
        Sum("amount")
    ):
        if (pairing, entrant) in owed and owed[pairing, entrant][1] == paid:
            del owed[pairing, entrant]
        elif paid:
            entries.append(
                BuxEntry(event=event, pairing_id=pairing, entrant_id=entrant, user_id=user, amount=-paid)
            )
    entries += [
        BuxEntry(event=event, pairing_id=pairing, entrant=earner, user_id=earner.user_id, amount=amount)
        for (pairing, _), (earner, amount) in owed.items()
        if earner.user_id
    ]
    BuxEntry.objects.bulk_create(entries)


def _rated_players(pairing: Pairing) -> tuple[int, int] | None:
    """The winner's and the loser's accounts, if the match counts."""
    accounts = [entrant.user_id for entrant in _winner_and_loser(pairing) if entrant.user_id]
    played = pairing.outcome in (Pairing.Outcome.PLAYED, Pairing.Outcome.RETIRED)
    return (accounts[0], accounts[1]) if len(accounts) == 2 and played and pairing.game.rated else None


def _rate(pairings: list[Pairing]) -> None:
    changes = defaultdict(list)
    for change in RatingChange.objects.filter(pairing__in=pairings, reverses=None, reversal=None):
        changes[change.pairing_id].append(change)
    players = {pairing: rated for pairing in pairings if (rated := _rated_players(pairing))}
    ratings = lock_ratings(
        {user for pair in players.values() for user in pair}
        | {change.user_id for pair in changes.values() for change in pair}
    )
    # Every reversal comes first, so that a corrected result is not rated against what it has just voided.
    for pairing in pairings:
        stored = changes[pairing.pk]
        if stored and pairing in players and stored[0].winner_id == pairing.winner_id:
            del players[pairing]
            continue
        for old in stored:
            source = {"pairing": pairing, "reverses": old}
            _move(ratings[old.user_id], old.opponent_id, -old.change, -old.length, source)
    for pairing in sorted(players, key=lambda pairing: (pairing.decided_at, pairing.pk)):
        winner, loser = (ratings[user] for user in players[pairing])
        rate_match(winner, loser, pairing.points, {"pairing": pairing, "winner_id": pairing.winner_id})


def rate_ranked_table(match: Match) -> None:
    """One point, whatever the game was worth. The computer's own rating never moves."""
    if match.winner is None or match.outcome not in (Match.Outcome.PLAYED, Match.Outcome.FORFEIT):
        return
    ratings = lock_ratings({user for user in match.user_ids if user})
    if not RatingChange.objects.filter(match=match).exists():
        seats = [ratings[user] if user else Rating(value=COMPUTER_RATING) for user in match.user_ids]
        rate_match(seats[match.winner], seats[1 - match.winner], 1, {"match": match})


def lock_ratings(users: set[int]) -> dict[int, Rating]:
    Rating.objects.bulk_create([Rating(user_id=user) for user in sorted(users)], ignore_conflicts=True)
    return {
        rating.pk: rating for rating in Rating.objects.select_for_update().filter(pk__in=users).order_by("pk")
    }


def rate_match(winner: Rating, loser: Rating, length: int, source: Mapping[str, Any]) -> None:
    gain, loss = (
        rating_move(winner=winner.value, loser=loser.value, length=length, experience=player.experience)
        for player in (winner, loser)
    )
    _move(winner, loser.pk, gain, length, source)
    _move(loser, winner.pk, -loss, length, source)


def _move(
    rating: Rating, opponent: int | None, change: float, length: int, source: Mapping[str, Any]
) -> None:
    if rating.pk is None:
        return
    # Rounded, so that a reversal lands exactly where the rating was.
    change = round(change, 6)
    rating.value = round(rating.value + change, 6)
    rating.experience += length
    rating.save()
    RatingChange.objects.create(
        user_id=rating.pk,
        opponent_id=opponent,
        change=change,
        length=length,
        rating_after=rating.value,
        **source,
    )
