"""What runs first, and what is turned away, when there is too much to do."""

import asyncio
import gzip
import threading
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.http import HttpResponse
from django.test import AsyncRequestFactory

from barpoint.core.admission import Work
from barpoint.core.models import User
from barpoint.runtime import backlog, gates
from barpoint.runtime.backlog import COMMANDS, Backlog, giving_way
from barpoint.runtime.gates import AdmissionMiddleware, Gate, work_of
from barpoint.runtime.threads import SOCKETS

requests = AsyncRequestFactory()


class Site:
    """The middleware, in front of views that answer only when they are let go."""

    def __init__(self, **reads):
        self.running, self.go = [], asyncio.Event()
        self.middleware = AdmissionMiddleware(self.view)
        self.middleware.gates[Work.READ] = Gate(
            **{"at_once": 1, "threads": 1, "line": 2, "patience": 60} | reads
        )

    async def view(self, request):
        self.running.append(request.path)
        await self.go.wait()
        return HttpResponse()

    async def ask(self, path, method="GET"):
        asking = asyncio.create_task(self.middleware(requests.generic(method, path)))
        for _ in range(10):
            await asyncio.sleep(0)
        return asking


def test_past_a_full_line_pages_are_turned_away_at_once_and_other_work_is_not():
    async def story():
        site = Site()
        admitted = [await site.ask("/") for _ in range(3)]
        page, call = [(await site.ask(path)).result() for path in ("/", "/api/v1/variants/")]
        assert (page.status_code, call.status_code) == (503, 503)
        assert page["Refresh"] == page["Retry-After"] and 3 <= int(call["Retry-After"]) <= 30
        assert b"very busy" in page.content and b'"code": "busy"' in call.content
        admitted += [await site.ask("/healthz"), await site.ask("/logout/", "POST")]
        assert site.running == ["/", "/healthz", "/logout/"]
        site.go.set()
        assert [answer.status_code for answer in await asyncio.gather(*admitted)] == [200] * 5

    asyncio.run(story())


def test_a_request_that_has_waited_too_long_is_turned_away():
    async def story():
        site = Site(patience=0.01)
        first, second = await site.ask("/"), await site.ask("/")
        assert (await second).status_code == 503
        site.go.set()
        assert (await first).status_code == (await (await site.ask("/"))).status_code == 200

    asyncio.run(story())


def test_a_crowd_that_proves_too_slow_is_told_long_before_its_patience_is_up(monkeypatch):
    seconds = [0]
    monkeypatch.setattr(gates, "time", SimpleNamespace(monotonic=lambda: seconds[0]))

    async def story():
        site = Site(line=200, patience=600)
        crowd = [await site.ask("/") for _ in range(200)]
        seconds[0] = 80  # The first took this long, and the gate's estimate moves a part of the way there.
        site.go.set()
        statuses = [answer.status_code for answer in await asyncio.gather(*crowd)]
        assert statuses == sorted(statuses) and (statuses[50], statuses[150]) == (200, 503)

    asyncio.run(story())


def test_slow_pages_let_others_start_but_only_so_many(monkeypatch):
    monkeypatch.setattr(gates, "SLOW_SECONDS", 0)

    async def story():
        site = Site(threads=3, line=9)
        asking = [await site.ask("/") for _ in range(6)]
        assert len(site.running) == 3
        site.go.set()
        await asyncio.gather(*asking)

    asyncio.run(story())


def test_a_caller_who_hangs_up_frees_no_thread_until_it_has_ended():
    async def story():
        site = Site()
        (await site.ask("/rules/")).cancel()
        second = await site.ask("/")
        assert site.running == ["/rules/"]
        site.go.set()
        assert (await second).status_code == 200

    asyncio.run(story())


@pytest.mark.parametrize(
    ("method", "path", "work"),
    [
        ("GET", "/", Work.READ),
        ("GET", "/nowhere/", Work.READ),
        ("GET", "/admin/login/", Work.READ),
        ("POST", "/logout/", Work.WRITE),
        ("POST", "/admin/login/", Work.PASSWORD),
        ("HEAD", "/healthz", Work.HEALTH),
        ("POST", "/login/", Work.PASSWORD),
        ("POST", "/api/v1/tokens/", Work.PASSWORD),
        ("POST", "/api/v1/matches/1/actions/", Work.PLAY),
        ("GET", "/events/1/records.zip", Work.EXPORT),
    ],
)
def test_each_request_waits_with_its_own_kind(method, path, work):
    assert work_of(requests.generic(method, path)) is work


def test_no_export_is_begun_while_plays_are_late(client, db, clock, monkeypatch):
    monkeypatch.setattr(gates, "work_of", lambda request: Work.EXPORT)
    with COMMANDS.waiting():
        clock.now += timedelta(seconds=2)
        assert client.get("/").status_code == 503
    assert client.get("/").status_code == 200


def test_reads_give_way_to_a_backlog_but_never_in_a_transaction(transactional_db):
    pauses = []

    class Watched(Backlog):
        def wait_until_empty(self, seconds):
            pauses.append(seconds)
            super().wait_until_empty(seconds)

    commands = Watched()
    with commands.waiting(), giving_way(commands, seconds=0.01):
        with transaction.atomic():
            User.objects.count()
        assert pauses == []
        User.objects.count(), User.objects.count()
    assert pauses[0] == 0.01 and pauses[1] <= 0


def test_time_is_heard_only_up_to_the_oldest_command_that_waits(clock):
    async def story():
        go, arrived = threading.Event(), clock.now
        first = asyncio.create_task(SOCKETS.run(go.wait, 60))
        await asyncio.sleep(0)
        clock.now += timedelta(seconds=30)
        assert backlog.heard_until() == arrived
        go.set()
        await first
        assert backlog.heard_until() == clock.now

    asyncio.run(story())


def test_pages_give_way_while_commands_queue_in_another_process(redis, clock):
    with COMMANDS.waiting():
        backlog.report("busy")
        assert backlog.ELSEWHERE.oldest is None
        clock.now += timedelta(seconds=1)
        backlog.report("busy")
    backlog.report("idle")
    assert backlog.ELSEWHERE.oldest is not None
    clock.now += timedelta(seconds=backlog.REPORT_LIFE_SECONDS)  # It has died.
    backlog.report("idle")
    assert backlog.ELSEWHERE.oldest is None


def test_pages_are_compressed_for_whoever_can_read_that(client, db):
    plain, packed = client.get("/rules/"), client.get("/rules/", headers={"Accept-Encoding": "gzip, br"})
    assert packed["Content-Encoding"] == "gzip" and len(packed.content) < len(plain.content) / 2
    assert gzip.decompress(packed.content).endswith(plain.content[-1000:])  # The CSRF token above differs.
