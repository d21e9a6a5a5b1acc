"""The few ways in which a pairing's result changes. Callers hold the event's lock."""

from collections.abc import Iterable

from django.db.models import QuerySet

from barpoint.core.errors import Conflict, Refusal
from barpoint.core.statements import Statement
from barpoint.core.timekeeping import now
from games.models import Match

from ... import signals
from ...formats.values import Status, StoredPairing
from ...models import DirectorCall, Entrant, Event, Pairing
from .. import log, wording
from ..broadcasts import show_calls, show_entries
from ..rooms import tables

Scores = tuple[int, int]


def checked_seat(pairing: Pairing, entrant: int) -> int:
    if entrant not in pairing.seats:
        raise Refusal(f"Entrant {entrant} is not in this pairing.")
    return pairing.seats.index(entrant)


def check_result(pairing: Pairing, winner: int | None, scores: Scores | None) -> None:
    if winner is not None:
        checked_seat(pairing, winner)
    if scores is None:
        return
    if winner is None:
        raise Refusal("A double forfeit has no score.")
    won, lost = scores if winner == pairing.first_id else scores[::-1]
    if won <= lost:
        raise Refusal(f"The winner must have the higher score, not {won} against {lost}.")
    if lost >= pairing.points:
        raise Refusal(f"The loser cannot have {lost} points in a match to {pairing.points}.")
    if any(score < start for score, start in zip(scores, pairing.starting_scores, strict=True)):
        raise Refusal(f"That score is too low. {pairing.head_start_in_words}")


def require_in_play(pairing: Pairing) -> None:
    if pairing.status == Pairing.Status.FINISHED:
        stands = wording.result_sentence(wording.stored_result(pairing))
        raise Conflict(f"That pairing already has a result. {stands} Correct it instead, if it is wrong.")
    why_not: dict[str, str] = {
        Pairing.Status.WAITING: "That pairing is waiting for a player, or for its round to be released.",
        Pairing.Status.BYE: "That pairing is a bye.",
        Pairing.Status.VOID: "That pairing is void.",
    }
    if pairing.status in why_not:
        raise Conflict(why_not[pairing.status])


def is_short(pairing: Pairing, scores: Scores | None) -> bool:
    """Nobody reached the match's length. It can be right, as when time ran out, so people are asked."""
    return scores is not None and max(scores) < pairing.points


def close_calls(event: Event, calls: QuerySet[DirectorCall]) -> bool:
    if closed := calls.filter(answered_at=None).update(answered_at=now()):
        show_calls(event)
    return closed > 0


def decide(pairing: Pairing, winner: int | None, outcome: str, scores: Scores | None = None) -> None:
    before = _result_of(pairing)
    pairing.status, pairing.winner_id = Pairing.Status.FINISHED, winner
    pairing.outcome = Pairing.Outcome.FORFEIT if winner is None else outcome
    pairing.first_score, pairing.second_score = scores or (None, None)
    pairing.decided_at = pairing.decided_at or now()
    if pairing.disputed:
        close_calls(pairing.event, pairing.calls.all())
    pairing.disputed, pairing.settled = False, False
    pairing.save()
    if _result_of(pairing) != before:
        signals.result_changed.send(Pairing, pairing=pairing, is_correction=before is not None)


def _result_of(pairing: Pairing) -> tuple[int | None, str, Scores | None] | None:
    is_finished = pairing.status == Pairing.Status.FINISHED
    return (pairing.winner_id, pairing.outcome, pairing.scores) if is_finished else None


def ended_matches(event: Event) -> QuerySet[Pairing]:
    return event.pairings.filter(status=Pairing.Status.READY, match__status=Match.Status.FINISHED)


def store_ended_matches(event: Event) -> None:
    for pairing in (
        ended_matches(event).select_related("match", "first", "second").order_by("match__ended_at")
    ):
        match = pairing.match
        assert match is not None
        if match.outcome == Match.Outcome.ABANDONED and not event.get_pacing().calls_matches:
            _close_table(pairing, match)
            continue
        winner = None if match.winner is None else pairing.seats[match.winner]
        if match.outcome == Match.Outcome.PLAYED:
            decide(pairing, winner, Pairing.Outcome.PLAYED, (match.white_score, match.black_score))
        else:
            retired = match.outcome == Match.Outcome.FORFEIT and _both_have_moved(match)
            decide(pairing, winner, Pairing.Outcome.RETIRED if retired else Pairing.Outcome.FORFEIT)
        for entrant, seat in zip(pairing.entrants, match.players, strict=True):
            if seat.ready and not entrant.accepted:  # Coming to the table is accepting the entry.
                event.entrants.filter(pk=entrant.pk).update(accepted=True)
            absent = match.outcome == Match.Outcome.NO_SHOW and entrant.pk != winner
            if absent and pairing.own_stage.get_format().withdraws_no_shows:
                event.entrants.filter(pk=entrant.pk).update(status=Entrant.Status.WITHDRAWN)
                log.record(entrant, None, "no-show", name=entrant.name)


def _close_table(pairing: Pairing, match: Match) -> None:
    came = [entrant.name for entrant, seat in zip(pairing.entrants, match.players, strict=True) if seat.ready]
    log.record_match(pairing, None, "close-table", names=came)
    pairing.match = pairing.table = pairing.called_at = None
    pairing.save()


def _both_have_moved(match: Match) -> bool:
    """From then on, walking out is rated as a loss: it is no way to save a rating."""
    return match.rolls > 2


def decide_by_ruling(pairing: Pairing, winner: int | None, outcome: str, why: Statement) -> None:
    """End a match that is still on, at its table too."""
    tables.end(pairing, winner, why)
    decide(pairing, winner, outcome)


def undecide(pairing: Pairing) -> None:
    """Make a pairing ready to be played again."""
    had_result = _result_of(pairing) is not None
    if pairing.status != Pairing.Status.READY:
        pairing.table = pairing.play_by = (
            None  # Others may be sitting there by now, and its date may be past.
        )
    pairing.status, pairing.outcome, pairing.settled = Pairing.Status.READY, "", False
    pairing.winner = pairing.reported_by = pairing.reported_winner = None
    pairing.first_score = pairing.second_score = pairing.decided_at = None
    pairing.stops_at, pairing.disputed, pairing.counter_report = None, False, None
    pairing.save()
    pairing.appearances.all().delete()
    if had_result:
        signals.result_changed.send(Pairing, pairing=pairing, is_correction=True)


def void(event: Event, stored_pairings: Iterable[StoredPairing], reason: str) -> None:
    """They stay on record. Those that are only planned are left to the reconciler."""
    released = [pairing for pairing in stored_pairings if pairing.status is not Status.WAITING]
    pairings = Pairing.objects.filter(pk__in=[pairing.id for pairing in released])
    close_calls(event, DirectorCall.objects.filter(pairing__in=pairings))
    pairings.update(status=Pairing.Status.VOID, void_reason=reason, settled=False, disputed=False)
    show_entries(seat for pairing in released for seat in pairing.seats)


def take_out(entrant: Entrant, status: str, why: Statement) -> None:
    """Withdraw or disqualify. A match that they have been called to is forfeited."""
    event = entrant.event
    entrant.status = status
    entrant.save()
    ready = list(event.pairings.of(entrant).filter(status=Pairing.Status.READY).order_by("stage", "round"))
    # Uncalled, there may be many. All but the one in hand are left to the format, which may strike them out.
    for pairing in [pairing for pairing in ready if pairing.match_id] or ready[:1]:
        winner = next(seat for seat in pairing.seats if seat != entrant.pk)
        retires = status == Entrant.Status.WITHDRAWN and pairing.match and _both_have_moved(pairing.match)
        decide_by_ruling(
            pairing, winner, Pairing.Outcome.RETIRED if retires else Pairing.Outcome.FORFEIT, why
        )
    unsettle([entrant])


def unsettle(entrants: Iterable[Entrant]) -> None:
    """Have the ladder look again at these entrants' results."""
    for entrant in entrants:
        entrant.event.pairings.of(entrant).filter(status=Pairing.Status.FINISHED).update(settled=False)


def drop_proposal(pairing: Pairing) -> None:
    """A round that is paired from the standings is paired again when this result changes them."""
    stage = pairing.own_stage
    if stage.get_format().pairs_afresh:
        waiting = stage.pairings.without_play_offs().filter(status=Pairing.Status.WAITING)
        waiting.filter(round__gt=stage.released_rounds).delete()
