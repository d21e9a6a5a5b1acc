"""What a director can do to one pairing."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from barpoint.core.actions import inputs
from barpoint.core.actions.action import Action, Preview
from games.models import Match

from ...models import Event, Pairing
from ...models.events import MAX_TABLE
from .. import adjudication, running, sights
from ..inputs import Correction, WinnerAndScore, reason, seats_of
from . import match_rulings, transcripts
from .outcomes import is_short, require_in_play

Status = Pairing.Status


def _is_live(pairing: Pairing) -> bool:
    return pairing.status == Status.READY and pairing.match is not None


def _pauses(pairing: Pairing) -> set[str]:
    return set(pairing.match.pause_reasons) if _is_live(pairing) and pairing.match else set()


def _at_real_board(pairing: Pairing, *statuses: str) -> bool:
    return pairing.takes_reports and pairing.status in statuses


def short_score(pairing: Pairing, given: Mapping[str, Any]) -> str:
    scores = given.get("scores")
    is_new = pairing.status != Status.FINISHED or scores != pairing.scores
    if not (scores and is_new and is_short(pairing, scores)) or given.get("forfeit"):
        return ""
    won, lost = sorted(scores, reverse=True)
    return f"This match is to {pairing.points}, and {won}–{lost} does not reach that. Is the score right?"


def _doubt_about_result(pairing: Pairing, given: Mapping[str, Any]) -> str:
    # The service takes the same winner for a repeat. A person who typed another score must be told.
    if pairing.status == Status.FINISHED and given["scores"] not in (None, pairing.scores):
        require_in_play(pairing)
    return short_score(pairing, given)


FORFEIT = inputs.flag(
    "forfeit", "The loser forfeited", lambda pairing: bool(pairing.winner_id) and pairing.outcome == "forfeit"
)
REDRAW = inputs.only(
    lambda pairing: any(stage.places and stage.closed for stage in pairing.event.stage_list),
    inputs.flag("redraw", "If others would then have qualified, draw the later stage again"),
)


def _ruling_reason(pairing: Pairing) -> forms.Field | None:
    field = reason(pairing.event.is_online or pairing.disputed).on_page(pairing)
    if field and pairing.disputed:
        field.error_messages["required"] = _(
            "The players dispute this result, so your decision needs a reason."
        )
    return field


RULING_REASON = replace(reason(False), on_page=_ruling_reason)
TRANSCRIPT = (
    inputs.upload("Transcript (.mat)"),
    inputs.one_of("left", "Player in its left column", seats_of, unless="Go by the names in the file"),
)

ACTIONS = {
    "call-start": Action("START", running.start_table, preview=Preview.NEVER),
    "call-stop": Action("STOP", running.stop_table, preview=Preview.NEVER),
    "result": Action(
        "Decide the match",
        running.enter_result,
        (
            WinnerAndScore(),
            FORFEIT,
            RULING_REASON,
        ),
        "Name the winner, or forfeit one player or both.",
        lambda pairing: pairing.status == Status.READY,
        Preview.NEVER,
        _doubt_about_result,
        about=sights.PLAYERS,
    ),
    "correct": Action(
        "Correct the result",
        adjudication.correct,
        (Correction(), FORFEIT, REDRAW, reason()),
        "Bux, ratings, places and the champion follow.",
        lambda pairing: pairing.status == Status.FINISHED,
        Preview.ALWAYS,
        short_score,
        about=sights.RESULT,
    ),
    "move": Action(
        "Move to another table",
        running.move_to_table,
        (inputs.number("table", 1, MAX_TABLE, "A free table"),),
        offered=lambda pairing: (
            _at_real_board(pairing, Status.READY) and pairing.event.get_pacing().calls_matches
        ),
        preview=Preview.NEVER,
    ),
    "transcript": Action(
        "Attach a transcript",
        transcripts.attach,
        TRANSCRIPT,
        "Every move is checked. It fills in the result, and can then be replayed and reviewed.",
        lambda pairing: _at_real_board(pairing, Status.READY, Status.FINISHED),
        Preview.NEVER,
    ),
    "remove-transcript": Action(
        "Remove the transcript",
        transcripts.detach,
        (reason(),),
        "The result stays as it is.",
        lambda pairing: _at_real_board(pairing, Status.FINISHED) and pairing.match_id,
    ),
    "pause": Action(
        "Pause the match",
        match_rulings.pause_match,
        (reason(),),
        "It stays paused until you resume it.",
        lambda pairing: _is_live(pairing) and Match.Pause.DIRECTOR not in _pauses(pairing),
    ),
    "resume": Action(
        "Resume the match",
        match_rulings.resume_match,
        (reason(),),
        offered=lambda pairing: _pauses(pairing) and pairing.event.status == Event.Status.RUNNING,
    ),
    "add-time": Action(
        "Add time",
        match_rulings.add_time,
        (
            inputs.one_of("entrant", "For", seats_of),
            inputs.number("seconds", 1, match_rulings.MAX_ADDED_SECONDS, initial=120),
            reason(),
        ),
        "It goes to their clock, to their turn, or to their time to come to the table.",
        _is_live,
        about=sights.ADDED_TIME,
    ),
    "reinstate": Action(
        "Reinstate the match",
        match_rulings.reinstate,
        (reason(),),
        "The forfeit or award is undone, and play goes on from where it stood.",
        lambda pairing: pairing.status == Status.FINISHED and pairing.outcome != Pairing.Outcome.PLAYED,
        Preview.ALWAYS,
        about=sights.RESULT,
    ),
    "restart": Action(
        "Restart the match",
        match_rulings.restart,
        (reason(),),
        "Its result and score are cleared, and it is played again from the start.",
        lambda pairing: pairing.status == Status.FINISHED or _is_live(pairing),
        Preview.ALWAYS,
        about=sights.RESTART,
    ),
    "resume-from": Action(
        "Resume from this turn",
        match_rulings.resume_from,
        (
            inputs.number("action", 1, 2**31, "Action number", help_text="As the replay shows it."),
            reason(),
        ),
        "Play goes back to the start of that turn, with fresh dice.",
        preview=Preview.ALWAYS,
    ),
}
