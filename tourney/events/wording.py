"""The sentences of an event's log, and of what an event says at its tables. Only the kinds are stored."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext_lazy as _

from barpoint.core import statements

from ..formats import FORMATS, Node, Side
from ..formats.base import count_of
from ..formats.labels import round_label, round_title
from ..models import Pairing, Stage

Json = Mapping[str, Any]
NAMED = 8


def round_data(stage: Stage, node: Node, group: int | None = None) -> dict[str, Any]:
    """What a log entry keeps in order to name a round."""
    return {
        "format": stage.format,
        "consolation": stage.takes == Stage.Takes.LOSERS,
        "node": list(node),
        "lines": stage.lines,
        "stage": stage_data(stage),
        "group": group,
    }


def stage_data(stage: Stage) -> str:
    """An event of one stage never names it."""
    return stage.name if stage.event.has_stages else ""


def match_data(pairing: Pairing) -> dict[str, Any]:
    names = [entrant.name for entrant in pairing.entrants]
    return {"round": round_data(pairing.own_stage, pairing.node, pairing.shown_group), "players": names}


def result_data(
    pairing: Pairing, winner: int | None, outcome: str, scores: Sequence[int] | None
) -> dict[str, Any]:
    name = next((entrant.name for entrant in pairing.entrants if entrant.pk == winner), None)
    return {"winner": name, "outcome": str(outcome), "scores": scores and sorted(scores, reverse=True)}


def stored_result(pairing: Pairing) -> dict[str, Any]:
    return result_data(pairing, pairing.winner_id, pairing.outcome, pairing.scores)


def result_sentence(result: Json) -> str:
    if result["winner"] is None:
        return "Both forfeit."
    if result["outcome"] == Pairing.Outcome.FORFEIT:
        return f"{result['winner']} wins by forfeit."
    if result["scores"]:
        return "{} wins {}–{}.".format(result["winner"], *result["scores"])
    return f"{result['winner']} wins."


def _round(data: Json) -> str:
    rules = FORMATS[data["format"]]
    side, number, slot = data["node"]
    rules = (rules.consolation() if data["consolation"] else None) or rules
    return round_title(
        round_label(rules, Node(Side(side), number, slot), data["lines"]), data["stage"], data["group"]
    )


def _names(names: Sequence[str]) -> str:
    more = len(names) - NAMED
    return ", ".join(names) if more <= 1 else f"{', '.join(names[:NAMED])} and {more:,} others"


def _value(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, dict):
        value = [f"{name}: {choice}" for name, choice in value.items()]
    if isinstance(value, list):
        value = ", ".join(value)
    if value in (None, ""):
        return "nothing"
    return (
        f"{value:g}" if isinstance(value, float) else f"“{value}”" if isinstance(value, str) else str(value)
    )


def _changes(changes: Mapping[str, Sequence[object]]) -> str:
    return " ".join(
        f"{name.replace('_', ' ').capitalize()} went from {_value(before)} to {_value(after)}."
        for name, (before, after) in changes.items()
    )


READINGS: statements.Readings = {
    "round": _round,
    "match": lambda match: f"{_round(match['round'])}, {' v '.join(match['players'])}",
    "result": result_sentence,
    "before": lambda result: result_sentence(result) if result else "",
    "names": _names,
    "through": _names,
    "changes": _changes,
    "players": lambda number: count_of(number, "player"),
}

LOG: dict[str, statements.Wording] = {
    # Results.
    "played": "{match}: {result}",
    "confirmed": "{match}, as both players report: {result}",
    "result": "{match}: {result}",
    "correct": "Corrected {match}: {result} It had been: {before}",
    "transcript": lambda p: (
        "Attached a transcript to {match}: {result}" + (" It had been: {before}" if p.get("before") else "")
    ),
    "detach": "Removed the transcript of {match}.",
    "restart": lambda p: "Restarted {match}." + (" It had been: {before}" if p.get("before") else ""),
    "reinstate": "Reinstated {match} where it stood. It had been: {before}",
    "rewind": lambda p: (
        "Resumed {match} from the turn of action {action}."
        + (" It had been: {before}" if p.get("before") else "")
    ),
    # Tables.
    "pause-match": "Paused {match}.",
    "resume-match": "Resumed {match}.",
    "add-time": "Gave {name} {seconds} more seconds.",
    "move": lambda p: (
        "Moved {match} from table {old} to table {new}." if p["old"] else "Sent {match} to table {new}."
    ),
    "call-start": lambda p: (
        "Called START at one table." if p["tables"] == 1 else "Called START at {tables} tables."
    ),
    "call-stop": lambda p: (
        "Called STOP at one table." if p["tables"] == 1 else "Called STOP at {tables} tables."
    ),
    "open-table": "{match}: both players are ready, and the table is open.",
    "close-table": lambda p: (
        "{match}: the table closed without a result. Who sat down: {names}."
        if p["names"]
        else "{match}: the table closed without a result. Nobody sat down."
    ),
    "extend": lambda p: "Gave {match} one more day." if p["days"] == 1 else "Gave {match} {days} more days.",
    "postpone": lambda p: (
        "Put every play-by date back by one day."
        if p["days"] == 1
        else "Put every play-by date back by {days} days."
    ),
    "answer": "Answered the call of {name}.",
    # Entrants.
    "enter": "Entered {names}.",
    "join": "{name} joined.",
    "invite": "Invited {names}.",
    "uninvite": "Took back the invitation of {name}.",
    "late-entry": "Entered {names} after the start.",
    "check-in": "{name} is checked in.",
    "check-out": "{name} is no longer checked in.",
    "accept": "{name} accepted their entry.",
    "edit": "Changed the entry of {name}. {changes}",
    "leave": "{name} left the event.",
    "remove": "Removed {name}.",
    "withdrew": "{name} withdrew.",
    "withdraw": "Withdrew {name}.",
    "no-show": "{name} did not come to their table, and is withdrawn.",
    "disqualify": "Disqualified {name}.",
    "admit": lambda p: (
        "Readmitted {name}, who was {was}." if p["drawn"] else "Admitted {name}, who was {was}."
    ),
    "replace": "Replaced {name} with {newcomer}.",
    "claim": "The account {username} claimed the entry of {name}.",
    "unclaim": "The entry of {name} no longer belongs to an account.",
    "delete-line": "Deleted a line of {name} from the lobby.",
    "mute": lambda p: "Muted {name}." if p["muted"] else "Unmuted {name}.",
    # Rounds and stages.
    "release": lambda p: "Released the draw." if p["draw"] else "Released {round}.",
    "release-stage": "Released the draw of {stage}.",
    "swap": "Swapped {first} and {second} in the proposed round.",
    "take-back": "Took back: {round}.",
    "pair-again": "Paired {round} again.",
    "length": "Changed the length of {round} from {old} to {new} points.",
    "add-stage": "Added the stage {stage}.",
    "change-stage": "Changed the stage {stage}. {changes}",
    "drop-stage": "Dropped the stage {stage}.",
    "start-stage": "Started {stage} with {players}.",
    "redraw": "Drew {stage} again.",
    "sign-up": "Signed {names} up for {stage}.",
    "decline": "{name} will not play in {stage}.",
    "rejoin": "{name} will play in {stage} after all.",
    "tie": lambda p: {
        "pick": "{names} were level in {stage}. The director picked {through}.",
        "lots": "{names} were level in {stage}. Lots were drawn, and fell to {through}.",
        "play-off": "{names} were level in {stage}, and play off.",
    }[p["method"]],
    # The event.
    "start": "Started the event with {players}.",
    "settings": "Changed the settings. {changes}",
    "add-director": "Made {username} a director.",
    "remove-director": "{username} is no longer a director.",
    "announce": "Announced: {text}",
    "pause": "Paused the event.",
    "resume": "Resumed the event.",
    "end": "Ended the event early.",
    "cancel": "Cancelled the event.",
    "reopen": _("Reopened the event."),
    "below-minimum": "Cancelled the event: it needs {needed} players, and had {here} at the start time.",
}


statements.define(LOG, prefix="log.", readings=READINGS)
statements.define(
    {
        "event.too-few": (
            "Too few players were here at the start time. The director will start it when there are enough."
        ),
        "event.below-minimum": "The event is cancelled: too few players were here at the start time.",
        "event.cannot-start": "The stages do not fit this many players. The director will see to it.",
        "table.announcement": "From the director: {text}",
        "table.decided": "Decided by the director: {reason}",
        "table.awarded": "Decided by the director.",
        "table.corrected": "The director corrected the result: {reason}",
        "table.withdrew": "{name} withdrew.",
        "table.disqualified": "{name} was disqualified.",
        "table.replaced": "{name} was replaced.",
        "table.left-stage": "A player has left this stage.",
        "table.restarted": "The director restarted the match.",
        "table.reinstated": "The director reinstated the match.",
        "table.rewound": "The director took the match back to an earlier turn.",
        "table.reopened": _("The event was reopened, and the match goes on."),
        "void.earlier-result": "An earlier result, or the draw, was changed.",
        "void.taken-back": "The round was taken back.",
        "void.drawn-again": "The draw was made again.",
        "void.ended": "The event was ended.",
        "void.cancelled": "The event was cancelled.",
        "void.transcript": "This transcript is no longer the record of its match.",
    }
)
