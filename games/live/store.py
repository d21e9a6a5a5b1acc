"""One transaction locks a match, brings its timers up to now, changes it, and broadcasts on commit."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from barpoint.core.errors import NotFound
from barpoint.core.models import Queue
from barpoint.runtime import live, rows
from barpoint.runtime.deadlines import schedule
from barpoint.runtime.publish import publish
from barpoint.runtime.uptime import credit_any_outage

from .. import codec, signals
from ..models import Action, Match, MissedEnding, Remark
from . import snapshot
from .schedule import catch_up, computer_due_at, next_wait
from .table import Table

logger = logging.getLogger(__name__)

SIGNALLED_FIELDS = {
    "status",
    "pause",
    "pauses",
    "outcome",
    "winner",
    "seats",
    "white_score",
    "black_score",
    "starts_at",
}


def get_match(match_id: int, *, lock: bool = False) -> Match:
    if match := rows.fetch(Match, match_id, lock=lock):
        return match
    raise NotFound(f"There is no match {match_id}.")


@contextmanager
def locked_table(match_id: int) -> Iterator[Table]:
    """An error inside undoes everything; what had fallen due is then left to the sweeper."""
    credit_any_outage()
    with transaction.atomic():
        match = get_match(match_id, lock=True)
        if credit_any_outage():  # The wait for the lock was itself an outage.
            match.refresh_from_db()
        table = Table(match)
        catch_up(table)
        yield table
        catch_up(table)
        save(table)


@contextmanager
def locked_tables(matches: QuerySet[Match]) -> Iterator[list[Table]]:
    """As `locked_table`, for many at once."""
    credit_any_outage()
    with transaction.atomic():
        locked = matches.select_for_update().order_by("pk")
        found = list(locked)
        if credit_any_outage():
            found = list(locked.all())
        tables = [Table(match) for match in found]
        for table in tables:
            catch_up(table)
        yield tables
        for table in tables:
            catch_up(table)
        save(*tables)


def create(tables: Sequence[Table]) -> None:
    """Store new matches and their logs, in a few queries."""
    for table in tables:
        _pack(table)
        _schedule(table)
    Match.objects.bulk_create([table.match for table in tables])
    Action.objects.bulk_create([entry for table in tables for entry in table.logged])
    transaction.on_commit(lambda: _tell_of_new([table.match for table in tables]), robust=True)


def save(*tables: Table) -> None:
    for table in tables:
        _update(table)
    rows.insert([entry for table in tables for entry in table.logged])
    if remarks := [remark for table in tables for remark in table.remarks]:
        Remark.objects.bulk_create(remarks)
    _keep_missed_endings(tables)


def _pack(table: Table) -> None:
    match = table.match
    match.state = codec.state_to_json(table.game)
    match.clock = codec.clock_to_json(table.clock)
    match.seats = [dict(vars(seat)) for seat in table.seats]
    match.white_score, match.black_score = table.game.score


def _update(table: Table) -> None:
    _pack(table)
    changed = _changed_fields(table)
    _schedule(table)
    if to_save := _changed_fields(table):
        rows.update(table.match, to_save)
    if changed or table.remarks:
        transaction.on_commit(lambda: _broadcast(table, changed), robust=True)


def _keep_missed_endings(tables: Sequence[Table]) -> None:
    """A missed ending is forgotten when a ruling replaces it."""
    replaced = [
        table.match.pk
        for table in tables
        if table.stored["stored_ending"] not in (None, table.match.stored_ending)
    ]
    if replaced:
        MissedEnding.objects.filter(match__in=replaced).delete()
    missed = [
        MissedEnding(match=table.match, user_id=user_id)
        for table in tables
        for seat in table.missed_by
        if (user_id := table.match.user_ids[seat]) and _lost_by_absence(table.match)
    ]
    if missed:
        MissedEnding.objects.bulk_create(missed, ignore_conflicts=True)


def _lost_by_absence(match: Match) -> bool:
    return match.outcome in (Match.Outcome.NO_SHOW, Match.Outcome.FORFEIT)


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


def _broadcast(table: Table, changed: set[str]) -> None:
    """After the commit, so that no lock is held while messages are built."""
    match = table.match
    for remark in table.remarks:
        publish(snapshot.table_group(match.pk), snapshot.chat_message(remark))
    if changed - {"announced"}:
        publish(snapshot.table_group(match.pk), snapshot.update_message(table))
    if changed & {"status", "pause", "outcome"} or _seats_differ(table, "ready"):
        _refresh_lists(match)
    elif "ready_by" in changed or _seats_differ(table, "gone_since"):
        _refresh_banners(match)
    if "ended_at" in changed and match.is_finished:
        logger.info("Match %s ended: %s", match.pk, match.outcome)
    if changed & SIGNALLED_FIELDS:
        signals.match_changed.send(Match, match=match)


def _seats_differ(table: Table, field: str) -> bool:
    return [seat[field] for seat in table.stored["seats"]] != [getattr(seat, field) for seat in table.seats]


def _tell_of_new(matches: list[Match]) -> None:
    for match in matches:
        _refresh_lists(match)
        signals.match_changed.send(Match, match=match)


def _refresh_banners(match: Match) -> None:
    for user_id in filter(None, match.user_ids):
        live.changed("calls", user_id)


def _refresh_lists(match: Match) -> None:
    _refresh_banners(match)
    if match.policy.listed:
        live.changed("tables")
