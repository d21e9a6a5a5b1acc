"""Each player's Bux: a sum that is carried forward from time to time, and the entries since."""

from datetime import timedelta
from typing import Any

from django.db.models import F, Max, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from barpoint.core.models import User
from barpoint.core.timekeeping import now

from ..models import BuxEntry, CarriedBux

SETTLED_AFTER = timedelta(hours=1)
"""On PostgreSQL an entry can be committed after one with a higher id, though never this long after."""
PLAYERS_A_BATCH = 250


def _not_carried() -> QuerySet[BuxEntry]:
    after = Coalesce(OuterRef("carried_bux__last_entry"), 0)
    return BuxEntry.objects.filter(user=OuterRef("pk"), pk__gt=after)


def _with_carried(entries: QuerySet[BuxEntry]) -> Any:
    since = entries.values("user").annotate(sum=Sum("amount")).values("sum")
    return Coalesce(F("carried_bux__amount"), 0) + Coalesce(Subquery(since), 0)


def with_bux(users: QuerySet[User]) -> QuerySet[Any]:
    return users.annotate(bux=_with_carried(_not_carried()))


def carry_forward() -> None:
    """Any of these sums is right for ever, since the ledger only grows. So nothing is locked."""
    settled = BuxEntry.objects.filter(created_at__lt=now() - SETTLED_AFTER).order_by("-pk").first()
    if settled is None:
        return
    entries = _not_carried().filter(pk__lte=settled.pk)
    last = Subquery(entries.values("user").annotate(last=Max("pk")).values("last"))
    users = User.objects.annotate(last=last, bux=_with_carried(entries)).filter(last__isnull=False)
    rows = users.order_by("pk").values_list("pk", "last", "bux")
    sums = [CarriedBux(user_id=user, last_entry=entry, amount=bux) for user, entry, bux in rows]
    for start in range(0, len(sums), PLAYERS_A_BATCH):
        CarriedBux.objects.bulk_create(
            sums[start : start + PLAYERS_A_BATCH],
            update_conflicts=True,
            unique_fields=["user"],
            update_fields=["last_entry", "amount"],
        )


def with_balances(entries: list[BuxEntry]) -> list[BuxEntry]:
    """Gives each of a run of one player's entries, newest first, the `balance` after it."""
    if entries:
        later = BuxEntry.objects.filter(user=OuterRef("pk"), pk__gt=entries[0].pk)
        since = Coalesce(Subquery(later.values("user").annotate(sum=Sum("amount")).values("sum")), 0)
        player = with_bux(User.objects.filter(pk=entries[0].user_id))
        balance = player.values_list(F("bux") - since, flat=True).get()
        for entry in entries:
            vars(entry)["balance"], balance = balance, balance - entry.amount
    return entries
