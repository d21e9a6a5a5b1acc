"""Bookkeeping, for a club's staff. It is kept out of the event's log, which is public."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from babel.numbers import get_currency_precision
from django.db import transaction

from barpoint.core.errors import Conflict, NotFound, Refusal
from barpoint.core.models import User

from ..clubs.access import check_staff
from ..clubs.models import Club
from ..models import Entrant, Event
from .models import Payment, Pot
from .terms import Terms, checked, split_in


def check_treasurer(event: Event, user: object) -> Club:
    if event.club is None:
        raise NotFound("Only a club's event has fees and pots.")
    check_staff(event.club, user)
    return event.club


@contextmanager
def _keeping_books(event: Event, by: User) -> Iterator[Event]:
    check_treasurer(event, by)
    with transaction.atomic():
        yield Event.objects.select_for_update(no_key=True).get(pk=event.pk)


def terms_of(event: Event) -> list[Terms]:
    stages = {stage.pk: stage.name for stage in event.stage_list}
    return [
        {
            "id": pot.pk,
            "name": pot.name,
            "side": pot.side,
            "fee": str(pot.amount(pot.fee)),
            "club_share": pot.club_share,
            "split": {stages[pk]: "/".join(map(str, percents)) for pk, percents in pot.split if pk in stages},
        }
        for pot in event.pots.all()
    ]


def currency_of(event: Event) -> str:
    """An event keeps the currency in which its pots were made."""
    assert event.club is not None
    return event.pots.values_list("currency", flat=True).first() or event.club.currency


def set_pots(*, event: Event, by: User, pots: Sequence[Mapping[str, Any]]) -> None:
    with _keeping_books(event, by) as event:
        store_pots(event, pots)


def store_pots(event: Event, pots: Sequence[Mapping[str, Any]]) -> None:
    """The event's pots become these. One with a stored pot's `id`, or else its name, keeps its ticks."""
    stages, currency = {stage.name: stage.pk for stage in event.stage_list}, currency_of(event)
    decimals = get_currency_precision(currency)
    left, due = {pot.pk: pot for pot in event.pots.all()}, []
    for terms in sorted(checked(pots, list(stages), currency), key=lambda terms: not terms["id"]):
        namesake = next((pk for pk, pot in left.items() if pot.name == terms["name"]), 0)
        pot = left.pop(terms["id"] or namesake, None) or Pot(
            event=event, currency=currency, decimals=decimals
        )
        pot.name, pot.side, pot.club_share = terms["name"], terms["side"], terms["club_share"]
        pot.fee = int(Decimal(terms["fee"]).scaleb(pot.decimals))
        pot.split = [[stages[name], split_in(text)] for name, text in terms["split"].items()]
        due.append(pot)
    for pot in left.values():
        if pot.payments.exists():
            raise Conflict(f"People have paid into {pot.name}. Untick them before removing it.")
        pot.delete()
    for pot in sorted(due, key=lambda pot: not pot.side):
        pot.save()


def tick(*, pot: Pot, by: User, paid: Collection[int] = (), unpaid: Collection[int] = ()) -> None:
    """These entrants have paid, and those have not. Everybody else stays as they are."""
    with _keeping_books(pot.event, by) as event:
        if not event.pots.filter(pk=pot.pk).exists():
            raise Conflict(f"{pot.name} has been removed.")
        entrants = event.entrants.exclude(status=Entrant.Status.STAND_IN).values_list("pk", flat=True)
        if strangers := set(paid) - set(entrants):
            raise Refusal(f"Entrant {min(strangers)} is not in this event.")
        pot.payments.filter(entrant__in=unpaid).delete()
        Payment.objects.bulk_create((Payment(pot=pot, entrant_id=pk) for pk in paid), ignore_conflicts=True)
