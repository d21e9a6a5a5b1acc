"""Database work off the event loop, on threads that keep their connections."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import InterfaceError, OperationalError, connection

from .backlog import COMMANDS, giving_way
from .shared_commits import SharedCommits

P = ParamSpec("P")
T = TypeVar("T")


@contextmanager
def kept_connection() -> Iterator[None]:
    """Leave this thread's connection open for the next job, unless it broke."""
    try:
        yield
    except (OperationalError, InterfaceError):
        connection.close()
        raise


class Lane:
    """Work in one lane never queues behind work in another."""

    def __init__(self, name: str, threads: int) -> None:
        self.threads = threads
        self._executor: Executor = ThreadPoolExecutor(threads, name)

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        job = partial(work, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._executor, self._on_thread, job)

    def _on_thread(self, job: Callable[[], T]) -> T:
        with kept_connection():
            return job()


class CommandLane(Lane):
    """Timers wait for what is in it, and other work gives way to it."""

    def __init__(self, name: str, threads: int) -> None:
        super().__init__(name, threads)
        if connection.vendor == "sqlite":  # It has one writer at a time, so more threads would only wait.
            self._executor = SharedCommits(name)

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        with COMMANDS.waiting():
            return await super().run(work, *args, **kwargs)


class PatientLane(Lane):
    def _on_thread(self, job: Callable[[], T]) -> T:
        with giving_way(COMMANDS, seconds=1):
            return super()._on_thread(job)


SOCKETS = CommandLane("sockets", 4)
"""What a socket's messages ask for."""
CONNECTIONS = CommandLane("connections", 2)
"""Opening, checking and closing sockets. When a room's wifi fails, they all close and open together."""
RENDERING = PatientLane("rendering", 2)
