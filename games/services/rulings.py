"""What whoever runs a match can do to it. The caller checks permission, and keeps its own log.

`text` is a whole sentence for the match's log, shown at the table and in the replay.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import transaction

from barpoint.core.errors import Conflict, Refusal
from barpoint.core.timekeeping import now

from .. import codec, engine
from ..engine import Kind
from ..live.store import locked_table
from ..live.table import Outcome, Status, Table, new_clock
from ..models import Action, Match


def pause(*, match_id: int, why: Match.Pause = Match.Pause.DIRECTOR, seconds: float | None = None) -> None:
    """Stop every timer, the no-show time too. A pause that ends by itself never replaces another."""
    with locked_table(match_id) as table:
        already = table.match.status == Status.PAUSED and (seconds is not None or table.match.pause == why)
        if not table.match.is_finished and not already:
            table.pause(why, seconds=seconds)


def resume(*, match_id: int) -> None:
    with locked_table(match_id) as table:
        if table.match.status == Status.PAUSED:
            table.resume()


def add_time(*, match_id: int, seat: int, seconds: float, text: str) -> None:
    """Lengthen the no-show time, a player's reserve, or their turn. It also forgives a timeout."""
    with locked_table(match_id) as table:
        match, player = table.match, table.seats[seat]
        if match.is_finished:
            raise Conflict("The match is over.")
        if match.ready_by:
            match.ready_by += timedelta(seconds=seconds)
        table.clock = table.clock.add_time(seat, seconds)
        player.timed_out, player.gone_since = False, player.gone_since and player.gone_since + seconds
        table.log("ruling", seat, text=text)


def mute(*, match_id: int, seat: int, muted: bool = True) -> None:
    with locked_table(match_id) as table:
        table.seats[seat].muted = muted


def decide(*, match_id: int, winner: int | None, text: str) -> None:
    """Award the match to a seat, or forfeit both with None. It overrules a finished match too."""
    with locked_table(match_id) as table:
        table.finish(Outcome.RULING, winner, text)


def abandon(*, match_id: int, text: str) -> None:
    """End a match that no longer counts. A finished one keeps its record."""
    with locked_table(match_id) as table:
        if not table.match.is_finished:
            table.finish(Outcome.ABANDONED, None, text)


def restart(*, match_id: int, text: str) -> None:
    with locked_table(match_id) as table:
        _rewind(table, [], text)
        table.clock, table.match.time_left = new_clock(table.match), table.match.timed_seconds
        table.call_players()


def reinstate(*, match_id: int, text: str) -> None:
    """Reopen, where it stood, a match that did not end on the board."""
    with locked_table(match_id) as table:
        kept = [entry for entry in _standing(table) if entry.kind != Kind.FORFEIT]
        if not table.match.is_finished or codec.replay_log(table.game.rules, kept).ending:
            raise Conflict("Only a match that was forfeited or awarded can be reinstated.")
        _rewind(table, kept, text)
        table.call_players()


def resume_from(*, match_id: int, action_number: int, text: str) -> None:
    """Go back to the start of the turn that holds this action. That turn is thrown afresh."""
    with locked_table(match_id) as table:
        kept = [entry for entry in _standing(table) if entry.number <= action_number]
        if not kept or kept[-1].number != action_number:
            raise Refusal(f"Action {action_number} is no turn of this match as it stands.")
        kept.pop()
        while kept and kept[-1].kind not in (Kind.PLAY, Kind.DROP, Kind.ACCEPT):
            kept.pop()
        _rewind(table, kept, text)
        table.call_players()


def renew_seed(*, match_id: int, text: str) -> None:
    """For a match whose coming rolls may have been seen. Play goes on where it stands."""
    with locked_table(match_id) as table:
        if not table.match.is_finished:
            table.reveal_seed()
            table.log("ruling", text=text)
            for seat in table.seats:
                seat.dice_value = ""
            table.commit_to_seed()


def _standing(table: Table) -> list[Action]:
    return codec.standing([*table.match.actions.all(), *table.logged])


def _rewind(table: Table, kept: list[Action], text: str) -> None:
    match = table.match
    if match.transcript:
        raise Conflict("A transcript cannot be played on.")
    table.freeze()
    if not match.is_finished:
        table.reveal_seed()
    table.log(codec.REWIND, to=kept[-1].number if kept else 0, text=text)
    table.game = engine.replay(table.game.rules, map(codec.engine_action, kept))
    if table.game.stopped:
        match.time_left = None
    elif match.time_left is None and any(entry.kind == Kind.STOP for entry in match.actions.all()):
        match.time_left = 0
    match.status, match.pause, match.outcome, match.ending = Status.CALLED, "", "", ""
    match.winner = match.ended_at = None
    table.clock = table.clock.start(None, table.seconds)
    for index, seat in enumerate(table.seats):
        seat.timed_out, seat.dice_value = False, ""
        if table.clock.reserves:  # Nobody comes back to an empty clock.
            table.clock = table.clock.add_time(index, max(60 - table.clock.reserves[index], 0))
    table.commit_to_seed()


@transaction.atomic
def start_timed(*, match_ids: Iterable[int], at: datetime | None = None) -> None:
    """START for timed matches. One that is not ready by then starts when it is, with its full time."""
    at = at or now()
    for match_id in sorted(match_ids):
        with locked_table(match_id) as table:
            match = table.match
            if not match.is_finished and (match.starts_at is None or match.starts_at > at):
                match.starts_at = at


@transaction.atomic
def stop_timed(*, match_ids: Iterable[int], at: datetime | None = None) -> None:
    """STOP for those of these timed matches that are running."""
    at = at or now()
    for match_id in sorted(match_ids):
        with locked_table(match_id) as table:
            running = table.match.status == Status.PLAYING and not table.game.stopped
            if running and table.game.rules.variant.timed:
                table.match.stops_at = min(at, table.match.stops_at or at)
