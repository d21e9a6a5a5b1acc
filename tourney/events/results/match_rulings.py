"""A director's rulings on one match."""

from typing import Any

from barpoint.core.errors import Conflict, Refusal
from barpoint.core.models import User
from barpoint.core.statements import Statement
from games.models import Match
from games.services import rulings

from ...models import Entrant, Event, Pairing
from .. import log, wording
from ..editing import STARTED, directing_entrant, directing_pairing, require_status
from ..entries import services as entries
from . import transcripts
from .outcomes import checked_seat, drop_proposal, require_in_play, undecide

#: What resuming one match lifts: everything but the pause of its whole event.
OWN_PAUSES = (Match.Pause.DIRECTOR, Match.Pause.DESERTED, Match.Pause.CALL)
MAX_ADDED_SECONDS = 3600


def _match_of(pairing: Pairing) -> Match:
    if pairing.match is None or not pairing.has_own_table:
        raise Conflict("That pairing has no match on this site.")
    return pairing.match


def _live_match(pairing: Pairing) -> Match:
    require_in_play(pairing)
    return _match_of(pairing)


def pause_match(*, pairing: Pairing, by: User, reason: str) -> None:
    with directing_pairing(pairing, by) as pairing:
        match = _live_match(pairing)
        if Match.Pause.DIRECTOR not in match.pause_reasons:
            log.rule_match(pairing, by, "pause-match", reason)
            rulings.pause(match_id=match.pk)


def resume_match(*, pairing: Pairing, by: User, reason: str) -> None:
    with directing_pairing(pairing, by) as pairing:
        match = _live_match(pairing)
        require_status(pairing.event, Event.Status.RUNNING)
        if match.status != Match.Status.PAUSED:
            raise Conflict("That match is not paused.")
        log.rule_match(pairing, by, "resume-match", reason)
        rulings.resume(match_id=match.pk, why=OWN_PAUSES)


def add_time(*, pairing: Pairing, by: User, entrant: int, seconds: int, reason: str) -> None:
    with directing_pairing(pairing, by) as pairing:
        match = _live_match(pairing)
        seat = checked_seat(pairing, entrant)
        if not 1 <= seconds <= MAX_ADDED_SECONDS:
            raise Refusal(f"Add from 1 to {MAX_ADDED_SECONDS:,} seconds.")
        given: dict[str, Any] = {"name": pairing.entrants[seat].name, "seconds": seconds}
        log.rule(pairing, by, "add-time", reason, **given)
        rulings.add_time(match_id=match.pk, seat=seat, seconds=seconds, text=Statement("log.add-time", given))


def restart(*, pairing: Pairing, by: User, reason: str) -> None:
    """From the first game. In person this simply clears the result."""
    with directing_pairing(pairing, by) as pairing:
        _reopen(pairing, by, "restart", reason)
        if pairing.match_id and not pairing.event.get_pacing().calls_matches:  # Its players find a new time.
            rulings.annul(match_id=pairing.match_id, text=Statement("table.restarted"))
            pairing.match = pairing.table = pairing.called_at = None
            pairing.save()
        elif pairing.match_id:
            rulings.restart(match_id=pairing.match_id, text=Statement("table.restarted"))


def reinstate(*, pairing: Pairing, by: User, reason: str) -> None:
    """A forfeited or awarded match goes on from where it stood."""
    with directing_pairing(pairing, by) as pairing:
        if pairing.status != Pairing.Status.FINISHED or pairing.outcome == Pairing.Outcome.PLAYED:
            raise Conflict("Only a match that was forfeited or awarded can be reinstated.")
        _reopen(pairing, by, "reinstate", reason)
        if pairing.match_id:
            rulings.reinstate(match_id=pairing.match_id, text=Statement("table.reinstated"))


def resume_from(*, pairing: Pairing, by: User, action: int, reason: str) -> None:
    """Go back to the turn that holds this action of the match's log, with fresh dice."""
    with directing_pairing(pairing, by) as pairing:
        match = _match_of(pairing)
        _reopen(pairing, by, "rewind", reason, action=action)
        rulings.resume_from(match_id=match.pk, action_number=action, text=Statement("table.rewound"))


def _reopen(pairing: Pairing, by: User, kind: str, reason: str, **parameters: Any) -> None:
    """Put a pairing back in play. Whatever followed from its result is voided with it."""
    event, stage = pairing.event, pairing.own_stage
    require_status(event, *STARTED)
    if pairing.status not in (Pairing.Status.READY, Pairing.Status.FINISHED):
        raise Conflict(f"That pairing is {pairing.status}, so it cannot be played.")
    if event.ended_early:
        raise Conflict("The event was ended early. Take back its last round to reopen it.")
    if why_not := stage.get_format().why_not_replay(pairing.node, stage.released_rounds):
        raise Conflict(why_not)
    if pairing.status == Pairing.Status.FINISHED:
        parameters["before"] = wording.stored_result(pairing)
    log.rule_match(pairing, by, kind, reason, **parameters)
    for seat, entrant in enumerate(pairing.entrants):
        if entrant.status == Entrant.Status.DISQUALIFIED:
            raise Conflict(f"{entrant.name} is disqualified. Readmit them first.")
        if pairing.match and pairing.has_own_table and pairing.match.user_ids[seat] != entrant.user_id:
            raise Conflict("One of its players has since been replaced. Correct the result instead.")
        if entrant.status == Entrant.Status.WITHDRAWN:
            entries.readmit(entrant, by, reason)
    if pairing.match_id and not pairing.has_own_table:
        transcripts.detach(pairing=pairing, by=by, reason=reason)
        pairing.match = None
    undecide(pairing)
    drop_proposal(pairing)


def mute(*, entrant: Entrant, by: User, reason: str, muted: bool = True) -> None:
    """At this table and at every later one of the event."""
    with directing_entrant(entrant, by) as entrant:
        if entrant.muted != muted:
            log.rule(entrant, by, "mute", reason, name=entrant.name, muted=muted)
            entrant.muted = muted
            entrant.save()
