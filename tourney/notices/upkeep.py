"""Keeping what is stored right as entries change hands, names are erased and time passes."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import transaction

from barpoint.core.timekeeping import now

from ..clubs.models import Member
from ..events.batches import ROWS_A_BATCH
from ..models import Entrant
from .models import Choice, EventNotice, Notice, Subscription, Way, WebhookDelivery
from .subscriptions import TIME_TO_CONFIRM

NOTICES_KEPT_FOR = timedelta(days=90)
DELIVERIES_KEPT_FOR = timedelta(days=14)


@transaction.atomic
def entry_claimed(entrant: Entrant, **signal: Any) -> None:
    """The account takes over the entry's notices and browsers. Its own address and choices stay."""
    to_account = {"entrant": None, "user": entrant.user_id}
    own = Subscription.objects.filter(user=entrant.user_id)
    left = Subscription.objects.filter(entrant=entrant).exclude(address__in=own.values("address"))
    if own.filter(way=Way.EMAIL).exists():
        left = left.filter(way=Way.PUSH)
    left.update(**to_account, entry_key="")
    Notice.objects.filter(entrant=entrant).update(**to_account)
    entry_replaced(entrant)


def entry_replaced(entrant: Entrant, **signal: Any) -> None:
    for model in (Subscription, Notice, Choice):
        model.objects.filter(entrant=entrant).delete()


def member_anonymised(member: Member, erase: Callable[[Any], Any], **signal: Any) -> None:
    events = list(member.club.events.values_list("pk", flat=True))
    Subscription.objects.filter(entrant__member=member).delete()
    for rows in (
        Notice.objects.filter(data__event_id__in=events),
        EventNotice.objects.filter(event__in=events),
        WebhookDelivery.objects.filter(webhook__club=member.club_id),
    ):
        for pk, data in list(rows.values_list("pk", "data")):
            if (erased := erase(data)) != data:
                rows.model.objects.filter(pk=pk).update(data=erased)


def forget_old() -> None:
    """In short transactions, since SQLite has one writer at a time."""
    for rows in (
        Notice.objects.filter(told_at__lt=now() - NOTICES_KEPT_FOR),
        Subscription.objects.filter(confirmed=False, created_at__lt=now() - TIME_TO_CONFIRM),
        # Those with a subject are the record that a round or a champion has been posted already.
        WebhookDelivery.objects.filter(expires_at__lt=now() - DELIVERIES_KEPT_FOR, about=None),
    ):
        while some := list(rows.values_list("pk", flat=True)[:ROWS_A_BATCH]):
            rows.filter(pk__in=some).delete()
