"""Checks that an event's fees, winnings and ratings are what its entries and results lead to."""

from collections.abc import Iterator
from typing import Any

from ..formats.stages import ReconciledStages
from ..models import Event, RatingChange
from . import payments


def faults(event: Event, stages: ReconciledStages | None, **signal: Any) -> Iterator[str]:
    if event.bux_fee:
        for user, amount in payments.fees_paid(event).items():
            if amount != event.bux_fee:
                yield f"account {user} paid a fee of {amount} Bux, not {event.bux_fee}."
        # Before the start, a club that loses its approval refunds at the event's next change.
        for user in payments.refunds_due(event) if event.pays_bux or event.started_at else ():
            yield f"account {user} is owed its fee."
    if stages is None:
        return
    accounts = payments.load_accounts(event)
    due, paid = payments.bux_due(event, stages, accounts), payments.paid(event.bux_entries.all())
    for claim in due.keys() | paid.keys():
        if due.get(claim, 0) != paid.get(claim, 0):
            payer = f"pairing {claim.pairing_id}" if claim.pairing_id else "the purse"
            amounts = f"{paid.get(claim, 0)} Bux, not {due.get(claim, 0)}"
            yield f"{payer} paid entrant {claim.entrant_id} {amounts}."
    to_rate = payments.ratings_due(payments.pairings_of(stages), accounts) if event.on_ladder else {}
    rated = payments.rated(RatingChange.objects.filter(pairing__event=event))
    for pairing in sorted(to_rate.keys() | rated.keys()):
        if to_rate.get(pairing) != rated.get(pairing):
            yield f"the ratings of pairing {pairing} do not agree with its result."
