"""What a club's staff do with its webhooks."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from barpoint.core.errors import Conflict, NotFound, Refusal
from barpoint.core.limits import Rate
from barpoint.core.models import User
from barpoint.core.timekeeping import now

from ...clubs import access
from ...clubs.models import Club
from .. import guard
from ..models import Webhook, WebhookDelivery, webhook_secret
from . import delivery
from .messages import TEST

MAX_WEBHOOKS = 5
RECENT_DELIVERIES = 50
SECRETS_OVERLAP = timedelta(days=1)
BY_HAND = Rate("webhook messages sent by hand", 20, 600)


def webhooks_of(*, club: Club, by: object) -> QuerySet[Webhook]:
    access.check_staff(club, by)
    return club.webhooks.order_by("pk")


def webhook_for(*, webhook_id: int, by: object) -> Webhook:
    webhook = Webhook.objects.filter(pk=webhook_id).first()
    if webhook is None:
        raise NotFound("There is no such webhook.")
    access.check_staff(webhook.club, by)
    return webhook


def recent_deliveries(webhook: Webhook) -> QuerySet[WebhookDelivery]:
    return webhook.deliveries.order_by("-pk")[:RECENT_DELIVERIES]


def _checked_types(types: Collection[str]) -> list[str]:
    if not types or set(types) - set(Webhook.Type.values):
        raise Refusal(f"Choose at least one of: {', '.join(Webhook.Type.values)}.")
    return [type for type in Webhook.Type.values if type in types]


@transaction.atomic
def add(*, club: Club, by: User, site: str, url: str, style: str, types: Collection[str]) -> Webhook:
    existing = webhooks_of(club=access.lock(club), by=by)
    guard.checked_url(url, settings.ALLOWED_RECEIVERS)
    if existing.count() >= MAX_WEBHOOKS:
        raise Conflict(f"A club can have {MAX_WEBHOOKS} webhooks. Remove one first.")
    return club.webhooks.create(url=url, style=style, types=_checked_types(types), site=site)


@contextmanager
def _changing(webhook: Webhook, by: User) -> Iterator[Webhook]:
    with transaction.atomic():
        delivery.lock(webhook.pk)
        yield webhook_for(webhook_id=webhook.pk, by=by)


def change(
    *,
    webhook: Webhook,
    by: User,
    url: str | None = None,
    style: str | None = None,
    types: Collection[str] | None = None,
    active: bool | None = None,
) -> Webhook:
    with _changing(webhook, by) as webhook:
        if url not in (None, webhook.url):
            webhook.url, webhook.quiet_until = url or "", None
            guard.checked_url(webhook.url, settings.ALLOWED_RECEIVERS)
        webhook.style = style or webhook.style
        webhook.types = webhook.types if types is None else _checked_types(types)
        webhook.active = webhook.active if active is None else active
        webhook.save()
        if not webhook.active:
            delivery.turn_off(webhook)
        return webhook


def renew_secret(*, webhook: Webhook, by: User) -> Webhook:
    with _changing(webhook, by) as webhook:
        # Within one overlap it is the first secret that the receiver is sure to have.
        if not webhook.former_secret_signs:
            webhook.former_secret = webhook.secret
        webhook.secret, webhook.former_secret_until = webhook_secret(), now() + SECRETS_OVERLAP
        webhook.save()
        return webhook


def remove(*, webhook: Webhook, by: User) -> None:
    with _changing(webhook, by) as webhook:
        webhook.delete()


def _allow_by_hand(webhook: Webhook, by: User) -> None:
    if not webhook.active:
        raise Conflict("This webhook is off. Turn it on first.")
    BY_HAND.spend(by.pk)


def send_test(*, webhook: Webhook, by: User) -> WebhookDelivery:
    with _changing(webhook, by) as webhook:
        _allow_by_hand(webhook, by)
        test = delivery.new_delivery(webhook, TEST, {"club": webhook.club.name})
        test.in_order = False
        test.save()
        return test


def send_again(*, webhook: Webhook, by: User, delivery_id: int) -> WebhookDelivery:
    """With the same id. One that is still pending keeps its place, and the first in line is tried now."""
    with _changing(webhook, by) as webhook:
        row = webhook.deliveries.filter(pk=delivery_id).first()
        if row is None:
            raise NotFound("This webhook has no such delivery.")
        _allow_by_hand(webhook, by)
        row.in_order = row.in_order and row.status == WebhookDelivery.Status.PENDING
        row.status, row.expires_at = WebhookDelivery.Status.PENDING, now() + delivery.LIFETIME
        row.due(now())
        row.save()
        return row
