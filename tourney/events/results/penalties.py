"""Penalty points, which put the opponent ahead in a member's next club match of more than one point."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from ...clubs.access import lock
from ...clubs.models import Sanction
from ...models import Event, Pairing, ServedPenalty


def owed() -> QuerySet[Sanction]:
    """A match that was voided, or forfeited before it began, serves no penalty."""
    played = Q(pairing__status=Pairing.Status.FINISHED) & ~Q(pairing__outcome=Pairing.Outcome.FORFEIT)
    served = ServedPenalty.objects.filter(
        played | Q(pairing__status=Pairing.Status.READY), sanction=OuterRef("pk")
    )
    return Sanction.objects.filter(~Exists(served), kind=Sanction.Kind.PENALTY, lifted_at=None)


def set_head_starts(event: Event, pairings: Sequence[Pairing]) -> None:
    """For pairings that are being called to a table. One that is called again is worked out again."""
    if event.club is None:
        return
    if again := [pairing.pk for pairing in pairings if pairing.head_start]:
        ServedPenalty.objects.filter(pairing__in=again).delete()
    seats = [seat for pairing in pairings for seat in pairing.seats]
    theirs = owed().filter(member__entries__in=seats).values_list("pk", "member__entries", "amount")
    if not again and not theirs.exists():
        return
    lock(event.club)  # Or two of its events could both serve one penalty.
    penalties = list(theirs)
    for pairing in pairings:
        scores = [0, 0]
        for sanction, entrant, points in penalties:
            if entrant in pairing.seats and pairing.points > 1:
                opponent = 1 - pairing.seats.index(entrant)
                scores[opponent] = min(scores[opponent] + (points or 0), pairing.points - 1)
                ServedPenalty.objects.create(pairing=pairing, sanction_id=sanction)
        if any(scores) or pairing.head_start:
            pairing.head_start = scores if any(scores) else None
            pairing.save(update_fields=["head_start"])
