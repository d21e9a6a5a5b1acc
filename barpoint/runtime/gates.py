"""Which requests run when there are too many: plays, then pages, then exports.

Each kind of request has a gate of its own, with a few threads and a line. A request that would wait too long
gets a 503 at once.
"""

import asyncio
import logging
import math
import os
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from datetime import timedelta
from typing import Any

from asgiref.sync import markcoroutinefunction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import Resolver404, resolve
from django.utils.log import log_response

from barpoint.core.admission import Work
from barpoint.core.errors import Busy
from barpoint.core.refusals import try_later
from barpoint.core.timekeeping import now

from .backlog import COMMANDS, ELSEWHERE, PAGES, giving_way, waiting_since

logger = logging.getLogger(__name__)

OVERLOADED = timedelta(seconds=1)
"""While commands wait longer than this, no export is begun."""
SLOW_SECONDS = 0.5
WARNING_SECONDS = 10
READ_THREADS = 4
READS_SHARE = 0.07
"""Of the GIL, while plays alone could fill it."""
ADMIN_PASSWORD_VIEWS = ("admin:login", "admin:password_change")


def work_of(request: HttpRequest) -> Work:
    method = (request.method or "").lower().replace("head", "get")
    ordinary = Work.READ if method in ("get", "options") else Work.WRITE
    try:
        route = resolve(request.path_info)
    except Resolver404:
        return Work.READ
    view: Any = route.func
    view_class = getattr(view, "cls", None) or getattr(view, "view_class", None)
    handler = getattr(view_class, getattr(view, "actions", {}).get(method, method), None)
    marks = [
        mark for part in (handler, view, view_class) if isinstance(mark := getattr(part, "work", None), Work)
    ]
    if route.view_name in ADMIN_PASSWORD_VIEWS:
        marks.append(Work.PASSWORD)
    # Showing a form hashes nothing, and reading a table plays nothing.
    if not marks or (ordinary is Work.READ and marks[0] in (Work.PASSWORD, Work.PLAY)):
        return ordinary
    return marks[0]


class Gate:
    """Lets `at_once` requests run. A slow one lets the next start beside it, up to `threads` in all."""

    def __init__(self, *, at_once: int, threads: int, line: int, patience: float) -> None:
        self.threads, self._longest_line, self._patience = threads, line, patience
        self._turns, self._threads = asyncio.Semaphore(at_once), asyncio.Semaphore(threads)
        self._line: dict[asyncio.Timeout, float] = {}
        """Each waiting request's timeout, and when it arrived."""
        self._pace = 0.0
        """Recent seconds from one request leaving the line to the next."""
        self._moved_at = 0.0

    @asynccontextmanager
    async def passage(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as held:
            turn = await held.enter_async_context(AsyncExitStack())
            await self._queue(turn, held)
            passing_on = asyncio.create_task(self._pass_on(turn))
            held.callback(passing_on.cancel)
            yield

    async def _queue(self, turn: AsyncExitStack, held: AsyncExitStack) -> None:
        arrived = time.monotonic()
        if len(self._line) >= self._longest_line or self._expected_wait > self._patience:
            raise busy(self._expected_wait)
        timeout = asyncio.timeout(self._patience)
        try:
            async with timeout:
                self._line[timeout] = arrived
                await turn.enter_async_context(self._turns)
                await held.enter_async_context(self._threads)
        except TimeoutError:
            raise busy(self._expected_wait) from None
        finally:
            self._line.pop(timeout, None)
        moment = time.monotonic()
        self._pace += (moment - max(arrived, self._moved_at) - self._pace) / 16
        self._moved_at = moment
        self._give_up_on_the_last()

    @property
    def _expected_wait(self) -> float:
        return len(self._line) * self._pace

    def _give_up_on_the_last(self) -> None:
        """A crowd arrives before its cost is known. Whoever will not be reached is told once it is."""
        for timeout, arrived in reversed(list(self._line.items())):
            if time.monotonic() - arrived + self._expected_wait <= self._patience:
                return
            del self._line[timeout]
            if not timeout.expired():
                timeout.reschedule(asyncio.get_running_loop().time())

    async def _pass_on(self, turn: AsyncExitStack) -> None:
        await asyncio.sleep(SLOW_SECONDS)
        await turn.aclose()


def busy(expected_seconds: float) -> Busy:
    """Those turned away together are told different times, so that they do not come back together."""
    return Busy(math.ceil(min(max(expected_seconds, 3), 20) * random.uniform(1, 1.5)))


def gates() -> dict[Work, Gate]:
    # Hashing needs no GIL, but takes a whole core, and one is left for the tables.
    hashing = 2 if (os.cpu_count() or 1) > 2 else 1
    return {
        Work.HEALTH: Gate(at_once=1, threads=1, line=64, patience=10),
        Work.PLAY: Gate(at_once=2, threads=2, line=512, patience=50),
        Work.WRITE: Gate(at_once=1, threads=3, line=256, patience=50),
        Work.READ: Gate(at_once=1, threads=READ_THREADS, line=512, patience=20),
        Work.PASSWORD: Gate(at_once=hashing, threads=hashing, line=256, patience=45),
        Work.EXPORT: Gate(at_once=1, threads=1, line=4, patience=30),
        Work.FORECAST: Gate(at_once=1, threads=1, line=256, patience=50),
    }


class AdmissionMiddleware:
    """Django has read the request by now, and sends the answer later, so a slow network holds no place."""

    async_capable, sync_capable = True, False

    def __init__(self, get_response: Callable[[HttpRequest], Awaitable[HttpResponseBase]]) -> None:
        self.get_response, self.gates = get_response, gates()
        self._quiet_until = 0.0
        markcoroutinefunction(self)

    async def __call__(self, request: HttpRequest) -> HttpResponseBase:
        work = request.META["barpoint.work"] = work_of(request)
        if work is Work.EXPORT and now() - waiting_since() > OVERLOADED:
            return self._turn_away(request, busy(10))
        backlog = {Work.PLAY: COMMANDS, Work.WRITE: PAGES, Work.READ: PAGES}.get(work)
        try:
            with backlog.waiting() if backlog else nullcontext():
                async with self.gates[work].passage():
                    return await self._answer(request)
        except Busy as refusal:
            return self._turn_away(request, refusal)

    def _turn_away(self, request: HttpRequest, refusal: Busy) -> HttpResponse:
        response = try_later(request, refusal)
        # Django would log each as an error, and there may be hundreds a second.
        log_response("Busy: %s", request.path, response=response, request=request, level="debug")
        if time.monotonic() > self._quiet_until:
            self._quiet_until = time.monotonic() + WARNING_SECONDS
            logger.warning("The site is busy, and is turning requests away, such as %r", request.path)
        return response

    async def _answer(self, request: HttpRequest) -> HttpResponseBase:
        answering = asyncio.ensure_future(self.get_response(request))
        try:
            return await asyncio.shield(answering)
        except asyncio.CancelledError:
            # The caller has gone, but a thread cannot be stopped, so it keeps its place until it ends.
            await asyncio.wait([answering])
            raise


class GiveWayMiddleware:
    """Last in the list. It is synchronous, so Django runs all since admission in one visit to a thread."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        self._cpu_a_read = 0.0

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        match request.META["barpoint.work"]:
            case Work.HEALTH | Work.PLAY:
                return self.get_response(request)
            case Work.EXPORT:
                pauses = giving_way(COMMANDS, ELSEWHERE, PAGES, seconds=15)
            case Work.READ:
                return self._read(request)
            case _:
                pauses = giving_way(COMMANDS, seconds=1)
        with pauses:
            return self.get_response(request)

    def _read(self, request: HttpRequest) -> HttpResponseBase:
        """The dearer that pages have been, the longer they pause, so that their share stays the same."""
        started = time.thread_time()
        with giving_way(COMMANDS, ELSEWHERE, seconds=min(self._cpu_a_read * READ_THREADS / READS_SHARE, 8)):
            response = self.get_response(request)
        self._cpu_a_read += (time.thread_time() - started - self._cpu_a_read) / 4
        return response
