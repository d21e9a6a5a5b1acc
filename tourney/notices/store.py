"""Storing notices, in the transaction that causes them. Nothing here leaves the database."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction

from barpoint.core import banners
from barpoint.core.timekeeping import now
from barpoint.runtime import live

from ..models import Entrant
from .kinds import KINDS, Data, Kind
from .models import Delivery, Notice, Subscription, Way
from .people import Person, Wishes, columns_of, notices_of, owned_by
from .strangers import from_strangers

UNSEEN_FRAGMENT = "unseen-notices"

WAITS: dict[str, timedelta] = {Way.PUSH: timedelta(seconds=5), Way.EMAIL: timedelta(minutes=1)}
"""Time for a page that is being looked at to show the notice and say so."""


def notify(kind: Kind, to: Iterable[Person], data: Data, *, link: str, about: str = "") -> None:
    """Computers are left out.

    `data` has what `event_kinds.naming` gives, and may hold datetimes for the kind's `times`. On a device,
    a notice replaces an earlier one of its kind that is `about` the same subject.
    """
    plain = json.loads(json.dumps(dict(data), cls=DjangoJSONEncoder))
    people = [person for person in to if not (isinstance(person, Entrant) and person.bot)]
    store([Notice(**columns_of(p), kind=kind.key, data=plain, link=link, about=about) for p in people])


@transaction.atomic(savepoint=False)
def store(notices: Sequence[Notice]) -> None:
    """Two queries, however many there are, and a few more if any of their people has subscribed."""
    if notices:
        _send_out(Notice.objects.bulk_create(notices))


def _send_out(notices: Sequence[Notice]) -> None:
    owners = {notice.owner_ids for notice in notices}
    for user_id in filter(None, (user_id for user_id, _ in owners)):
        banners.changed(user_id)
    subscribed = defaultdict(list)
    found = Subscription.objects.filter(owned_by(owners), confirmed=True)
    # Locked, so that one that is being removed is either passed over or takes its deliveries with it.
    for subscription in found.select_for_update().order_by("pk"):
        subscribed[subscription.owner_ids].append(subscription)
    if not subscribed:
        return
    for entrant_id in filter(None, (entrant_id for _, entrant_id in subscribed)):
        live.changed(UNSEEN_FRAGMENT, entrant_id)
    wishes = Wishes(subscribed)
    unasked = from_strangers(notice for notice in notices if notice.owner_ids in subscribed)
    Delivery.objects.bulk_create(
        _delivery(notice, subscription)
        for notice in notices
        if notice.pk not in unasked
        for subscription in subscribed[notice.owner_ids]
        if wishes.wanted(notice.owner_ids, KINDS[notice.kind].topic, subscription.way)
    )


def _delivery(notice: Notice, subscription: Subscription) -> Delivery:
    expires_at = notice.told_at + KINDS[notice.kind].lifetime
    delivery = Delivery(subscription=subscription, notice=notice, expires_at=expires_at)
    delivery.due(now() + WAITS[subscription.way])
    return delivery


def mark_seen(*, person: Person, ids: Iterable[int]) -> None:
    """What somebody has seen on a page is sent by no other way."""
    if notices_of(person).filter(pk__in=list(ids), seen_at=None).update(seen_at=now()):
        if isinstance(person, Entrant):
            live.changed(UNSEEN_FRAGMENT, person.pk)
        else:
            banners.changed(person.pk)
