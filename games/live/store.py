"""One transaction locks a match, brings its timers up to now, changes it, and broadcasts on commit."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from barpoint.core import live, rows
from barpoint.core.deadlines import schedule
from barpoint.core.errors import NotFound
from barpoint.core.models import Queue
from barpoint.core.publish import publish
from barpoint.core.uptime import settle_outage

from .. import codec, seams
from ..models import Match
from . import snapshot
from .schedule import catch_up, computer_due_at, next_wait
from .table import Table

logger = logging.getLogger(__name__)


def get_match(match_id: int, *, lock: bool = False) -> Match:
    if match := rows.fetch(Match, match_id, lock=lock):
        return match
    raise NotFound(f"There is no match {match_id}.")


@contextmanager
def locked_table(match_id: int) -> Iterator[Table]:
    """An error inside undoes everything; what had fallen due is then left to the sweeper."""
    settle_outage()
    with transaction.atomic():
        match = get_match(match_id, lock=True)
        if settle_outage():  # The wait for the lock was itself an outage.
            match.refresh_from_db()
        table = Table(match)
        catch_up(table)
        yield table
        catch_up(table)
        save(table)


def save(table: Table) -> None:
    match = table.match
    match.state = codec.state_to_json(table.game)
    match.clock = codec.clock_to_json(table.clock)
    match.seats = [dict(vars(seat)) for seat in table.seats]
    match.white_score, match.black_score = table.game.score
    changed = _changed_fields(table)
    _schedule(table)
    if to_save := _changed_fields(table):
        rows.update(match, to_save)
    rows.insert(table.logged)
    for remark in table.remarks:
        remark.save()
        publish(snapshot.table_group(match.pk), snapshot.chat_message(remark))
    if changed - {"announced"}:
        publish(snapshot.table_group(match.pk), snapshot.update_message(table))
    if changed & {"status", "pause", "outcome", "winner", "seats", "white_score", "black_score", "starts_at"}:
        _tell_others(table, changed)
    if "ended_at" in changed and match.is_finished:
        logger.info("Match %s ended: %s", match.pk, match.outcome)


def _changed_fields(table: Table) -> set[str]:
    return {name for name, value in vars(table.match).items() if table.stored.get(name, value) != value}


def _schedule(table: Table) -> None:
    match = table.match
    wait, computer = next_wait(table), computer_due_at(table)
    if match.is_finished:
        schedule(match, None if match.announced else table.now)
    elif computer and (wait is None or computer <= wait.until):
        schedule(match, computer, queue=Queue.BOTS)
    else:
        schedule(match, wait.until if wait else None)


def _tell_others(table: Table, changed: set[str]) -> None:
    match = table.match
    transaction.on_commit(lambda: seams.match_changed.send(Match, match=match), robust=True)
    was_ready = [seat["ready"] for seat in table.stored["seats"]]
    if changed & {"status", "pause"} or was_ready != [seat.ready for seat in table.seats]:
        for user_id in filter(None, match.user_ids):
            live.changed("calls", user_id)
        if not match.owner:
            live.changed("tables")
