"""An event's fee in Bux: taken on entry, and given back when `payments` says so. Callers hold its lock."""

from collections.abc import Sequence
from typing import Any

from barpoint.core.errors import Conflict, Refusal
from barpoint.core.models import User

from ..models import BuxEntry, Entrant, Event
from . import payments
from .balances import with_bux


def charge(event: Event, entrants: Sequence[Entrant], **signal: Any) -> None:
    if not (event.bux_fee and event.pays_bux):
        return
    paid = payments.fees_paid(event)
    owing = [entrant for entrant in entrants if not entrant.bot and entrant.user_id not in paid]
    users = [entrant.user_id for entrant in owing if entrant.user_id]
    # Locked, so that two events cannot both take the same Bux.
    list(User.objects.select_for_update(no_key=True).filter(pk__in=users).order_by("pk"))
    balances = dict(with_bux(User.objects.filter(pk__in=users)).values_list("pk", "bux"))
    for entrant in owing:
        if entrant.user_id is None:
            raise Refusal(f"Entry costs {event.bux_fee} Bux, and {entrant.name} has no account to pay from.")
        if (balance := balances.get(entrant.user_id, 0)) < event.bux_fee:
            raise Conflict(f"Entry costs {event.bux_fee} Bux, and {entrant.name} has {balance}.", code="bux")
    _book(event, dict.fromkeys(users, -event.bux_fee))


def refund(event: Event) -> None:
    if event.bux_fee:
        _book(event, payments.refunds_due(event))


def _book(event: Event, amounts: dict[int, int]) -> None:
    BuxEntry.objects.bulk_create(
        BuxEntry(kind=BuxEntry.Kind.FEE, event=event, user_id=user, amount=amount)
        for user, amount in amounts.items()
    )
