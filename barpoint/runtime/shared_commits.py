"""One commit for the jobs that are waiting, since SQLite's one writer waits for the disk at each."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from django.db import InterfaceError, OperationalError, transaction

logger = logging.getLogger(__name__)

LEAST_GATHERING, MOST_GATHERING = 0.008, 0.1
"""Jobs join a transaction for as long as the last commit took, within these seconds: other writers wait."""

Answer = Callable[[], None]


class Job(NamedTuple):
    work: Callable[[], Any]
    future: Future[Any]

    def attempt(self, *, raising: tuple[type[Exception], ...] = ()) -> Answer:
        try:
            return partial(self.future.set_result, self.work())
        except raising:
            raise
        except Exception as error:
            return partial(self.future.set_exception, error)


class SharedCommits(Executor):
    """A job's own transactions become savepoints, and it is answered only after the commit.

    If the shared transaction fails, each of its jobs runs again alone, so one job's fault costs no other.
    """

    def __init__(self, name: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._thread, self._clock = ThreadPoolExecutor(1, name), clock
        self._waiting: deque[Job] = deque()
        self._gathering = LEAST_GATHERING

    def submit(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        job = Job(partial(work, *args, **kwargs), Future())
        self._waiting.append(job)
        self._thread.submit(self._run_next)
        return job.future

    def _take(self) -> Iterator[Job]:
        while self._waiting:
            if (job := self._waiting.popleft()).future.set_running_or_notify_cancel():
                yield job

    def _run_next(self) -> None:
        jobs = list(islice(self._take(), 1))
        stored = self._run_together(jobs) if self._waiting else []
        for answer in stored or map(Job.attempt, jobs):
            answer()

    def _run_together(self, jobs: list[Job]) -> list[Answer]:
        """Adds to `jobs`. No answers unless all was stored: Django can roll back without raising."""
        answers: list[Answer] = []
        stored: list[Answer] = []
        worked_until = 0.0

        def committed() -> None:
            stored.extend(answers)
            self._gathering = min(max(self._clock() - worked_until, LEAST_GATHERING), MOST_GATHERING)

        try:
            with transaction.atomic():
                transaction.on_commit(committed)
                closes_at = self._clock() + self._gathering
                while len(answers) < len(jobs):
                    # After these errors SQLite may have ended the transaction, so nothing more runs in it.
                    answers.append(jobs[-1].attempt(raising=(OperationalError, InterfaceError)))
                    if (worked_until := self._clock()) < closes_at:
                        jobs += islice(self._take(), 1)
        except Exception as error:
            logger.warning("A commit shared by %d jobs met an error: %r", len(jobs), error)
        return stored
