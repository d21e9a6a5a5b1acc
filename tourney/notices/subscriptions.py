"""What a person does about their notices: subscribing, choosing and leaving."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import available_timezones

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest

from barpoint.core.configuration.current import current_site
from barpoint.core.errors import Conflict, NotFound, Refusal
from barpoint.core.limits import Rate
from barpoint.core.timekeeping import now

from ..models import Entrant
from ..pages.addresses import full_address
from . import guard, push_keys
from .models import Choice, Delivery, Subscription, Way
from .people import Person, columns_of, owner_of, subscriptions_of, topics_for

MAX_BROWSERS = 10
TIME_TO_CONFIRM = timedelta(days=3)
MAILS_FOR_A_PERSON = Rate("confirmation mails", 5, 3600)
MAILS_TO_AN_ADDRESS = Rate("confirmation mails to this e-mail address", 5, 3600)
MAILS_FROM_A_NETWORK = Rate("confirmation mails from this network address", 120, 600)


@dataclass(frozen=True)
class Visit:
    """How somebody has reached the site."""

    site: str
    is_secure: bool
    network_address: str

    @classmethod
    def of(cls, request: HttpRequest) -> "Visit":
        is_local = urlsplit(f"//{request.get_host()}").hostname in ("localhost", "127.0.0.1", "::1")
        return cls(
            full_address(request, "/")[:-1], request.is_secure() or is_local, request.META["REMOTE_ADDR"]
        )

    def unavailable(self) -> dict[str, str]:
        """Each way that cannot be used, and why."""
        reasons: dict[str, str] = {}
        if not self.is_secure:
            reasons[Way.PUSH] = (
                "Push is unavailable: this site is on plain HTTP, where browsers do not allow it."
            )
        if not current_site().sends_mail:
            reasons[Way.EMAIL] = "E-mail is unavailable: this site's operator has not set up a mail server."
        return reasons

    def require(self, way: Way) -> None:
        if reason := self.unavailable().get(way):
            raise Conflict(reason, code="way_unavailable")


_zones = cache(available_timezones)


def _details(person: Person, visit: Visit, time_zone: str) -> dict[str, Any]:
    if time_zone and time_zone not in _zones():
        raise Refusal(f"There is no time zone {time_zone!r}.")
    entry_key = person.key if isinstance(person, Entrant) else ""
    return {"site": visit.site, "time_zone": time_zone or "UTC", "entry_key": entry_key}


@transaction.atomic
def subscribe_browser(
    *,
    person: Person,
    visit: Visit,
    endpoint: str,
    keys: Mapping[str, str],
    label: str = "",
    time_zone: str = "",
) -> Subscription:
    """Subscribing the same browser again renews it. Past the limit, the oldest gives way."""
    visit.require(Way.PUSH)
    if ":" in (guard.checked_url(endpoint, settings.ALLOWED_RECEIVERS).raw_host or ""):
        raise Refusal("A push service cannot be named by an IPv6 address.")
    push_keys.check_keys(keys)
    browsers = subscriptions_of(person).filter(way=Way.PUSH)
    subscription = browsers.filter(address=endpoint).first() or Subscription(**columns_of(person))
    vars(subscription).update(
        _details(person, visit, time_zone), way=Way.PUSH, address=endpoint, keys=dict(keys), label=label
    )
    subscription.blocked = False
    subscription.save()
    browsers.filter(pk__in=list(browsers.reverse().values_list("pk", flat=True)[MAX_BROWSERS:])).delete()
    return subscription


@transaction.atomic
def subscribe_address(*, person: Person, visit: Visit, address: str, time_zone: str = "") -> Subscription:
    """It gets only a request to confirm it. Until then, an address that was confirmed earlier stays."""
    visit.require(Way.EMAIL)
    details, addresses = _details(person, visit, time_zone), subscriptions_of(person).filter(way=Way.EMAIL)
    if known := addresses.filter(address=address, confirmed=True).first():
        vars(known).update(details)
        known.save()
        return known
    MAILS_FOR_A_PERSON.spend("-".join(map(str, owner_of(person))))
    MAILS_TO_AN_ADDRESS.spend(hashlib.sha256(address.lower().encode()).hexdigest())
    MAILS_FROM_A_NETWORK.spend(visit.network_address)
    # Asking again sends the same link, so the first mail to arrive works.
    addresses.filter(confirmed=False).exclude(address=address).delete()
    subscription = addresses.filter(address=address).first() or Subscription(**columns_of(person))
    vars(subscription).update(details, way=Way.EMAIL, address=address, confirmed=False, created_at=now())
    subscription.save()
    request = Delivery(subscription=subscription, expires_at=now() + TIME_TO_CONFIRM)
    request.due(now())
    request.save()
    return subscription


def address_for(token: str) -> Subscription | None:
    """By the token in a mail's links."""
    found = Subscription.objects.filter(way=Way.EMAIL, token=token)
    return found.exclude(confirmed=False, created_at__lt=now() - TIME_TO_CONFIRM).first()


@transaction.atomic
def confirm(*, subscription: Subscription) -> None:
    own = Subscription.objects.filter(way=Way.EMAIL, user=subscription.user, entrant=subscription.entrant)
    own.exclude(pk=subscription.pk).filter(confirmed=True).delete()
    own.filter(pk=subscription.pk).update(confirmed=True)


def unsubscribe(*, person: Person, subscription_id: int) -> None:
    deleted, _ = subscriptions_of(person).filter(pk=subscription_id).delete()
    if not deleted:
        raise NotFound("You have no such subscription.")


@transaction.atomic
def choose(*, person: Person, choices: Mapping[str, Mapping[str, bool]]) -> None:
    """By topic and way. What is left out stays as it is."""
    topics = [topic.key for topic in topics_for(person)]
    for topic, ways in choices.items():
        if topic not in topics:
            raise Refusal(f"There is no topic {topic!r}. Choose from: {', '.join(topics)}.")
        for way, wanted in ways.items():
            if way not in Way.values:
                raise Refusal(f"There is no way {way!r}. Choose from: {', '.join(Way.values)}.")
            Choice.objects.update_or_create(
                **columns_of(person), topic=topic, way=way, defaults={"wanted": wanted}
            )
