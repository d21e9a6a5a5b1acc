"""Every timer is a `due_at` on a row, and one idempotent task serves them all.

A writer calls `schedule` on a locked row and saves it. The sweeper leases rows that are due and hands
`(id, version)` to `run_deadline`. A task that is lost, or raises, runs again when its lease is up.
"""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from celery import shared_task
from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet

from .models import Queue, Scheduled
from .threads import kept_connection
from .timekeeping import now

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=5)

Handler = Callable[[int, int], None]
"""Takes id and version. It locks the row, does what is due, and calls `schedule`. It may run twice."""


class Job(NamedTuple):
    kind: str
    pk: int
    version: int


class Registration(NamedTuple):
    model: type[Scheduled]
    handler: Handler
    lock_order: int


_registry: dict[str, Registration] = {}


def register(model: type[Scheduled], handler: Handler, *, lock_order: int) -> None:
    """Tables are locked in rising `lock_order`; matches are 20."""
    _registry[model._meta.label_lower] = Registration(model, handler, lock_order)


def scheduled_rows() -> list[QuerySet[Scheduled]]:
    """The rows that have a deadline, by model, in lock order."""
    ordered = sorted(_registry.values(), key=lambda registration: registration.lock_order)
    return [entry.model._default_manager.filter(due_at__isnull=False) for entry in ordered]


def schedule(row: Scheduled, due_at: datetime | None, *, queue: Queue = Queue.TIMERS) -> None:
    """Set the deadline of a row that the caller then saves, in the same transaction."""
    row.due_at, row.due_queue, row.leased_until = due_at, queue, None
    if due_at is not None and due_at <= now() and _dispatcher:
        row.leased_until = now() + LEASE
        transaction.on_commit(lambda: _dispatch(Job(row._meta.label_lower, row.pk, row.version), queue))


@shared_task(name="barpoint.run_deadline")
def run_deadline(kind: str, pk: int, version: int) -> None:
    try:
        with kept_connection():
            _registry[kind].handler(pk, version)
    except Exception:
        logger.exception("The deadline of %s %s failed and will be tried again", kind, pk)


def _claim_due() -> list[tuple[Job, str]]:
    moment = now()
    claimed = []
    for rows in scheduled_rows():
        due = rows.filter(Q(leased_until=None) | Q(leased_until__lte=moment), due_at__lte=moment)
        if not due.exists():
            continue
        with transaction.atomic():
            locked = due.select_for_update(skip_locked=True).order_by("due_at")
            found = list(locked.values_list("pk", "version", "due_queue")[:500])
            rows.filter(pk__in=[pk for pk, _, _ in found]).update(leased_until=moment + LEASE)
        claimed += [(Job(rows.model._meta.label_lower, pk, version), queue) for pk, version, queue in found]
    return claimed


def sweep() -> None:
    for job, queue in _claim_due():
        _dispatch(job, queue)


def run_due() -> int:
    """Run what is due here and now, until nothing is, and return how many tasks ran. Errors are raised."""
    ran = 0
    while claimed := _claim_due():
        for job, _ in claimed:
            _registry[job.kind].handler(job.pk, job.version)
        ran += len(claimed)
    return ran


Dispatcher = Callable[[Job, str], None]


def _to_celery(job: Job, queue: str) -> None:
    run_deadline.apply_async(job, queue=queue)


class Threads:
    """Embedded mode's stand-in for Celery: a pool per queue, so that a bot never holds up a timer."""

    def __init__(self) -> None:
        sizes = {Queue.TIMERS: 2, Queue.BOTS: 2, Queue.REVIEWS: 1}
        self._pools = {str(queue): ThreadPoolExecutor(size, queue) for queue, size in sizes.items()}
        self._waiting: set[Job] = set()
        self._lock = threading.Lock()

    def __call__(self, job: Job, queue: str) -> None:
        with self._lock:
            if job not in self._waiting:
                self._waiting.add(job)
                self._pools[queue].submit(partial(self._run, job))

    def _run(self, job: Job) -> None:
        with self._lock:
            self._waiting.discard(job)
        run_deadline.run(*job)

    def stop(self) -> None:
        for pool in self._pools.values():
            pool.shutdown(wait=False, cancel_futures=True)


_dispatcher: Dispatcher | None = _to_celery if settings.REDIS_URL else None
"""None in a command that runs beside an embedded server, whose sweeper finds the work."""


def dispatch_with(dispatcher: Dispatcher | None) -> None:
    global _dispatcher
    _dispatcher = dispatcher


def _dispatch(job: Job, queue: str) -> None:
    try:
        if _dispatcher:
            _dispatcher(job, queue)
    except Exception as error:
        logger.warning("%s %s waits for the sweeper: %s", job.kind, job.pk, error)
