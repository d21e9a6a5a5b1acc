"""A director's powers over one match."""

from barpoint.core.errors import Conflict, Refusal
from barpoint.core.models import User
from games.models import Match
from games.services import rulings

from ..models import Entrant, Event, Pairing
from . import tables
from .adjudication import STARTED
from .editing import directing_entrant, directing_pairing, require_status, rule
from .outcomes import checked_seat, drop_proposal, undecide
from .running import require_in_play

MAX_ADDED_SECONDS = 3600


def _match_of(pairing: Pairing) -> Match:
    if pairing.match is None or not pairing.event.is_online:
        raise Conflict("That pairing has no match on this site.")
    return pairing.match


def _live_match(pairing: Pairing) -> Match:
    require_in_play(pairing)
    return _match_of(pairing)


def pause_match(*, pairing: Pairing, by: User, reason: str) -> None:
    with directing_pairing(pairing, by) as pairing:
        rulings.pause(match_id=_live_match(pairing).pk)
        rule(pairing, by, "pause-match", f"Paused {pairing}.", reason)


def resume_match(*, pairing: Pairing, by: User, reason: str) -> None:
    with directing_pairing(pairing, by) as pairing:
        match = _live_match(pairing)
        require_status(pairing.event, Event.Status.RUNNING)
        if match.status != Match.Status.PAUSED:
            raise Conflict("That match is not paused.")
        rulings.resume(match_id=match.pk)
        rule(pairing, by, "resume-match", f"Resumed {pairing}.", reason)


def add_time(*, pairing: Pairing, by: User, entrant: int, seconds: int, reason: str) -> None:
    with directing_pairing(pairing, by) as pairing:
        match = _live_match(pairing)
        seat = checked_seat(pairing, entrant)
        if not 1 <= seconds <= MAX_ADDED_SECONDS:
            raise Refusal(f"Add from 1 to {MAX_ADDED_SECONDS:,} seconds.")
        text = f"Gave {pairing.entrants[seat].name} {seconds} more seconds."
        rulings.add_time(match_id=match.pk, seat=seat, seconds=seconds, text=text)
        rule(pairing, by, "add-time", text, reason)


def restart(*, pairing: Pairing, by: User, reason: str) -> None:
    """From the first game. In person this simply clears the result."""
    with directing_pairing(pairing, by) as pairing:
        _reopen(pairing)
        if pairing.match_id:
            rulings.restart(match_id=pairing.match_id, text="The director restarted the match.")
        _logged(pairing, by, "restart", f"Restarted {pairing}.", reason)


def reinstate(*, pairing: Pairing, by: User, reason: str) -> None:
    """A forfeited or awarded match goes on from where it stood."""
    with directing_pairing(pairing, by) as pairing:
        if pairing.status != Pairing.Status.FINISHED or pairing.outcome == Pairing.Outcome.PLAYED:
            raise Conflict("Only a match that was forfeited or awarded can be reinstated.")
        _reopen(pairing)
        if pairing.match_id:
            rulings.reinstate(match_id=pairing.match_id, text="The director reinstated the match.")
        _logged(pairing, by, "reinstate", f"Reinstated {pairing} where it stood.", reason)


def resume_from(*, pairing: Pairing, by: User, action: int, reason: str) -> None:
    """Go back to the turn that holds this action of the match's log, with fresh dice."""
    with directing_pairing(pairing, by) as pairing:
        match = _match_of(pairing)
        _reopen(pairing)
        text = "The director took the match back to an earlier turn."
        rulings.resume_from(match_id=match.pk, action_number=action, text=text)
        _logged(pairing, by, "rewind", f"Resumed {pairing} from the turn of action {action}.", reason)


def _reopen(pairing: Pairing) -> None:
    """Put a pairing back in play. Whatever followed from its result is voided with it."""
    event = pairing.event
    require_status(event, *STARTED)
    if pairing.status not in (Pairing.Status.READY, Pairing.Status.FINISHED):
        raise Conflict(f"That pairing is {pairing.status}, so it cannot be played.")
    if event.ended_early:
        raise Conflict("The event was ended early. Take back its last round to reopen it.")
    if not event.is_knockout and pairing.round < event.released_rounds:
        raise Conflict("A later round has been released. Take it back first, or correct this result.")
    for seat, entrant in enumerate(pairing.entrants):
        if entrant.status == Entrant.Status.DISQUALIFIED:
            raise Conflict(f"{entrant.name} is disqualified. Readmit them first.")
        if event.is_online and pairing.match and pairing.match.user_ids[seat] != entrant.user_id:
            raise Conflict("One of its players has since been replaced. Correct the result instead.")
        if entrant.status == Entrant.Status.WITHDRAWN:
            entrant.status = Entrant.Status.ACTIVE
            entrant.save()
    if not event.is_online:
        pairing.match = None
    undecide(pairing)
    drop_proposal(pairing)


def _logged(pairing: Pairing, by: User, kind: str, text: str, reason: str) -> None:
    if pairing.match_id and pairing.event.status == Event.Status.PAUSED:
        rulings.pause(match_id=pairing.match_id)
    rule(pairing, by, kind, text, reason)


def mute(*, entrant: Entrant, by: User, reason: str, muted: bool = True) -> None:
    """At this table and at every later one of the event."""
    with directing_entrant(entrant, by) as entrant:
        if entrant.muted != muted:
            rule(entrant, by, "mute", f"{'Muted' if muted else 'Unmuted'} {entrant.name}.", reason)
            entrant.muted = muted
            entrant.save()
            tables.mute(entrant)
