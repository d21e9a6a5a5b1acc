"""A .mat transcript as the record of a pairing that was played at a real board, or on another site."""

from django.core.files import File

from barpoint.core.errors import Conflict, Refusal
from barpoint.core.models import User
from games import matfile
from games.services import records

from ..models import Pairing
from ..roster import tidy
from . import tables
from .editing import check_director, directing_pairing, rule
from .outcomes import checked_seat, decide
from .running import require_in_play, verdict


def attach(*, pairing: Pairing, by: User, file: "File[bytes]", left: int | None = None) -> None:
    """It fills in the result, or must agree with the one that there is. `left` is an entrant."""
    check_director(pairing.event, by)
    if pairing.event.is_online:
        raise Conflict("An online match keeps its own record. A transcript is for an in-person pairing.")
    transcript = records.read_transcript(file.read(matfile.MAX_BYTES + 1))
    with directing_pairing(pairing, by) as pairing:
        if pairing.status != Pairing.Status.FINISHED:
            require_in_play(pairing)
        _check_terms(pairing, transcript)
        left_seat = _left_seat(pairing, transcript, left)
        winner = None if transcript.winner is None else pairing.seats[transcript.winner ^ left_seat]
        _check_winner(pairing, winner)
        pairing.match = records.store_transcript(transcript=transcript, **tables.belonging_to(pairing))
        if winner is None:
            pairing.save()
        else:
            score = transcript.match.score
            decide(pairing, winner, Pairing.Outcome.PLAYED, (score[left_seat], score[1 - left_seat]))
        text = f"Attached a transcript to {pairing.label}, {pairing}: {verdict(pairing)}."
        rule(pairing, by, "transcript", text, "The record of the match.")


def _check_terms(pairing: Pairing, transcript: matfile.MatchRecord) -> None:
    game = transcript.rules.variant
    if game.key != pairing.variant:
        raise Refusal(f"The transcript is of {game.name}, but this pairing plays {pairing.game.name}.")
    if transcript.length != pairing.points:
        played = f"a match to {transcript.length}" if transcript.length else "a money session"
        raise Refusal(f"The transcript is of {played}, but this pairing is to {pairing.points}.")


def _left_seat(pairing: Pairing, transcript: matfile.MatchRecord, left: int | None) -> int:
    if left is not None:
        return checked_seat(pairing, left)
    fits = {
        seat ^ column
        for column, name in enumerate(transcript.names)
        for seat, entrant in enumerate(pairing.entrants)
        if tidy(name).casefold() == entrant.name.casefold()
    }
    if len(fits) != 1:
        raise Refusal(
            f"The transcript is of {' v '.join(transcript.names)}, and this pairing is {pairing}. "
            "Say which player is in its left column."
        )
    return fits.pop()


def _check_winner(pairing: Pairing, winner: int | None) -> None:
    if pairing.status == Pairing.Status.READY and winner is None:
        raise Refusal("The transcript stops before the match is won. Enter the result, then attach it.")
    if pairing.status == Pairing.Status.FINISHED and winner not in (None, pairing.winner_id):
        raise Conflict(f"The transcript contradicts the result ({verdict(pairing)}). Correct that first.")
