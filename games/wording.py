"""The sentences of a match's endings and notes. Only their kinds and parameters are stored."""

from typing import Any

from django.utils.translation import gettext_lazy

from barpoint.core.statements import Parameters, Statement, define

from .engine import Reason
from .engine.match import Ending
from .engine.reasons import sentence
from .engine.variants import variant_classes
from .models import Match

StoredReason = str | dict[str, Any]


def say(kind: str, **parameters: Any) -> Statement:
    return Statement(f"match.{kind}", parameters)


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


def _ending_sentence(parameters: Parameters) -> str:
    """The engine imports nothing of the site's, so it words its own reasons. Nothing is left to fill in."""
    worded = sentence(parameters["player"], reason_from_json(parameters["reason"]))
    return worded.replace("{", "{{").replace("}", "}}")


define(
    {
        "ending": _ending_sentence,
        "closed": "{player} closed the table.",
        "deserted": "Both players left the table.",
        "nobody-came": "The table closed, because a player did not come.",
        "no-show": "{player} did not come to the table.",
        "double-no-show": "{white} and {black} did not come to the table.",
        "transcript-ends": "The transcript ends here.",
        "transcript-overruled": "The transcript says that its result was overruled.",
        "paused": "{why}.",
        "disconnected": "{player} lost their connection.",
        "reconnected": "{player} is back.",
        "outage": "The site was down for {seconds} s. Nobody is charged for it.",
        "restored": "The site was restored, so the dice have a new seed.",
        "upgraded": gettext_lazy("The site was upgraded, so the dice have a new seed."),
        "moved": gettext_lazy("The site has moved to another machine, so the dice have a new seed."),
    },
    prefix="match.",
    readings={"why": lambda why: str(Match.Pause(why).label)},
)
