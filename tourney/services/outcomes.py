"""The few ways in which a pairing's result changes. Callers hold the event's lock."""

from collections.abc import Iterable

from barpoint.core.errors import Refusal
from barpoint.core.timekeeping import now
from games.models import Match

from ..models import Call, Entrant, Event, Pairing
from ..models.pairings import PairingQuerySet
from . import tables
from .hints import show_entries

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


def decide(pairing: Pairing, winner: int | None, outcome: str, scores: Scores | None = None) -> None:
    pairing.status, pairing.winner_id = Pairing.Status.FINISHED, winner
    pairing.outcome = Pairing.Outcome.FORFEIT if winner is None else outcome
    pairing.first_score, pairing.second_score = scores or (None, None)
    pairing.decided_at = pairing.decided_at or now()
    if pairing.disputed:
        pairing.calls.filter(answered_at=None).update(answered_at=now())
    pairing.disputed, pairing.settled = False, False
    pairing.save()


def take_in_ended_matches(event: Event) -> None:
    ended = event.pairings.filter(status=Pairing.Status.READY, match__status=Match.Status.FINISHED)
    for pairing in ended.select_related("match", "first", "second").order_by("match__ended_at"):
        match = pairing.match
        assert match is not None
        winner = None if match.winner is None else pairing.seats[match.winner]
        if match.outcome == Match.Outcome.PLAYED:
            decide(pairing, winner, Pairing.Outcome.PLAYED, (match.white_score, match.black_score))
        else:
            retired = match.outcome == Match.Outcome.FORFEIT and _both_have_moved(match)
            decide(pairing, winner, Pairing.Outcome.RETIRED if retired else Pairing.Outcome.FORFEIT)
        if match.outcome == Match.Outcome.NO_SHOW and not event.is_knockout:
            absent = [entrant.pk for entrant in pairing.entrants if entrant.pk != winner]
            event.entrants.filter(pk__in=absent).update(status=Entrant.Status.WITHDRAWN)


def _both_have_moved(match: Match) -> bool:
    """From then on, walking out is rated as a loss: it is no way to save a rating."""
    return match.rolls > 2


def decide_by_ruling(pairing: Pairing, winner: int | None, outcome: str, reason: str) -> None:
    """End a match that is still on, at its table too."""
    tables.end(pairing, winner, reason)
    decide(pairing, winner, outcome)


def undecide(pairing: Pairing) -> None:
    """Make a pairing ready to be played again."""
    if pairing.status != Pairing.Status.READY:
        pairing.table = None  # Others may be sitting there by now.
    pairing.status, pairing.outcome, pairing.settled = Pairing.Status.READY, "", False
    pairing.winner = pairing.reported_by = pairing.reported_winner = None
    pairing.first_score = pairing.second_score = pairing.decided_at = None
    pairing.stops_at, pairing.disputed = None, False
    pairing.save()


def void(pairings: PairingQuerySet, reason: str) -> None:
    """Pairings that were only proposed vanish; the rest stay on record."""
    pairings.filter(status=Pairing.Status.WAITING).delete()
    show_entries(seat for seats in pairings.values_list("first", "second") for seat in seats)
    tables.abandon(pairings.filter(status=Pairing.Status.READY), reason)
    Call.objects.filter(pairing__in=pairings, answered_at=None).update(answered_at=now())
    pairings.standing().update(status=Pairing.Status.VOID, settled=False, disputed=False)


def take_out(entrant: Entrant, status: str, reason: str) -> None:
    """Withdraw or disqualify. A match that they have been called to is forfeited."""
    event = entrant.event
    entrant.status = status
    entrant.save()
    for pairing in event.pairings.of(entrant).filter(status=Pairing.Status.READY):
        winner = next(seat for seat in pairing.seats if seat != entrant.pk)
        retires = status == Entrant.Status.WITHDRAWN and pairing.match and _both_have_moved(pairing.match)
        decide_by_ruling(
            pairing, winner, Pairing.Outcome.RETIRED if retires else Pairing.Outcome.FORFEIT, reason
        )
    unsettle([entrant])
    drop_proposal(entrant)


def unsettle(entrants: Iterable[Entrant]) -> None:
    """Have the ladder look again at these entrants' results."""
    for entrant in entrants:
        entrant.event.pairings.of(entrant).filter(status=Pairing.Status.FINISHED).update(settled=False)


def drop_proposal(cause: Entrant | Pairing) -> None:
    """A proposed Swiss round rests on the standings and the field, so it is paired again when they change."""
    if not cause.event.is_knockout:
        cause.event.pairings.filter(status=Pairing.Status.WAITING).delete()
