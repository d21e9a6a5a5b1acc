"""Brings Bux and ratings in line with results, by appending whatever is missing or must be reversed."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from games.models import Match

from ..events.batches import Batches
from ..events.loading import load_pairings
from ..formats.prizes import rating_move
from ..formats.stages import ReconciledStages
from ..formats.values import StoredPairing
from ..models import BuxEntry, Event, Rating, RatingChange, Stage
from . import fees, payments

COMPUTER_RATING = 1700.0
"""What the computer at a ranked table counts as."""


def settle_new_results(stage: Stage, results: list[StoredPairing], **signal: Any) -> None:
    """Their pairings were in play until now, so there is nothing of them to look up or to reverse."""
    event = stage.event
    if not (event.on_ladder and results):
        return
    accounts = payments.load_holders(event, [seat for pairing in results for seat in pairing.seats if seat])
    BuxEntry.objects.bulk_create(_entries(event, payments.wins_due(stage, results, accounts).items()))
    _rate([], payments.ratings_due(results, accounts), {pairing.id: pairing for pairing in results})


def settle_pairings(event: Event, ids: Sequence[int], **signal: Any) -> None:
    if not (event.on_ladder and ids):
        return
    by_stage = load_pairings(event, event.pairings.filter(pk__in=ids))
    pairings = {pairing.id: pairing for own in by_stage.values() for pairing in own}
    accounts = payments.load_accounts(event, pairings.values())
    if any(map(payments.pay_for_a_win, event.stage_list)):
        due: dict[payments.Claim, int] = {}
        for stage_id, own in by_stage.items():
            due |= payments.wins_due(event.stage(stage_id), own, accounts)
        BuxEntry.objects.bulk_create(_corrections(event, BuxEntry.objects.filter(pairing__in=ids), due))
    changes = RatingChange.objects.filter(pairing__in=ids)
    rated, to_rate = payments.rated(changes), payments.ratings_due(pairings.values(), accounts)
    wrong = [pairing for pairing in rated if rated[pairing] != to_rate.get(pairing)]
    missing = {pk: to_rate[pk] for pk in ids if pk in to_rate and to_rate[pk] != rated.get(pk)}
    _rate(
        list(payments.ratings_in_force(changes).filter(pairing__in=wrong).order_by("pk")), missing, pairings
    )


def settle_purses(batches: Batches, stages: ReconciledStages, **signal: Any) -> None:
    event = batches.event
    if event.bux_fee:
        with batches.one():
            fees.refund(event)
    if event.on_ladder:
        due = payments.prizes_due(event, stages, payments.load_accounts(event))
        for entries in batches.of(_corrections(event, event.bux_entries.filter(pairing=None), due)):
            with batches.one():
                BuxEntry.objects.bulk_create(entries)


class Reversals:
    """What a previewed change would take back."""

    def __init__(self, event: Event, **signal: Any) -> None:
        self.paid = payments.paid(event.bux_entries.all())
        self.rated = payments.rated(RatingChange.objects.filter(pairing__event=event))

    def read(self, after: Event) -> None:
        self.event, self.accounts = after, payments.load_accounts(after)

    def bux(self, stages: ReconciledStages) -> int:
        due = payments.bux_due(self.event, stages, self.accounts)
        return sum(payments.to_reverse(self.paid, due).values())

    def ratings(self, stages: ReconciledStages) -> int:
        due = payments.ratings_due(payments.pairings_of(stages), self.accounts)
        return sum(players != due.get(pairing) for pairing, players in self.rated.items())


def _corrections(
    event: Event, ledger: QuerySet[BuxEntry], due: Mapping[payments.Claim, int]
) -> list[BuxEntry]:
    paid = payments.paid(ledger)
    amounts = [(claim, -amount) for claim, amount in payments.to_reverse(paid, due).items()]
    amounts += [(claim, amount) for claim, amount in due.items() if paid.get(claim) != amount]
    return _entries(event, amounts)


def _entries(event: Event, amounts: Iterable[tuple[payments.Claim, int]]) -> list[BuxEntry]:
    return [BuxEntry(event=event, amount=amount, **claim._asdict()) for claim, amount in amounts]


def _rate(
    wrong: list[RatingChange], missing: Mapping[int, tuple[int, int]], pairings: Mapping[int, StoredPairing]
) -> None:
    if not (users := {old.user_id for old in wrong}.union(*missing.values())):
        return
    book = RatingBook(users)
    for old in wrong:
        book.move(
            old.user_id, old.opponent_id, -old.change, -old.length, pairing_id=old.pairing_id, reverses=old
        )
    for pairing, players in missing.items():
        book.rate(*players, pairings[pairing].points, pairing_id=pairing, winner_id=pairings[pairing].winner)
    book.save()


@transaction.atomic
def rate_ranked_table(match: Match) -> None:
    """One point, whatever the game was worth. The computer's own rating never moves."""
    if match.winner is None or match.outcome not in (Match.Outcome.PLAYED, Match.Outcome.FORFEIT):
        return
    book = RatingBook({user for user in match.user_ids if user})
    if not RatingChange.objects.filter(match=match).exists():
        book.rate(match.user_ids[match.winner], match.user_ids[1 - match.winner], 1, match=match)
        book.save()


class RatingBook:
    """Some players' ratings, locked, and the changes to them. None stands for the computer."""

    def __init__(self, users: set[int]) -> None:
        Rating.objects.bulk_create([Rating(user_id=user) for user in sorted(users)], ignore_conflicts=True)
        locked = Rating.objects.select_for_update().filter(pk__in=users).order_by("pk")
        self.ratings: dict[int | None, Rating] = {rating.pk: rating for rating in locked}
        self.changes: list[RatingChange] = []

    def rate(self, winner: int | None, loser: int | None, length: int, **source: Any) -> None:
        won, lost = (self.ratings.get(user) or Rating(value=COMPUTER_RATING) for user in (winner, loser))
        gain, loss = (
            rating_move(winner=won.value, loser=lost.value, length=length, experience=player.experience)
            for player in (won, lost)
        )
        self.move(winner, loser, gain, length, **source)
        self.move(loser, winner, -loss, length, **source)

    def move(self, user: int | None, opponent: int | None, change: float, length: int, **source: Any) -> None:
        if user is None:
            return
        # Rounded, so that a reversal lands exactly where the rating was.
        rating, change = self.ratings[user], round(change, 6)
        rating.value = round(rating.value + change, 6)
        rating.experience += length
        self.changes.append(
            RatingChange(
                user_id=user,
                opponent_id=opponent,
                change=change,
                length=length,
                rating_after=rating.value,
                **source,
            )
        )

    def save(self) -> None:
        Rating.objects.bulk_create(
            self.ratings.values(),
            update_conflicts=True,
            unique_fields=["user"],
            update_fields=["value", "experience"],
        )
        RatingChange.objects.bulk_create(self.changes)
