"""What is posted: JSON signed as Standard Webhooks are, or sentences for Discord."""

import hmac
import json
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from barpoint.core import statements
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


def _finished(data: Data) -> str:
    winners, early = len(data["champions"]), data.get("ended_early")
    if not winners:
        return _("{event} was ended early.") if early else _("{event} has finished.")
    if winners == 1:
        return (
            _("{event} was ended early. {champions} wins {event}.")
            if early
            else _("{champions} wins {event}.")
        )
    if early:
        return _("{event} was ended early. {champions} share first place in {event}.")
    return _("{champions} share first place in {event}.")


SET_ASIDE = gettext_lazy("The result of {event}, {round}, {players} is set aside, and the match goes on.")
statements.define(
    {
        TEST: gettext_lazy("This is a test of a webhook of {club}."),
        Type.OPENED: gettext_lazy("{event} is open for entries."),
        Type.CANCELLED: gettext_lazy("{event} is cancelled."),
        Type.REOPENED: gettext_lazy("{event} is no longer cancelled."),
        Type.MOVED: lambda data: (
            _("{event} has a new start time.") if data["starts_at"] else _("{event} has no start time now.")
        ),
        Type.CHAMPION: _finished,
        Type.ROUND: gettext_lazy("{event}: {round} is called."),
        Type.RESULT: lambda data: _("{event}, {round}, {players}: {result}") if data["result"] else SET_ASIDE,
        Type.CORRECTION: lambda data: (
            _("Corrected {event}, {round}, {players}: {result}") if data["result"] else SET_ASIDE
        ),
    },
    prefix="posted.",
    readings={
        "event": lambda event: event["name"],
        "players": " v ".join,
        "result": wording.READINGS["before"],
        "champions": wording.READINGS["names"],
    },
)


def sentence(type: str, data: Data, text: Callable[[str], str] = str) -> str:
    """Everything that a user wrote goes through `text`."""
    return statements.Statement(f"posted.{type}", data).worded(
        lambda chosen, read: chosen.format_map({name: text(str(value)) for name, value in read.items()})
    )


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
