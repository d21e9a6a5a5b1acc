"""What is posted: JSON signed as Standard Webhooks are, or sentences for Discord."""

import hmac
import json
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from barpoint.core.configuration.current import current_site
from barpoint.core.timekeeping import now

from ...events import wording
from ..models import Webhook, WebhookDelivery

Type = Webhook.Type
TEST = "webhook.test"
Data = Mapping[str, Any]

DISCORD_LENGTH = 2000
"""In UTF-16 code units, to be safe."""
SUPPRESS_EMBEDS = 1 << 2
DISCORD_MARKUP = re.compile(r"[\\*_~`|<>\[\]()#:-]")


def data_of(delivery: WebhookDelivery) -> dict[str, Any]:
    """As receivers see it: a round has its title, and an event its full address."""
    data = dict(delivery.data)
    if "round" in data:
        data["round"] = wording.READINGS["round"](data["round"])
    if event := data.get("event"):
        url = (current_site().address or delivery.webhook.site) + event["path"]
        data["event"] = {"id": event["id"], "name": event["name"], "url": url}
    return data


def sentence(type: str, data: Data, text: Callable[[str], str] = str) -> str:
    """Everything that a user wrote goes through `text`."""
    if type == TEST:
        return f"This is a test of a webhook of {text(data['club'])}."
    event = text(data["event"]["name"])
    if type == Type.OPENED:
        return f"{event} is open for entries."
    if type == Type.CANCELLED:
        return _("{event} is cancelled.").format(event=event)
    if type == Type.REOPENED:
        return _("{event} is no longer cancelled.").format(event=event)
    if type == Type.MOVED:
        moved = (
            _("{event} has a new start time.") if data["starts_at"] else _("{event} has no start time now.")
        )
        return moved.format(event=event)
    if type == Type.CHAMPION:
        ended = [_("{event} was ended early.").format(event=event)] if data.get("ended_early") else []
        return " ".join([*ended, *_champions(event, data["champions"], text)]) or f"{event} has finished."
    if type == Type.ROUND:
        return f"{event}: {text(data['round'])} is called."
    match = f"{event}, {text(data['round'])}, {' v '.join(map(text, data['players']))}"
    if data["result"] is None:
        return f"The result of {match} is set aside, and the match goes on."
    result = text(wording.result_sentence(data["result"]))
    return f"Corrected {match}: {result}" if type == Type.CORRECTION else f"{match}: {result}"


def _champions(event: str, champions: list[str], text: Callable[[str], str]) -> list[str]:
    if not champions:
        return []
    names = text(wording.READINGS["names"](champions))
    return [f"{names} wins {event}." if len(champions) == 1 else f"{names} share first place in {event}."]


def for_discord(text: str) -> str:
    """No formatting, link or mention is left in it. `allowed_mentions` forbids mentions as well."""
    return DISCORD_MARKUP.sub(r"\\\g<0>", " ".join(text.split())).replace("@", "@\u200b")


def _discord_content(type: str, data: Data) -> str:
    lines = [sentence(type, data, for_discord)]
    if data.get("starts_at"):  # Discord shows this in each reader's own zone.
        lines.append(f"It starts on <t:{int(datetime.fromisoformat(data['starts_at']).timestamp())}:F>.")
    if type in (Type.OPENED, Type.MOVED, Type.REOPENED, Type.ROUND, Type.CHAMPION):
        lines.append(data["event"]["url"])
    room, listed = DISCORD_LENGTH - 50 - _length("\n".join(lines)), 0
    for pairing in data.get("pairings", ()):
        line = " v ".join(map(for_discord, pairing["players"]))
        if (room := room - _length(line) - 1) < 0:
            break
        lines.append(line)
        listed += 1
    if more := data.get("ready", 0) - listed:
        lines.append("There is one more match." if more == 1 else f"There are {more:,} more matches.")
    return "\n".join(lines)


def _length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def signature(secret: str, message_id: str, timestamp: int, body: bytes) -> str:
    signed = f"{message_id}.{timestamp}.".encode() + body
    return "v1," + b64encode(hmac.digest(b64decode(secret.removeprefix("whsec_")), signed, "sha256")).decode()


def request_for(delivery: WebhookDelivery) -> tuple[bytes, dict[str, str]]:
    """The body and the headers."""
    webhook, data, headers = delivery.webhook, data_of(delivery), {"Content-Type": "application/json"}
    if webhook.style == Webhook.Style.DISCORD:
        content = _discord_content(delivery.type, data)
        message = {"content": content, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS}
        return json.dumps(message).encode(), headers
    body = json.dumps(
        {"type": delivery.type, "timestamp": delivery.created_at.isoformat(), "data": data}
    ).encode()
    message_id, timestamp = str(delivery.message_id), int(now().timestamp())
    return body, headers | {
        "webhook-id": message_id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": " ".join(
            signature(secret, message_id, timestamp, body) for secret in webhook.signing_secrets
        ),
    }
