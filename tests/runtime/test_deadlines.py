import threading

import pytest

from barpoint.core.models import Queue
from barpoint.runtime import deadlines
from barpoint.runtime.deadlines import LEASE, Job, Threads
from games.services import tables


@pytest.fixture
def due_table(make_user, clock):
    """An open seat whose time is up."""
    match = tables.open_table(host=make_user("host"))
    clock.now = match.due_at
    return match


def handle_with(monkeypatch, handler):
    entry = deadlines._registry["games.match"]
    monkeypatch.setitem(deadlines._registry, "games.match", entry._replace(handler=handler))


def test_a_lost_task_is_sent_again_when_its_lease_is_up(due_table, clock, monkeypatch, client):
    sent = []
    monkeypatch.setattr(deadlines, "_dispatcher", lambda job, queue: sent.append(job))
    deadlines.sweep()
    deadlines.sweep()
    assert sent == [Job("games.match", due_table.pk, due_table.version)]
    clock.now += 2 * LEASE
    deadlines.sweep()
    assert len(sent) == 2
    health = client.get("/healthz").json()
    assert (health["overdue_deadlines"], health["oldest_overdue_seconds"]) == (1, 10)


def test_a_task_that_raises_is_logged_and_run_again(due_table, clock, monkeypatch, caplog):
    monkeypatch.setattr(deadlines, "_dispatcher", lambda job, queue: deadlines.run_deadline(*job[:3]))
    with monkeypatch.context() as broken:
        handle_with(broken, lambda pk, version: 1 / 0)
        deadlines.sweep()
    assert "will be tried again" in caplog.text
    clock.now += LEASE
    deadlines.sweep()
    due_table.refresh_from_db()
    assert due_table.is_finished


def test_computers_that_think_long_hold_up_no_timer(monkeypatch):
    timer_ran = threading.Event()
    monkeypatch.setattr(deadlines, "credit_any_outage", lambda: False)
    handle_with(monkeypatch, lambda pk, version: timer_ran.wait(60) if pk else timer_ran.set())
    threads = Threads()
    for pk in range(1, 9):
        threads(Job("games.match", pk, 0), Queue.BOTS)
    threads(Job("games.match", 0, 0), Queue.TIMERS)
    assert timer_ran.wait(30)
    threads.stop()
