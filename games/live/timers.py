"""A match's side of the deadline task, and of an outage."""

from dataclasses import replace
from datetime import timedelta

from barpoint.core.timekeeping import now
from barpoint.runtime import rows

from .. import extensions, signals
from ..models import Match
from ..wording import say
from .schedule import computer_due_at
from .store import locked_table, save
from .table import Status, Table


def run_match_deadline(match_id: int, version: int) -> None:
    match = rows.fetch(Match, match_id)
    if match is None or match.version != version or match.due_at is None or match.due_at > now():
        return  # Whatever changed it also gave it a new deadline.
    if match.is_finished:
        signals.match_ended.send(Match, match_id=match_id, ranked=match.ranked)
        Match.objects.filter(pk=match_id, version=version).update(announced=True, due_at=None)
        return
    # A computer thinks before the lock is taken, and its answer holds only for the version that it saw.
    seen, decision = Table(match), None
    due_at = computer_due_at(seen)
    if due_at and due_at <= seen.now and seen.game.actor is not None:
        level = seen.seats[seen.game.actor].bot
        decision = extensions.computers[level](level, seen.game)
    with locked_table(match_id) as table:
        if decision and table.match.version == version:
            table.perform(decision)


def computer_share(match: Match) -> str:
    """A computer that a person is waiting for thinks first. Matches between computers take turns."""
    return "" if any(match.user_ids) else match.owner or "unlabelled"


def credit_outage(match: Match, lost: timedelta) -> None:
    if match.is_finished:
        return
    table = Table(match)
    began = table.now - lost
    for field in ("ready_by", "starts_at", "stops_at"):
        moment = getattr(match, field)
        if moment is not None and (moment > began or field != "starts_at" or match.status == Status.HELD):
            setattr(match, field, moment + lost)
    if match.pauses:
        table.set_pauses({why: until and until + lost.total_seconds() for why, until in match.pauses.items()})
    if table.clock.since is not None:
        table.clock = replace(table.clock, since=min(table.clock.since + lost.total_seconds(), table.seconds))
    for seat in table.seats:
        seat.reading_until = seat.reading_until and seat.reading_until + lost.total_seconds()
    table.renew_grace()
    if match.status == Status.PLAYING and table.people:
        table.note(say("outage", seconds=round(lost.total_seconds())))
    save(table)
