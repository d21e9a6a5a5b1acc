"""What whoever runs a match can do to it. The caller checks permission, and keeps its own log.

`text` is for the match's log, shown at the table and in the replay.
"""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from django.db.models import QuerySet

from barpoint.core.errors import Conflict, Refusal
from barpoint.core.statements import Statement
from barpoint.core.timekeeping import now

from .. import codec, engine
from ..engine import Kind
from ..live.store import locked_table, locked_tables
from ..live.table import Outcome, Status, Table, new_clock
from ..models import UNFINISHED, Action, Match


def _unfinished(match_ids: Iterable[int]) -> QuerySet[Match]:
    return Match.objects.filter(pk__in=list(match_ids), status__in=UNFINISHED)


def pause(*, match_id: int, why: Match.Pause = Match.Pause.DIRECTOR, seconds: float | None = None) -> None:
    """Stop every timer, the no-show time too. Each reason holds until it is lifted, or its time is up."""
    with locked_table(match_id) as table:
        if not table.match.is_finished:
            table.pause(why, seconds=seconds)


def resume(*, match_id: int, why: Match.Pause | Collection[Match.Pause] = tuple(Match.Pause)) -> None:
    """Lift one reason, several or all. Play goes on when none is left."""
    with locked_table(match_id) as table:
        table.resume([why] if isinstance(why, str) else why)


def pause_all(*, match_ids: Iterable[int], why: Match.Pause = Match.Pause.ORGANISER) -> None:
    with locked_tables(_unfinished(match_ids)) as tables:
        for table in tables:
            if not table.match.is_finished:
                table.pause(why)


def resume_all(*, match_ids: Iterable[int], why: Match.Pause = Match.Pause.ORGANISER) -> None:
    with locked_tables(_unfinished(match_ids)) as tables:
        for table in tables:
            table.resume([why])


def note_all(*, match_ids: Iterable[int], text: Statement) -> None:
    """Say something in the chat of those of these tables that are unfinished."""
    with locked_tables(_unfinished(match_ids)) as tables:
        for table in tables:
            table.note(text)


def add_time(*, match_id: int, seat: int, seconds: float, text: Statement) -> None:
    """Lengthen the no-show time, a player's reserve, or their turn. It also forgives a timeout."""
    with locked_table(match_id) as table:
        match, player = table.match, table.seats[seat]
        if match.is_finished:
            raise Conflict("The match is over.")
        if match.ready_by:
            match.ready_by += timedelta(seconds=seconds)
        table.clock = table.clock.add_time(seat, seconds)
        player.timed_out, player.gone_since = False, player.gone_since and player.gone_since + seconds
        table.log_statement("ruling", seat, text)


def decide(*, match_id: int, winner: int | None, text: Statement) -> None:
    """Award the match to a seat, or forfeit both with None, and announce it. A finished one is overruled."""
    with locked_table(match_id) as table:
        if table.match.is_finished:
            _overrule(table, winner, text)
            table.match.announced = False
        else:
            table.finish(Outcome.RULING, winner, text)


def overrule(*, match_id: int, winner: int | None, text: Statement) -> None:
    """Correct a finished match's result, unannounced. Naming its own winner again restores its own result."""
    with locked_table(match_id) as table:
        if not table.match.is_finished:
            raise Conflict("Only a finished match can be overruled.")
        _overrule(table, winner, text)


def _overrule(table: Table, winner: int | None, text: Statement) -> None:
    match = table.match
    own = match.stored_original
    if own and own["winner"] == winner and own["outcome"] != Outcome.ABANDONED:
        table.log_statement("ruling", None, text)
        table.restore_result()
    elif winner != match.winner or match.outcome == Outcome.ABANDONED:
        table.replace_result(Outcome.RULING, winner, text)


def abandon(*, match_id: int, text: Statement) -> None:
    """End a match with no result. A finished one is left as it is."""
    with locked_table(match_id) as table:
        _abandon(table, text)


def _abandon(table: Table, text: Statement) -> None:
    if not table.match.is_finished:
        table.finish(Outcome.ABANDONED, None, text)


def annul(*, match_id: int, text: Statement) -> None:
    """The match no longer counts. One in play is abandoned; a finished one keeps its result on record."""
    annul_all(match_ids=[match_id], text=text)


def annul_all(*, match_ids: Iterable[int], text: Statement) -> None:
    with locked_tables(Match.objects.filter(pk__in=list(match_ids))) as tables:
        for table in tables:
            _abandon(table, text)
            if table.match.outcome != Outcome.ABANDONED:
                table.replace_result(Outcome.ABANDONED, None, text)


def restart(*, match_id: int, text: Statement) -> None:
    with locked_table(match_id) as table:
        _rewind(table, [], text)
        table.clock, table.match.time_left = new_clock(table.match), table.match.timed_seconds
        table.call_players()


def reinstate(*, match_id: int, text: Statement) -> None:
    """Reopen, where it stood, a match that did not end on the board."""
    with locked_table(match_id) as table:
        kept = [entry for entry in _in_force(table) if entry.kind != Kind.FORFEIT]
        if not table.match.is_finished or codec.replay_log(table.game.rules, kept).ending:
            raise Conflict("Only a match that was forfeited or awarded can be reinstated.")
        _rewind(table, kept, text)
        table.call_players()


def resume_from(*, match_id: int, action_number: int, text: Statement) -> None:
    """Go back to the start of the turn that holds this action. That turn is thrown afresh."""
    with locked_table(match_id) as table:
        kept = [entry for entry in _in_force(table) if entry.number <= action_number]
        if not kept or kept[-1].number != action_number:
            raise Refusal(f"Action {action_number} is no turn of this match as it stands.")
        kept.pop()
        while kept and kept[-1].kind not in (Kind.PLAY, Kind.DROP, Kind.ACCEPT):
            kept.pop()
        _rewind(table, kept, text)
        table.call_players()


def renew_seed(*, match_id: int, text: Statement) -> None:
    """For a match whose coming rolls may have been seen. Play goes on where it stands."""
    with locked_table(match_id) as table:
        if not table.match.is_finished:
            table.renew_seed(text)


def _in_force(table: Table) -> list[Action]:
    return codec.actions_in_force([*table.match.actions.all(), *table.logged])


def _rewind(table: Table, kept: list[Action], text: Statement) -> None:
    match = table.match
    if match.transcript:
        raise Conflict("A transcript cannot be played on.")
    table.freeze()
    if not match.is_finished:
        table.reveal_seed()
    table.log_statement(codec.REWIND, None, text, to=kept[-1].number if kept else 0)
    table.game = engine.replay(table.game.rules, map(codec.engine_action, kept))
    if table.game.stopped:
        match.time_left = None
    elif match.time_left is None and any(entry.kind == Kind.STOP for entry in match.actions.all()):
        match.time_left = 0
    table.set_pauses({})
    match.status, match.outcome = Status.CALLED, ""
    match.winner = match.ended_at = match.stored_ending = match.stored_original = None
    table.clock = table.clock.start(None, table.seconds)
    for index, seat in enumerate(table.seats):
        seat.timed_out = False
        if table.clock.reserves:  # Nobody comes back to an empty clock.
            table.clock = table.clock.add_time(index, max(60 - table.clock.reserves[index], 0))
    table.commit_to_seed()


def start_timed(*, match_ids: Iterable[int], at: datetime | None = None) -> None:
    """START for timed matches. One that is not ready by then starts when it is, with its full time."""
    at = at or now()
    with locked_tables(_unfinished(match_ids)) as tables:
        for table in tables:
            match = table.match
            if not match.is_finished and (match.starts_at is None or match.starts_at > at):
                match.starts_at = at


def stop_timed(*, match_ids: Iterable[int], at: datetime | None = None) -> None:
    """STOP for those of these timed matches that are running."""
    at = at or now()
    with locked_tables(_unfinished(match_ids)) as tables:
        for table in tables:
            running = table.match.status == Status.PLAYING and not table.game.stopped
            if running and table.game.rules.variant.timed:
                table.match.stops_at = min(at, table.match.stops_at or at)
