"""Posting to webhooks. Each takes one message at a time, in order, so a slow one occupies one thread."""

import math
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from yarl import URL

from barpoint.core.statements import Statement
from barpoint.core.timekeeping import now

from .. import attempts
from ..attempts import Outcome, Verdict
from ..models import Webhook, WebhookDelivery
from .failures import tell_staff
from .messages import request_for

Status = WebhookDelivery.Status
LIFETIME = timedelta(days=1)
STAFF_TOLD_AFTER = timedelta(hours=1)

#: The statuses that mean that the address is gone, and that a message will never be taken.
GONE: dict[str, tuple[int, ...]] = {Webhook.Style.STANDARD: (410,), Webhook.Style.DISCORD: (401, 404, 410)}
REFUSED: dict[str, tuple[int, ...]] = {Webhook.Style.STANDARD: (), Webhook.Style.DISCORD: (400, 413)}
#: Statuses that may be about one message, with how many of them it takes for the others to go past it.
OVERTAKEN_AFTER: dict[int | None, int] = {400: 1, 409: 1, 413: 1, 415: 1, 422: 1, 500: 3}


def new_delivery(webhook: Webhook, type: str, data: Any, about: str | None = None) -> WebhookDelivery:
    delivery = WebhookDelivery(
        webhook=webhook, type=type, data=data, about=about, expires_at=now() + LIFETIME
    )
    delivery.due(now())
    return delivery


def lock(webhook_id: int) -> Webhook | None:
    """Taken before any of its deliveries is changed. Storing a new one needs no lock."""
    return Webhook.objects.select_for_update(no_key=True).filter(pk=webhook_id).first()


def run_deadline(delivery_id: int, version: int) -> None:
    from ..posting import post  # Its library is slow to load, and most processes never post.

    due = WebhookDelivery.objects.filter(pk=delivery_id, version=version, due_at__lte=now())
    if (webhook_id := due.values_list("webhook", flat=True).first()) is None:
        return
    with transaction.atomic():
        webhook, delivery = lock(webhook_id), due.first()
        if webhook is None or delivery is None or not _begin(webhook, delivery):
            return
    style = webhook.style
    outcome = post(_address(webhook), *request_for(delivery), gone=GONE[style], refused=REFUSED[style])
    with transaction.atomic():
        webhook = lock(webhook_id)
        if webhook and (row := webhook.deliveries.filter(pk=delivery_id, version=delivery.version).first()):
            _record(webhook, row, outcome)


def _address(webhook: Webhook) -> str:
    """Unless it is asked to wait, Discord answers 204 even for a message that it then fails to save."""
    if webhook.style != Webhook.Style.DISCORD:
        return webhook.url
    return str(URL(webhook.url).update_query(wait="true"))


def _line(webhook: Webhook) -> QuerySet[WebhookDelivery]:
    return webhook.deliveries.filter(status=Status.PENDING, in_order=True).order_by("pk")


def _begin(webhook: Webhook, delivery: WebhookDelivery) -> bool:
    """Whether to post it now."""
    if not webhook.active or delivery.expires_at <= now():
        why = Statement("attempt.expired" if webhook.active else "attempt.turned-off")
        delivery.outcome = delivery.outcome or why.to_json()
        _end(webhook, delivery, Status.FAILED)
        return False
    if delivery.in_order and _line(webhook).filter(pk__lt=delivery.pk).exists():
        delivery.due(None)
        delivery.save()
        return False
    if webhook.quiet_until and webhook.quiet_until > now():
        delivery.due(webhook.quiet_until)
        delivery.save()
        return False
    attempts.begin(delivery)
    return True


def _record(webhook: Webhook, delivery: WebhookDelivery, outcome: Outcome) -> None:
    delivery.outcome = outcome.why.to_json()
    webhook.quiet_until = now() + outcome.retry_after if outcome.retry_after else None
    if outcome.verdict is Verdict.DELIVERED:
        webhook.failing = False
    elif outcome.verdict is not Verdict.RETRY or delivery.created_at <= now() - STAFF_TOLD_AFTER:
        tell_staff(webhook, is_gone=outcome.verdict is Verdict.GONE)
    webhook.save()
    if outcome.verdict is Verdict.RETRY:
        if delivery.attempts >= OVERTAKEN_AFTER.get(outcome.status, math.inf):
            delivery.in_order = False
        attempts.put_off(delivery, outcome)
        _move_line(webhook)
        return
    _end(webhook, delivery, Status.DELIVERED if outcome.verdict is Verdict.DELIVERED else Status.FAILED)
    if outcome.verdict is Verdict.GONE:
        turn_off(webhook)


def _end(webhook: Webhook, delivery: WebhookDelivery, status: str) -> None:
    delivery.status = status
    delivery.due(None)
    delivery.save()
    _move_line(webhook, is_receiver_up=status == Status.DELIVERED)


def _move_line(webhook: Webhook, *, is_receiver_up: bool = False) -> None:
    """Once a message from outside the line has arrived, even one that is backing off goes now."""
    following = _line(webhook).first()
    if following and (following.due_at is None or (is_receiver_up and following.outcome)):
        following.due(now())
        following.save()


def turn_off(webhook: Webhook) -> None:
    webhook.active = False
    webhook.save()
    webhook.deliveries.filter(status=Status.PENDING).update(
        status=Status.FAILED, due_at=None, outcome=Statement("attempt.turned-off").to_json()
    )
