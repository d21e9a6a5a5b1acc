"""A .mat transcript as the record of a pairing that was played at a real board, or on another site."""

from collections.abc import Sequence

from django.core.files import File
from django.utils.translation import gettext

from barpoint.core.errors import Conflict, Forbidden, Refusal
from barpoint.core.models import User
from barpoint.core.statements import Statement
from games import matfile
from games.engine import Kind
from games.services import records, rulings
from games.services.play import game_of

from ...models import Entrant, Pairing
from ...roster import name_key
from .. import log, wording
from ..editing import check_director, directing_pairing, editing, reloaded_pairing
from ..rooms import tables
from .outcomes import Scores, checked_seat, decide, require_in_play


def attach(*, pairing: Pairing, by: User, file: "File[bytes]", left: int | None = None) -> None:
    """It fills in the result, or must agree with the one that there is. `left` is an entrant."""
    check_director(pairing.event, by)
    _require_played_elsewhere(pairing)
    transcript = _read(file)
    with directing_pairing(pairing, by) as pairing:
        _attach(pairing, by, transcript, left)


def attach_own(*, pairing: Pairing, entrant: Entrant, file: "File[bytes]", left: int | None = None) -> None:
    """A player's transcript decides nothing: it must agree with a result that already counts."""
    if entrant.pk not in pairing.seats:
        raise Forbidden("Only its two players can do that for a pairing.")
    transcript = _read(file)
    with editing(pairing.event_id) as event:
        pairing = reloaded_pairing(event, pairing)
        if pairing.status != Pairing.Status.FINISHED or pairing.outcome != Pairing.Outcome.PLAYED:
            raise Conflict("A transcript can be attached once the match is played and its result confirmed.")
        if pairing.match_id:
            raise Conflict("That match already has its record. Only the director can replace it.")
        _attach(pairing, entrant.user, transcript, left)


def _read(file: "File[bytes]") -> matfile.MatchRecord:
    return records.read_transcript(file.open().read(matfile.MAX_BYTES + 1))


def _require_played_elsewhere(pairing: Pairing) -> None:
    if not pairing.takes_reports:
        raise Conflict("An online match keeps its own record. A transcript is for an in-person pairing.")


def _attach(pairing: Pairing, by: User | None, transcript: matfile.MatchRecord, left: int | None) -> None:
    _require_played_elsewhere(pairing)
    is_decided = pairing.status == Pairing.Status.FINISHED
    if not is_decided:
        require_in_play(pairing)
    _check_terms(pairing, transcript)
    left_seat = _left_seat(pairing, transcript, left)
    winner = None if transcript.winner is None else pairing.seats[transcript.winner ^ left_seat]
    # A file can also state a result that was not reached on the board. Then it has no score.
    outcome = _outcome_of(transcript)
    on_the_board = outcome == Pairing.Outcome.PLAYED
    score = _by_seat(transcript.match.score, left_seat) if on_the_board else None
    _check_agrees(pairing, winner, score)
    before = wording.stored_result(pairing) if is_decided else None
    if pairing.match_id:
        _take_off(pairing, by, "")
    players = pairing.entrants[left_seat].name, pairing.entrants[1 - left_seat].name
    pairing.match = records.store_transcript(
        transcript=transcript, names=players, **tables.belonging_to(pairing)
    )
    pairing.left_seat = left_seat
    if winner is None or (is_decided and not on_the_board):
        pairing.save()
    else:
        decide(pairing, winner, outcome, score)
    result = wording.stored_result(pairing)
    log.record_match(pairing, by, "transcript", result=result, before=None if before == result else before)


def _outcome_of(transcript: matfile.MatchRecord) -> str:
    if transcript.overruled:
        return Pairing.Outcome.AWARDED
    if not transcript.conceded:
        return Pairing.Outcome.PLAYED
    # As online: once both have moved, giving up is rated as a loss.
    movers = {action.seat for action in transcript.actions if action.kind is Kind.PLAY}
    return Pairing.Outcome.RETIRED if len(movers) == 2 else Pairing.Outcome.FORFEIT


def detach(*, pairing: Pairing, by: User, reason: str) -> None:
    """The result stays as it is."""
    with directing_pairing(pairing, by) as pairing:
        if pairing.has_own_table or pairing.match_id is None:
            raise Conflict("That pairing has no transcript.")
        _take_off(pairing, by, log.message_text(reason, "A ruling needs a reason."))


def detach_if_contradicted(pairing: Pairing, by: User, reason: str) -> None:
    match = pairing.match
    if match is None or not match.transcript:
        return
    winner = None if match.winner is None else pairing.seats[match.winner ^ pairing.left_seat]
    game = game_of(match)
    was_conceded = game.winner is not None and game.score[game.winner] < game.rules.length
    on_the_board = game.winner == match.winner and not was_conceded
    score = _by_seat((match.white_score, match.black_score), pairing.left_seat) if on_the_board else None
    played_out = on_the_board and winner is not None
    if (played_out and pairing.outcome == Pairing.Outcome.FORFEIT) or not _agrees(pairing, winner, score):
        _take_off(pairing, by, reason)


def _take_off(pairing: Pairing, by: User | None, reason: str) -> None:
    log.record_match(pairing, by, "detach", reason)
    rulings.annul(match_id=pairing.match_id or 0, text=Statement("void.transcript"))
    pairing.match = None
    pairing.save()


def _check_terms(pairing: Pairing, transcript: matfile.MatchRecord) -> None:
    game = transcript.rules.variant
    if game.key != pairing.variant:
        raise Refusal(
            f"The transcript is of {game.name}, but this pairing plays {pairing.get_variant().name}."
        )
    if transcript.length != pairing.points:
        played = f"a match to {transcript.length}" if transcript.length else "a money session"
        raise Refusal(f"The transcript is of {played}, but this pairing is to {pairing.points}.")


def _left_seat(pairing: Pairing, transcript: matfile.MatchRecord, left: int | None) -> int:
    if left is not None:
        return checked_seat(pairing, left)
    # One name is not enough: the file could be of that player's match against somebody else.
    in_file, here = _keys(transcript.names), _keys([entrant.name for entrant in pairing.entrants])
    fits = [seat for seat in (0, 1) if in_file == [here[seat], here[1 - seat]]]
    if len(fits) != 1:
        raise Refusal(
            gettext(
                "The transcript is of %(left)s v %(right)s, and this pairing is %(pairing)s. "
                "Check that it is the right file. Say which player is in its left column, if it is."
            )
            % {"left": transcript.names[0], "right": transcript.names[1], "pairing": pairing}
        )
    return fits[0]


def _keys(names: Sequence[str]) -> list[str]:
    """As far as a .mat file keeps them."""
    return [name_key(matfile.name_as_written(name)) for name in names]


def _by_seat(by_column: Sequence[int], left_seat: int) -> Scores:
    return by_column[left_seat], by_column[1 - left_seat]


def _agrees(pairing: Pairing, winner: int | None, score: Scores | None) -> bool:
    """With the pairing's result. The last game may count in full, or only up to the match's length."""
    if score is None:
        return winner == pairing.winner_id
    entered = pairing.scores and [min(points, pairing.points) for points in pairing.scores]
    read = [min(points, pairing.points) for points in score]
    if winner is None:
        return not entered or all(so_far <= final for so_far, final in zip(read, entered, strict=True))
    return winner == pairing.winner_id and entered in (None, read)


def _check_agrees(pairing: Pairing, winner: int | None, score: Scores | None) -> None:
    if pairing.status == Pairing.Status.READY:
        if winner is None:
            raise Refusal("The transcript stops before the match is won. Enter the result, then attach it.")
    elif not _agrees(pairing, winner, score):
        stands = wording.result_sentence(wording.stored_result(pairing))
        ends = f" It has {pairing.first} on {score[0]} and {pairing.second} on {score[1]}." if score else ""
        raise Conflict(
            f"The transcript contradicts the result.{ends} The result is: {stands} Correct that first."
        )
    elif winner is None and pairing.match and pairing.match.winner is not None:
        raise Conflict(
            "This transcript is cut off before the match is won, and the one attached is complete."
        )
