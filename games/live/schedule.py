"""What a table is waiting for, and what happens when each wait runs out."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from django.conf import settings
from django.db.models import Max

from barpoint.core.timekeeping import from_seconds

from .. import engine, seams
from ..engine import Kind, Phase
from ..models import UNFINISHED, Match, seated
from .table import Outcome, Status, Table

BETWEEN_GAMES = 2.5
"""A finished game stays on the board this many times as long as a roll that cannot be played."""


class Wait(NamedTuple):
    until: datetime
    then: Callable[[], None]


def catch_up(table: Table) -> None:
    """Do everything that fell due before now, in order."""
    while (wait := next_wait(table)) and wait.until <= table.now:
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
        yield Wait(match.ready_by, partial(_nobody_came, table))
    elif match.status == Status.HELD and match.starts_at:
        yield Wait(match.starts_at, partial(table.run, since=match.starts_at))
    elif match.status == Status.PAUSED and match.resumes_at:
        yield Wait(match.resumes_at, table.resume)
    elif match.status == Status.PLAYING:
        if match.stops_at:
            yield Wait(match.stops_at, partial(stop, table))
        for index, seat in enumerate(table.seats):
            if seat.gone_since is not None:
                yield Wait(from_seconds(seat.gone_since + match.grace_seconds), partial(_gone, table, index))
        if table.clock.seat is not None and table.clock.expires_at is not None:
            yield Wait(from_seconds(table.clock.expires_at), partial(_out_of_time, table, table.clock.seat))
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
        table.forfeit(seat, "ran out of time")
    elif counts and player.timed_out:
        table.forfeit(seat, "ran out of time on two turns running")
    else:
        player.timed_out |= counts
        if table.game.phase is Phase.ROLL and not table.game.offer:
            table.perform(engine.Action(Kind.ROLL, seat), by="timeout")
        if not table.automatic:
            level = seams.weakest_level()
            table.perform(seams.computers[level](level, table.game), by="timeout")


def _gone(table: Table, seat: int) -> None:
    if table.seats[1 - seat].gone_since is None:
        table.forfeit(seat, "lost their connection")
    elif table.match.owner:
        table.pause(Match.Pause.DESERTED)
    else:
        table.finish(Outcome.ABANDONED, None, "Both players left the table.")


def _nobody_came(table: Table) -> None:
    match = table.match
    if not match.owner:
        table.finish(Outcome.ABANDONED, None, "The table closed, because a player did not come.")
        return
    missing = [index for index, seat in enumerate(table.seats) if not seat.ready]
    free_since = [moment for index in missing if (moment := _free_since(table, index))]
    excused_until = max(free_since, default=match.created_at) + timedelta(seconds=match.no_show_seconds)
    if excused_until > table.now:
        match.ready_by = excused_until
    else:
        names = " and ".join(table.seats[index].name for index in missing)
        winner = 1 - missing[0] if len(missing) == 1 else None
        table.finish(Outcome.NO_SHOW, winner, f"{names} did not come to the table.")


def _free_since(table: Table, seat: int) -> datetime | None:
    """When this player last stopped playing in another event; now, if they still are."""
    user_id = table.match.user_ids[seat]
    if user_id is None:
        return None
    elsewhere = seated(user_id).exclude(owner__in=["", table.match.owner]).filter(rolls__gt=0)
    if elsewhere.filter(status__in=UNFINISHED).exclude(pause=Match.Pause.DESERTED).exists():
        return table.now
    ended: datetime | None = elsewhere.aggregate(last=Max("ended_at"))["last"]
    return ended
