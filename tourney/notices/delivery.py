"""Taking a notice to a subscription, at least once. No transaction is open while it is sent."""

import logging

from django.db import transaction

from barpoint.core.configuration.current import current_site
from barpoint.core.timekeeping import now

from . import attempts, mail
from .attempts import Verdict
from .kinds import KINDS, is_current
from .models import Delivery, Subscription, Way
from .people import Wishes

logger = logging.getLogger(__name__)


def run_deadline(delivery_id: int, version: int) -> None:
    from . import push  # Its libraries are slow to load, and most processes never send.

    due = Delivery.objects.filter(pk=delivery_id, version=version, due_at__lte=now())
    delivery = due.select_related("subscription__user", "subscription__entrant", "notice__entrant").first()
    if delivery is None:
        return
    if not _is_still_wanted(delivery):
        due.delete()
        return
    with transaction.atomic():
        if not due.select_for_update().exists():
            return
        attempts.begin(delivery)
    subscription, notice = delivery.subscription, delivery.notice
    outcome = push.send(delivery, notice) if notice and subscription.way == Way.PUSH else mail.send(delivery)
    if outcome.verdict is not Verdict.DELIVERED:
        logger.warning("Attempt %s at %s %s: %s", delivery.attempts, subscription.way, delivery, outcome.why)
    with transaction.atomic():
        if outcome.verdict is Verdict.GONE:
            subscription.delete()
        elif outcome.verdict is not Verdict.RETRY:
            delivery.delete()
            is_blocked = outcome.status in push.NOT_AUTHORISED
            Subscription.objects.filter(pk=subscription.pk, blocked=not is_blocked).update(blocked=is_blocked)
        elif Delivery.objects.filter(pk=delivery_id, version=delivery.version).select_for_update().exists():
            attempts.put_off(delivery, outcome)


def _is_still_wanted(delivery: Delivery) -> bool:
    subscription, notice = delivery.subscription, delivery.notice
    if delivery.expires_at <= now() or (subscription.way == Way.EMAIL and not current_site().sends_mail):
        return False
    if subscription.user and not subscription.user.is_active:
        return False
    if subscription.entrant and subscription.entrant.key != subscription.entry_key:
        return False  # Its private link has been replaced, and the notice would give the new one away.
    if notice is None:
        return not subscription.confirmed
    wanted = Wishes([notice.owner_ids]).wanted(notice.owner_ids, KINDS[notice.kind].topic, subscription.way)
    return wanted and notice.seen_at is None and is_current(notice)
