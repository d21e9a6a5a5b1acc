"""Work that has reached the server and is not yet done.

Timers ask how far the commands have been heard, so that nobody pays for the server's own delay. Less urgent
work gives way to them, because all threads share one GIL and the system's priorities cannot reach it.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any, cast

from django.conf import settings
from django.db import connection
from redis import RedisError

from barpoint.core.timekeeping import from_seconds, now

from .redis_client import redis_client

REPORTS = "barpoint:heard-until"
REPORT_SECONDS = 0.2
REPORT_LIFE_SECONDS = 10
"""As long as a silent web process is taken to be alive."""
QUEUEING = timedelta(seconds=0.1)
TICK = timedelta(seconds=0.1)
LAG_LIFE_SECONDS = 1


class Lag:
    """How long broadcasts have lately taken to reach this process's sockets, if they are queueing."""

    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._clock, self._seconds, self._until = clock, 0.0, 0.0

    def note(self, published_at: float) -> None:
        seconds = self._clock() - published_at
        if seconds > max(QUEUEING, self.longest).total_seconds():
            self._seconds, self._until = seconds, self._clock() + LAG_LIFE_SECONDS

    @property
    def longest(self) -> timedelta:
        return timedelta(seconds=self._seconds if self._clock() < self._until else 0)


BROADCASTS = Lag()
_ticks: deque[datetime] = deque(maxlen=2)


async def tick() -> None:
    """A web process's event loop calls this every `TICK`."""
    _ticks.append(now())


def unread_since() -> datetime:
    """Now, unless the event loop is held up: what reaches a socket then has arrived, though unseen.

    It goes by the tick before last, since a loop that has just woken has not yet read its sockets. A player
    who hears of their turn late answers late, so the broadcasts' lag is taken off too.
    """
    return (min(now(), _ticks[0] + 2 * TICK) if _ticks else now()) - BROADCASTS.longest


class Backlog:
    def __init__(self) -> None:
        self._arrivals: dict[object, datetime] = {}
        self._changed = threading.Condition()

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Wraps one piece of work, from its arrival until it is done."""
        ticket = object()
        with self._changed:
            self._arrivals[ticket] = unread_since()
        try:
            yield
        finally:
            with self._changed:
                del self._arrivals[ticket]
                if not self._arrivals:
                    self._changed.notify_all()

    @property
    def oldest(self) -> datetime | None:
        with self._changed:
            return min(self._arrivals.values(), default=None)

    def wait_until_empty(self, seconds: float) -> None:
        with self._changed:
            if self._arrivals and seconds > 0:
                self._changed.wait(seconds)


COMMANDS = Backlog()
"""Whatever a socket asks for, and plays that come over REST."""
ELSEWHERE = Backlog()
"""Holds work while commands queue in any process of a cluster: they share a database, and often cores."""
PAGES = Backlog()

_queue_elsewhere = ExitStack()


def waiting_since() -> datetime:
    """When the oldest command in this process arrived, even if it is running; now, if there is none."""
    return min(filter(None, (COMMANDS.oldest, unread_since())))


def heard_until() -> datetime:
    """Every command that reached any web process before this moment has been carried out."""
    moments = [waiting_since()]
    if settings.REDIS_URL:
        with suppress(RedisError):  # That is an outage, and is credited as one.
            moments += (heard for heard, _ in _reports())
    return min(moments)


def report(process: str) -> None:
    """A cluster's web processes call this every `REPORT_SECONDS`."""
    queueing = False
    try:
        redis_client().hset(REPORTS, process, f"{waiting_since().timestamp()} {now().timestamp()}")
        queueing = any(reported - heard > QUEUEING for heard, reported in _reports())
    finally:
        if not queueing:
            _queue_elsewhere.close()
        elif not ELSEWHERE.oldest:
            _queue_elsewhere.enter_context(ELSEWHERE.waiting())


def _reports() -> Iterator[tuple[datetime, datetime]]:
    """How far each living process has heard, and when it said so."""
    for process, text in cast(dict[str, str], redis_client().hgetall(REPORTS)).items():
        heard, reported = map(float, text.split())
        if now().timestamp() - reported < REPORT_LIFE_SECONDS:
            yield from_seconds(heard), from_seconds(reported)
        else:
            redis_client().hdel(REPORTS, process)


def giving_way(*backlogs: Backlog, seconds: float) -> AbstractContextManager[None]:
    """Inside, this thread pauses before each read while the backlogs hold work, for `seconds` in all."""

    def pause(execute: Callable[..., Any], sql: str, *details: Any) -> Any:
        nonlocal seconds
        # Never in a transaction: the work that it waited for might need its locks.
        if sql.startswith("SELECT") and not connection.in_atomic_block:
            for backlog in backlogs:
                started = time.monotonic()
                backlog.wait_until_empty(seconds)
                seconds -= time.monotonic() - started
        return execute(sql, *details)

    return connection.execute_wrapper(pause)
