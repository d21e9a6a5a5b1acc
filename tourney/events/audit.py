"""Checks that what is stored of an event is what its results lead to."""

from collections.abc import Iterator

from ..bux import payments
from ..formats.reconciler import differences
from ..formats.stages import reconcile_event
from ..models import Event, RatingChange
from .loading import load_event


def event_faults(event: Event) -> Iterator[str]:
    if event.bux_fee and not event.is_catching_up:
        for user, amount in payments.fees_paid(event).items():
            if amount != event.bux_fee:
                yield f"account {user} paid a fee of {amount} Bux, not {event.bux_fee}."
        # Before the start, a club that loses its approval refunds at the event's next change.
        for user in payments.refunds_due(event) if event.pays_bux or event.started_at else ():
            yield f"account {user} is owed its fee."
    if event.started_at is None or event.is_catching_up:
        return
    record = load_event(event)
    stages = reconcile_event(record)
    for stored in record.stages:
        gone, changed, new = differences(stored.state.pairings, stages[stored.id].record.state.pairings)
        if count := len(gone) + len(changed) + len(new):
            yield f"{count} pairings of {event.stage(stored.id)} are out of step with its results."
    accounts = payments.load_accounts(event)
    due, paid = payments.bux_due(event, stages, accounts), payments.paid(event.bux_entries.all())
    for claim in due.keys() | paid.keys():
        if due.get(claim, 0) != paid.get(claim, 0):
            payer = f"pairing {claim.pairing_id}" if claim.pairing_id else "the purse"
            amounts = f"{paid.get(claim, 0)} Bux, not {due.get(claim, 0)}"
            yield f"{payer} paid entrant {claim.entrant_id} {amounts}."
    pairings = [
        stored_pairing
        for stage in stages.values()
        for stored_pairing in stage.record.state.pairings
        if event.on_ladder
    ]
    to_rate, rated = (
        payments.ratings_due(pairings, accounts),
        payments.rated(RatingChange.objects.filter(pairing__event=event)),
    )
    for pairing in sorted(to_rate.keys() | rated.keys()):
        if to_rate.get(pairing) != rated.get(pairing):
            yield f"the ratings of pairing {pairing} do not agree with its result."
