"""The sentences of a match's endings and notes. Only their kinds and parameters are stored."""

from typing import Any

from django.utils.translation import gettext

from barpoint.core.statements import Statement, define, verbatim

from .engine import Reason
from .engine.match import Ending
from .engine.reasons import sentence
from .engine.variants import variant_classes
from .models import Match

StoredReason = str | dict[str, Any]


def say(kind: str, **parameters: Any) -> Statement:
    return Statement(f"match.{kind}", parameters)


def as_statement(text: str | Statement) -> Statement:
    return verbatim(text) if isinstance(text, str) else text


def reason_to_json(reason: str) -> StoredReason:
    if isinstance(reason, Reason):
        return {"kind": reason.kind, "parameters": dict(reason.parameters)}
    return reason


def reason_from_json(stored: StoredReason) -> str:
    if isinstance(stored, str):
        return stored
    variant_classes()  # Another package's variant defines its reasons when it is loaded.
    return Reason(stored["kind"], **stored["parameters"])


def ending(names: list[str], why: Ending) -> Statement:
    return say("ending", player=names[why.seat], reason=reason_to_json(why.reason))


define(
    {
        "match.ending": lambda player, reason: sentence(player, reason_from_json(reason)),
        "match.closed": "{player} closed the table.",
        "match.deserted": "Both players left the table.",
        "match.nobody-came": "The table closed, because a player did not come.",
        "match.no-show": "{player} did not come to the table.",
        "match.double-no-show": "{white} and {black} did not come to the table.",
        "match.transcript-ends": "The transcript ends here.",
        "match.transcript-overruled": "The transcript says that its result was overruled.",
        "match.paused": lambda why: f"{Match.Pause(why).label}.",
        "match.disconnected": "{player} lost their connection.",
        "match.reconnected": "{player} is back.",
        "match.outage": "The site was down for {seconds} s. Nobody is charged for it.",
        "match.restored": "The site was restored, so the dice have a new seed.",
        "match.upgraded": lambda: gettext("The site was upgraded, so the dice have a new seed."),
        "match.moved": lambda: gettext("The site has moved to another machine, so the dice have a new seed."),
    }
)
