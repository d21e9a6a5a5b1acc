"""Heartbeats, and giving back the time that an outage took."""

import logging
import uuid
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from barpoint.core.models import Uptime, WebProcess
from barpoint.core.timekeeping import now

logger = logging.getLogger(__name__)

OUTAGE = timedelta(seconds=3)
"""A longer gap between heartbeats, of all web processes together, is an outage."""
PROCESS_LEASE = timedelta(seconds=10)

PROCESS_ID = uuid.uuid4()

outage_ended = Signal()
"""Sent once for each outage, with the time `lost`, in the transaction that records its end."""

_known_up_at: datetime | None = None


def credit_any_outage(*, longer_than: timedelta = OUTAGE) -> bool:
    """Credit an outage that has not been credited yet, and say whether there was one.

    Call it before locking a row whose clock is to be checked. It costs nothing while the site is up.
    """
    global _known_up_at
    if _known_up_at and timedelta(0) <= now() - _known_up_at <= longer_than:
        return False
    _known_up_at = Uptime.objects.values_list("up_at", flat=True).first()
    if _known_up_at is None or now() - _known_up_at <= longer_than:
        return False
    with transaction.atomic():
        uptime = Uptime.objects.select_for_update().get()
        lost = now() - uptime.up_at
        if lost <= longer_than:
            return False
        outage_ended.send(Uptime, lost=lost)
        WebProcess.objects.update(seen_at=now())
        Uptime.objects.update(up_at=now())
        news = f"The site was down for {lost.total_seconds():.1f} s; every clock gets that time back"
        transaction.on_commit(lambda: logger.warning(news))
    return True


def beat() -> bool:
    """Record that this web process is up. False if it was unknown: new, or given up for dead."""
    global _known_up_at
    with transaction.atomic():
        # The time is read under the lock, since the wait for it may be an outage, credited or not.
        Uptime.objects.select_for_update().get_or_create(pk=1, defaults={"up_at": now()})
        credit_any_outage()
        moment = now()
        Uptime.objects.update(up_at=moment)
        known = WebProcess.objects.filter(pk=PROCESS_ID).update(seen_at=moment)
        if not known:
            WebProcess.objects.create(pk=PROCESS_ID, seen_at=moment)
    _known_up_at = moment
    return bool(known)


def dead_processes() -> QuerySet[WebProcess]:
    return WebProcess.objects.filter(seen_at__lt=now() - PROCESS_LEASE)
