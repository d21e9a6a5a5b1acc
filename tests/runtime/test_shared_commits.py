import threading
from concurrent.futures import wait
from functools import partial

import pytest
from django.db import IntegrityError, OperationalError, connection, transaction

from barpoint.core.errors import Refusal
from barpoint.core.models import ApiToken, User
from barpoint.runtime.shared_commits import LEAST_GATHERING, MOST_GATHERING, SharedCommits

pytestmark = pytest.mark.django_db(transaction=True)


class Writer:
    """A real executor on a stopped clock, and the order in which things happen on it."""

    def __init__(self):
        self.seconds, self.events = 0.0, []
        self.executor = SharedCommits("test", clock=lambda: self.seconds)

    def add(self, name, taking=0.0):
        with transaction.atomic():
            User.objects.create(username=name)
            transaction.on_commit(lambda: self.events.append(f"stored {name}"))
        self.seconds += taking
        self.events.append(f"did {name}")
        return name

    def queue(self, *jobs):
        """They all wait behind one that is running."""
        running, go = threading.Event(), threading.Event()
        self.executor.submit(lambda: (running.set(), go.wait(60)))
        running.wait(60)
        return [self.executor.submit(job) for job in jobs], go.set

    def run(self, *jobs):
        futures, start = self.queue(*jobs)
        start()
        wait(futures, 60)
        return futures


@pytest.fixture
def writer():
    writer = Writer()
    yield writer
    writer.executor.submit(lambda: connection.close()).result(60)


def names():
    return sorted(User.objects.values_list("username", flat=True))


def test_waiting_jobs_share_a_commit_and_none_is_answered_before_it(writer):
    futures, start = writer.queue(partial(writer.add, "a"), partial(writer.add, "b"))
    futures[0].add_done_callback(lambda _: writer.events.append("answered a"))
    start()
    assert [future.result(60) for future in futures] == ["a", "b"]
    assert writer.events == ["did a", "did b", "stored a", "stored b", "answered a"]


def test_a_lone_job_runs_in_no_transaction_of_ours(writer):
    assert writer.executor.submit(lambda: connection.in_atomic_block).result(60) is False


def test_a_refused_job_is_undone_alone(writer):
    @transaction.atomic
    def refused():
        writer.add("b")
        raise Refusal("No.")

    first, second, third = writer.run(partial(writer.add, "a"), refused, partial(writer.add, "c"))
    assert (first.result(), type(second.exception()), third.result()) == ("a", Refusal, "c")
    assert names() == ["a", "c"]
    assert writer.events == ["did a", "did b", "did c", "stored a", "stored c"]


def fails_at_the_commit():
    with transaction.atomic():
        ApiToken.objects.create(user_id=10**9, name="nobody's", digest="x")


def breaks_the_transaction():
    User.objects.create(username="a")


def loses_the_database():
    raise OperationalError("disk I/O error")


@pytest.mark.parametrize(
    ("job", "error"),
    [
        (fails_at_the_commit, IntegrityError),
        (breaks_the_transaction, IntegrityError),
        (loses_the_database, OperationalError),
    ],
)
def test_a_job_that_spoils_the_transaction_costs_no_other_its_work(writer, job, error):
    first, spoiler, last = writer.run(partial(writer.add, "a"), job, partial(writer.add, "c"))
    assert (first.result(), type(spoiler.exception()), last.result()) == ("a", error, "c")
    assert names() == ["a", "c"]
    assert [event for event in writer.events if "stored" in event] == ["stored a", "stored c"]


def test_a_fault_after_the_commit_runs_nothing_twice(writer):
    futures = writer.run(partial(writer.add, "a"), lambda: transaction.on_commit(lambda: 1 / 0))
    assert futures[0].result() == "a" and writer.events == ["did a", "stored a"]


def test_a_job_whose_caller_has_gone_is_not_run(writer):
    futures, start = writer.queue(*(partial(writer.add, name) for name in "abc"))
    futures[1].cancel()
    start()
    futures[2].result(60)
    assert names() == ["a", "c"]


def test_a_transaction_stops_gathering_so_that_other_writers_get_a_turn(writer):
    writer.run(*(partial(writer.add, name, 0.6 * LEAST_GATHERING) for name in "abc"))
    assert writer.events == ["did a", "did b", "stored a", "stored b", "stored c", "did c"]


def test_it_gathers_for_longer_on_a_slow_disk_but_not_without_end(writer, monkeypatch):
    wrapper = type(transaction.get_connection())

    def slow_commit(self, commit=wrapper.commit):
        commit(self)
        writer.seconds += 60

    monkeypatch.setattr(wrapper, "commit", slow_commit)
    writer.run(partial(writer.add, "x"), partial(writer.add, "y"))
    writer.events.clear()
    writer.run(*(partial(writer.add, name, 0.4 * MOST_GATHERING) for name in "abcd"))
    assert writer.events[:4] == ["did a", "did b", "did c", "stored a"]
