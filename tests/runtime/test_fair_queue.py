from datetime import timedelta

import pytest

from barpoint.runtime import backlog
from barpoint.runtime.fair_queue import Job, MemoryQueue, RedisQueue


@pytest.fixture(params=["embedded", "cluster"])
def queue(request):
    if request.param == "embedded":
        return MemoryQueue()
    request.getfixturevalue("redis")
    return RedisQueue()


def put(queue, share, pks):
    return [queue.put(Job("games.match", pk, 0, share)) for pk in pks]


def take(queue, count):
    return [queue.take() for _ in range(count)]


def test_people_go_first_in_their_order_and_events_take_turns(queue):
    put(queue, "big", range(100, 228))
    assert [job.pk for job in take(queue, 50)] == list(range(100, 150))
    put(queue, "small", range(10, 13))
    put(queue, "", [9, 1])
    assert [job.pk for job in take(queue, 2)] == [9, 1]
    assert [{job.share for job in take(queue, 2)} for _ in range(4)] == [{"big", "small"}] * 3 + [{"big"}]


def test_a_job_waits_only_once(queue):
    assert put(queue, "event", [1, 1]) == [True, False]
    assert take(queue, 2) == [Job("games.match", 1, 0, "event"), None]
    assert put(queue, "event", [1]) == [True]


def test_a_worker_hears_of_commands_that_wait_in_a_web_process_until_that_is_dead(redis, clock):
    arrived = clock.now
    with backlog.COMMANDS.waiting():
        clock.now += timedelta(seconds=30)
        backlog.report("web-1")
    backlog.report("web-2")
    assert backlog.heard_until() == arrived
    clock.now += timedelta(seconds=backlog.REPORT_LIFE_SECONDS)
    backlog.report("web-2")
    assert backlog.heard_until() == clock.now
