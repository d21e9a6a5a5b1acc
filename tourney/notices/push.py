"""Web Push: a message that only the subscribed browser can read, signed with the site's key."""

import hashlib
import json
from email.utils import parseaddr

from django.core.cache import cache
from py_vapid import Vapid02
from pywebpush import WebPusher
from yarl import URL

from barpoint.core.configuration.current import current_site
from barpoint.core.timekeeping import now

from .attempts import Outcome
from .guard import is_plainly_private
from .kinds import as_text
from .models import Delivery, Notice, Subscription
from .people import link_of
from .posting import post
from .push_keys import private_key, public_key

NOT_AUTHORISED = (401, 403)
NOBODY = "mailto:nobody@example.org"
"""For a site that has no public address of any kind. The domain is reserved, so it is nobody's."""
SIGNATURE_SECONDS = 12 * 3600
MAX_TEXT_LENGTH = 600
"""With its title and link, that fits the 4,096 bytes that every push service must take."""


def send(delivery: Delivery, notice: Notice) -> Outcome:
    subscription = delivery.subscription
    title, text = as_text(notice, subscription.time_zone)
    message = {
        "id": str(delivery.message_id),
        "title": title,
        "text": text[:MAX_TEXT_LENGTH],
        "link": link_of(notice),
        # A device shows one notification a tag, so a repeat, or a new table, replaces the old.
        "tag": f"{notice.kind}:{notice.about or notice.pk}",
    }
    pusher = WebPusher({"endpoint": subscription.address, "keys": subscription.keys})
    body = pusher.encode(json.dumps(message, ensure_ascii=False).encode(), "aes128gcm")["body"]
    headers = {
        "Authorization": _authorization(str(URL(subscription.address).origin()), _contact(subscription)),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(max(0, int((delivery.expires_at - now()).total_seconds()))),
        "Urgency": "high",
    }
    return post(subscription.address, body, headers, gone=(404, 410), refused=(400, 413, *NOT_AUTHORISED))


def _contact(subscription: Subscription) -> str:
    """Whom the push service could turn to. Apple's refuses a message that names `localhost` for this."""
    site, sender = URL(current_site().address or subscription.site), parseaddr(current_site().mail_sender)[1]
    if site.scheme == "https" and not is_plainly_private(site.raw_host or ""):
        return str(site)
    return NOBODY if is_plainly_private(sender.rpartition("@")[2]) else f"mailto:{sender}"


def _authorization(service: str, contact: str) -> str:
    """Apple asks that a token be made at most once an hour, so each is used for half of its life."""

    def sign() -> str:
        claims = {"aud": service, "exp": int(now().timestamp()) + SIGNATURE_SECONDS, "sub": contact}
        return str(Vapid02(private_key(), conf={"no-strict": True}).sign(claims)["Authorization"])

    name = hashlib.sha256(f"{public_key()} {service} {contact}".encode()).hexdigest()
    return str(cache.get_or_set(f"vapid:{name}", sign, SIGNATURE_SECONDS // 2))
