"""What players tell the director: results from real boards, disputes and calls.

These take the entrant, whom the caller has found by account (`entry_of`) or by private link.
"""

from barpoint.core.errors import Conflict, Forbidden, TooMany
from barpoint.core.models import User
from barpoint.core.timekeeping import now

from ..models import Call, Entrant, Event, Pairing
from . import tables
from .editing import directing, editing, message_text, reloaded_entrant, reloaded_pairing, require_status
from .outcomes import Scores, check_result, decide
from .running import require_in_play

MAX_CALLS_PER_ENTRANT = 50


def entry_of(event: Event, user: User) -> Entrant:
    entrant = event.entrants.filter(user=user).first()
    if entrant is None:
        raise Forbidden("You are not playing in this event.")
    return entrant


def _own_pairing(event: Event, pairing: Pairing, entrant: Entrant) -> Pairing:
    if entrant.pk not in pairing.seats or pairing.event_id != event.pk:
        raise Forbidden("Only its two players can do that for a pairing.")
    return reloaded_pairing(event, pairing)


def report(*, pairing: Pairing, entrant: Entrant, winner: int, scores: Scores | None = None) -> None:
    """The first report waits. The opponent's confirms it if it names the same winner, or else disputes it."""
    with editing(entrant.event_id, only_results=True) as event:
        pairing = _own_pairing(event, pairing, entrant)
        if event.is_online:
            raise Conflict("Online matches report themselves.")
        check_result(pairing, winner, scores)
        if pairing.status == Pairing.Status.FINISHED and pairing.winner_id == winner:
            return
        require_in_play(pairing)
        if pairing.disputed:
            raise Conflict("This result is disputed, and waits for the director's ruling.")
        if pairing.reported_by_id in (None, entrant.pk):
            pairing.reported_by, pairing.reported_winner_id = entrant, winner
            pairing.first_score, pairing.second_score = scores or (None, None)
            pairing.save()
        elif pairing.reported_winner_id == winner:
            decide(pairing, winner, Pairing.Outcome.PLAYED, pairing.scores or scores)
        else:
            _queue_call(entrant, pairing, "Disputes the reported result.")
            pairing.disputed = True
            pairing.save()


def call_director(*, entrant: Entrant, pairing: Pairing | None, message: str = "") -> Call:
    """About a pairing; with none, a withdrawn player asks to return."""
    with editing(entrant.event_id) as event:
        entrant, message = reloaded_entrant(event, entrant.pk), message_text(message)
        if pairing is None:
            require_status(event, *Event.UNDER_WAY)
            if entrant.status not in (Entrant.Status.WITHDRAWN, Entrant.Status.ABSENT):
                raise Conflict("Only a withdrawn or absent player can ask to return.")
            return _queue_call(entrant, None, message)
        pairing = _own_pairing(event, pairing, entrant)
        if pairing.status == Pairing.Status.WAITING:
            raise Conflict("That match has not been called yet.")
        is_first = not pairing.calls.filter(entrant=entrant).exists()
        call = _queue_call(entrant, pairing, message)
        if is_first and pairing.status == Pairing.Status.READY and tables.pause_for_call(pairing):
            call.paused_match = True
            call.save()
        return call


def _queue_call(entrant: Entrant, pairing: Pairing | None, message: str) -> Call:
    """Calling again about the same thing keeps the place in the queue."""
    waiting = entrant.calls.filter(pairing=pairing, answered_at=None).first()
    if waiting is None and entrant.calls.count() >= MAX_CALLS_PER_ENTRANT:
        raise TooMany(f"A player can call the director {MAX_CALLS_PER_ENTRANT} times in one event.")
    call = waiting or Call(event_id=entrant.event_id, entrant=entrant, pairing=pairing)
    call.message = message or call.message
    call.save()
    return call


def answer_call(*, call: Call, by: User) -> None:
    with directing(call.event, by) as event:
        waiting = event.calls.filter(answered_at=None)
        if waiting.filter(pk=call.pk).update(answered_at=now()) and call.paused_match and call.pairing:
            tables.end_call_pause(call.pairing)
