"""When the sweeper looks, and how an outage is credited."""

from datetime import timedelta
from unittest.mock import Mock

import psycopg
import pytest
from django.db import OperationalError, connection

from barpoint.core.models import Queue
from barpoint.runtime import deadlines, uptime
from barpoint.runtime.deadlines import LONGEST_REST, Sweeper, schedule
from games.services import tables

TICK = timedelta(seconds=0.1)


@pytest.fixture
def table(make_user, clock):
    return tables.open_table(host=make_user("host"))


@pytest.fixture
def sent(monkeypatch):
    sent = []
    monkeypatch.setattr(deadlines, "_dispatcher", lambda job, queue: sent.append(job))
    return sent


@pytest.fixture
def reschedule(table, django_capture_on_commit_callbacks):
    def reschedule(due_at, **options):
        with django_capture_on_commit_callbacks(execute=True):
            schedule(table, due_at, **options)
            table.save()

    return reschedule


def register_with(monkeypatch, **changes):
    monkeypatch.setitem(
        deadlines._registry, "games.match", deadlines._registry["games.match"]._replace(**changes)
    )


def ticks_with_work(sweeper, clock, count):
    found = []
    for tick in range(count):
        if sweeper.has_work():
            sweeper.work()
            found.append(tick)
        clock.now += TICK
    return found


def test_an_idle_sweeper_looks_once_a_second_and_is_still_on_time(table, clock, sent):
    clock.now = table.due_at - 25 * TICK
    assert ticks_with_work(Sweeper(), clock, 26) == [0, 10, 20, 25]
    assert [job.pk for job in sent] == [table.pk]


def test_a_near_deadline_wakes_it_and_a_far_one_need_not(reschedule, clock, sent):
    sweeper = Sweeper()
    assert ticks_with_work(sweeper, clock, 1) == [0]
    reschedule(clock.now + 2 * LONGEST_REST)
    assert not sweeper.has_work()
    reschedule(clock.now + 3 * TICK)
    assert ticks_with_work(sweeper, clock, 4) == [0, 3] and len(sent) == 1


def test_a_deadline_that_is_put_off_is_not_sent_again_at_once(reschedule, clock, sent):
    due_at = clock.now
    reschedule(due_at)
    clock.now += 10 * TICK
    reschedule(due_at)
    deadlines.sweep()
    assert len(sent) == 1
    clock.now += 5 * TICK
    deadlines.sweep()
    assert len(sent) == 2


def test_a_computers_turn_carries_its_share_however_it_is_sent(reschedule, clock, sent, monkeypatch):
    register_with(monkeypatch, share_of=lambda row: "an event")
    reschedule(clock.now, queue=Queue.BOTS)
    clock.now += deadlines.LEASE
    deadlines.sweep()
    assert [job.share for job in sent] == ["an event"] * 2


def test_a_stall_while_a_heartbeat_waits_for_the_lock_is_credited_once(table, clock, monkeypatch):
    credits, stall = [], timedelta(seconds=15)
    register_with(monkeypatch, credit_outage=lambda row, lost: credits.append(lost))
    uptime.beat()

    def stall_at_the_lock(execute, sql, *details):
        if sql.startswith("SAVEPOINT") and not credits:
            clock.now += stall
            credits.append("stalling")
            uptime.credit_any_outage()  # A play got the lock first.
        return execute(sql, *details)

    with connection.execute_wrapper(stall_at_the_lock):
        uptime.beat()
    uptime.beat()
    assert credits == ["stalling", stall]


def test_a_row_that_cannot_be_credited_does_not_prolong_the_outage(table, clock, monkeypatch, caplog):
    register_with(monkeypatch, credit_outage=lambda row, lost: 1 / 0)
    uptime.beat()
    clock.now += timedelta(seconds=15)
    assert [uptime.credit_any_outage(), uptime.credit_any_outage()] == [True, False]
    assert "could not be credited" in caplog.text


def test_any_deadline_has_a_leap_of_the_clock_credited_before_it_is_run(table, clock, monkeypatch):
    order = []
    register_with(
        monkeypatch,
        handler=lambda pk, version: order.append("run"),
        credit_outage=lambda row, lost: order.append(lost),
    )
    uptime.beat()
    clock.now += timedelta(hours=1)
    deadlines.run_deadline("games.match", table.pk, table.version)
    assert order == [timedelta(hours=1), "run"]


def test_a_deadlock_while_crediting_loses_nobody_their_time(table, clock, monkeypatch):
    deadlock = OperationalError()
    deadlock.__cause__ = psycopg.errors.DeadlockDetected()
    credit = Mock(side_effect=[deadlock, None])
    register_with(monkeypatch, credit_outage=credit)
    uptime.beat()
    clock.now += timedelta(seconds=15)
    with pytest.raises(OperationalError):
        uptime.credit_any_outage()
    assert uptime.credit_any_outage() and credit.call_count == 2
