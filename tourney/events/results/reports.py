"""What players tell the director: results from real boards, disputes and calls.

These take the entrant, whom the caller has found by account (`entry_of`) or by private link.
"""

from django.utils.translation import gettext as _

from barpoint.core.errors import Conflict, Forbidden, TooMany
from barpoint.core.models import User

from ... import signals
from ...models import DirectorCall, Entrant, Event, Pairing
from .. import log, wording
from ..editing import directing, editing, reloaded_entrant, reloaded_pairing, require_status
from ..rooms import tables
from . import calls
from .outcomes import Scores, check_result, decide, require_in_play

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
    """The first report waits. The opponent's confirms it, or disputes its winner or its score."""
    with editing(entrant.event_id, only_results=True) as event:
        pairing = _own_pairing(event, pairing, entrant)
        if not pairing.takes_reports:
            raise Conflict("Online matches report themselves.")
        check_result(pairing, winner, scores)
        same_score = not (scores and pairing.scores) or scores == pairing.scores
        if pairing.status == Pairing.Status.FINISHED and pairing.winner_id == winner and same_score:
            return
        if pairing.status == Pairing.Status.FINISHED:
            stands = wording.result_sentence(wording.stored_result(pairing))
            raise Conflict(
                _("That match already has a result. %(result)s Call the director if it is wrong.")
                % {"result": stands}
            )
        require_in_play(pairing)
        own_report = {"winner": winner, "scores": scores and list(scores)}
        if pairing.disputed:
            if pairing.reported_by_id == entrant.pk or own_report != pairing.counter_report:
                raise Conflict("This result is disputed, and waits for the director's ruling.")
        elif pairing.reported_by_id in (None, entrant.pk):
            earlier = pairing.reported_winner_id, pairing.scores
            pairing.reported_by, pairing.reported_winner_id = entrant, winner
            pairing.first_score, pairing.second_score = scores or (None, None)
            pairing.save()
            if earlier != (winner, pairing.scores):
                signals.result_reported.send(Pairing, pairing=pairing, by=entrant)
        elif pairing.reported_winner_id == winner and same_score:
            agreed = winner, Pairing.Outcome.PLAYED, pairing.scores or scores
            log.record_match(pairing, entrant.user, "confirmed", result=wording.result_data(pairing, *agreed))
            decide(pairing, *agreed)
        else:
            _queue_call(entrant, pairing, "", is_dispute=True)
            pairing.disputed, pairing.counter_report = True, own_report
            pairing.save()


def reports_on(pairing: Pairing) -> list[str]:
    """What each player says of a match that has no result yet."""
    if pairing.status != Pairing.Status.READY or pairing.reported_by_id is None:
        return []
    reporter, opponent = sorted(pairing.entrants, key=lambda entrant: entrant.pk != pairing.reported_by_id)
    said = [(reporter, pairing.reported_winner_id, pairing.scores)]
    if pairing.counter_report:
        said.append((opponent, pairing.counter_report["winner"], pairing.counter_report["scores"]))
    return [
        f"{who.name} reports: " + wording.result_sentence(wording.result_data(pairing, winner, "", scores))
        for who, winner, scores in said
    ]


def call_director(*, entrant: Entrant, pairing: Pairing | None, message: str = "") -> DirectorCall:
    """About a pairing; with none, a withdrawn player asks to return."""
    with editing(entrant.event_id) as event:
        entrant, message = reloaded_entrant(event, entrant.pk), log.message_text(message)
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


def ask_to_return(*, entrant: Entrant, by: User | None, message: str = "") -> DirectorCall:
    """`by` is None for the holder of the entrant's private link."""
    if by is not None and entrant.user_id != by.pk:
        raise Forbidden("Only that player can ask to return.")
    return call_director(entrant=entrant, pairing=None, message=message)


def _queue_call(
    entrant: Entrant, pairing: Pairing | None, message: str, *, is_dispute: bool = False
) -> DirectorCall:
    """Calling again about the same thing keeps the place in the queue."""
    waiting = entrant.calls.filter(pairing=pairing, answered_at=None).first()
    if waiting is None and not is_dispute and entrant.calls.count() >= MAX_CALLS_PER_ENTRANT:
        raise TooMany(f"A player can call the director {MAX_CALLS_PER_ENTRANT} times in one event.")
    call = waiting or DirectorCall(event_id=entrant.event_id, entrant=entrant, pairing=pairing)
    is_news = waiting is None or (is_dispute and not call.is_dispute)
    call.message, call.is_dispute = message or call.message, is_dispute or call.is_dispute
    call.save()
    if is_news:
        signals.director_called.send(DirectorCall, call=call)
    return call


def answer_call(*, call: DirectorCall, by: User) -> None:
    with directing(call.event, by) as event:
        if calls.answer(event, event.calls.filter(pk=call.pk)):
            log.record(event, by, "answer", name=call.entrant.name)
