"""What a table is waiting for, and what happens when each wait runs out."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from django.conf import settings
from django.db.models import Q

from barpoint.core.timekeeping import from_seconds
from barpoint.runtime.backlog import heard_until

from .. import engine, extensions
from ..engine import Kind, Phase, Reason
from ..models import CASUAL, Match, seated, still_seated
from ..policy import Desertion, NoShow
from ..wording import say
from .table import Outcome, Status, Table

BETWEEN_GAMES = 2.5
"""A finished game stays on the board this many times as long as a roll that cannot be played."""


class Wait(NamedTuple):
    until: datetime
    then: Callable[[], None]
    costs_a_player: bool = False


def catch_up(table: Table) -> None:
    """Do everything that fell due before now, in order."""
    while (wait := next_wait(table)) and wait.until <= table.now:
        if wait.costs_a_player and heard_until() < wait.until:
            return  # Their answer may have come in time, and be waiting in the server.
        wait.then()


def next_wait(table: Table) -> Wait | None:
    return min(_waits(table), key=lambda wait: wait.until, default=None)


def computer_due_at(table: Table) -> datetime | None:
    actor = table.game.actor
    if table.match.status != Status.PLAYING or actor is None or not table.seats[actor].bot or table.automatic:
        return None
    share = 0.4 if table.game.phase is Phase.ROLL else 1  # Before the dice there is little to look at.
    return table.match.waiting_since + timedelta(seconds=share * settings.BOT_DELAY)


def _waits(table: Table) -> Iterator[Wait]:
    match = table.match
    if match.status in (Status.OPEN, Status.CALLED) and match.ready_by:
        yield Wait(match.ready_by, partial(_nobody_came, table), costs_a_player=True)
    elif match.status == Status.HELD and match.starts_at:
        yield Wait(match.starts_at, partial(table.run, since=match.starts_at))
    elif match.status == Status.PAUSED:
        for why, until in match.pauses.items():
            if until is not None:
                yield Wait(from_seconds(until), partial(table.resume, [why]))
    elif match.status == Status.PLAYING:
        if match.stops_at:
            yield Wait(match.stops_at, partial(stop, table), costs_a_player=True)
        # Each player has their own time to come back, so with both away nothing is decided until the later.
        if away := {
            index: back_by for index, seat in enumerate(table.seats) if (back_by := match.back_by(seat))
        }:
            yield Wait(from_seconds(max(away.values())), partial(_gone, table, *away), costs_a_player=True)
        if table.clock.seat is not None and table.clock.expires_at is not None:
            expires_at = from_seconds(table.clock.expires_at)
            yield Wait(expires_at, partial(_out_of_time, table, table.clock.seat), costs_a_player=True)
        elif action := table.automatic:
            shown_until = match.waiting_since + timedelta(seconds=_showing_seconds(table))
            yield Wait(shown_until, partial(table.perform, action, by="server"))


def _showing_seconds(table: Table) -> float:
    """Long enough for people to see what the server does for them."""
    seconds: float = settings.SHOW_SECONDS if table.people else settings.BOT_DELAY
    if table.game.phase is not Phase.OPENING:
        return seconds
    game_just_ended = table.game.games and table.game.board != table.game.rules.variant.start
    return seconds * BETWEEN_GAMES if game_just_ended else 0


def stop(table: Table) -> None:
    table.match.stops_at = None
    table.perform(engine.Action(Kind.STOP))


def _out_of_time(table: Table, seat: int) -> None:
    player = table.seats[seat]
    counts = player.gone_since is None
    if table.clock.reserves:
        _forfeit(table, seat, Reason("out-of-time"), away=not player.connected)
    elif counts and player.timed_out:
        _forfeit(table, seat, Reason("timed-out-twice"), away=not player.connected)
    else:
        player.timed_out |= counts
        if table.game.phase is Phase.ROLL and not table.game.offer:
            table.perform(engine.Action(Kind.ROLL, seat), by="timeout")
        if not table.automatic:
            level = extensions.weakest_level()
            table.perform(extensions.computers[level](level, table.game), by="timeout")


def _forfeit(table: Table, seat: int, reason: Reason, *, away: bool = True) -> None:
    table.forfeit(seat, reason)
    if away:
        table.missed_by.append(seat)


def come_back(table: Table, seat: int) -> None:
    """A player who is too late has lost, though their opponent's absence had put off saying so."""
    player = table.seats[seat]
    back_by = table.match.back_by(player)
    if back_by and table.match.status == Status.PLAYING and from_seconds(back_by) <= heard_until():
        _gone(table, seat)
    player.gone_since = None


def _gone(table: Table, *seats: int) -> None:
    if len(seats) == 1:
        _forfeit(table, seats[0], Reason("disconnected"))
    elif table.match.policy.desertion is Desertion.PAUSES:
        table.pause(Match.Pause.DESERTED)
    else:
        table.finish(Outcome.ABANDONED, None, say("deserted"))


def _nobody_came(table: Table) -> None:
    match, policy = table.match, table.match.policy
    missing = [index for index, seat in enumerate(table.seats) if not seat.ready]
    # Whoever stopped the game answers for it: their opponent need not have stayed to wait.
    at_fault = [index for index in missing if table.seats[index].called_away and match.pause] or missing
    if policy.excused_while_playing and (until := _excused_until(table, missing)):
        match.ready_by = until
    elif policy.no_show is NoShow.LOSES:
        white, black = match.names
        if len(missing) == 1:
            table.finish(Outcome.NO_SHOW, 1 - missing[0], say("no-show", player=match.names[missing[0]]))
        else:
            table.finish(Outcome.NO_SHOW, None, say("double-no-show", white=white, black=black))
        table.missed_by += missing
    elif policy.no_show is NoShow.FORFEITS_ONCE_BEGUN and table.has_begun and len(at_fault) == 1:
        _forfeit(table, at_fault[0], Reason("stayed-away"))
    else:
        table.finish(Outcome.ABANDONED, None, say("nobody-came"))


def _excused_until(table: Table, seats: list[int]) -> datetime | None:
    """Players get the whole no-show time from when they last played another match that is not casual.

    A computer also waits for the ranked game that its call did not interrupt.
    """
    match, excuses = table.match, ~CASUAL
    if len(table.people) < 2:
        excuses |= Q(ranked=True, created_at__lte=match.created_at)
    allowed = timedelta(seconds=match.no_show_seconds)
    users = list(filter(None, (match.user_ids[seat] for seat in seats)))
    in_play = still_seated(*users).filter(status__in=[Status.PLAYING, Status.PAUSED])
    moments = [
        _last_played(other, table.now)
        for recent in (in_play, seated(*users, ended_at__gt=table.now - allowed))
        for other in recent.filter(excuses, rolls__gt=0).exclude(pk=match.pk)
    ]
    return max((moment + allowed for moment in moments if moment + allowed > table.now), default=None)


def _last_played(match: Match, now: datetime) -> datetime:
    """A pause that ends by itself keeps its players at the table. Any other lets them go."""
    if match.status == Status.PLAYING or (match.status == Status.PAUSED and match.resumes_at):
        return now
    return match.ended_at or match.waiting_since
