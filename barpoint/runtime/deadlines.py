"""Every timer is a `due_at` on a row, and one idempotent task serves them all.

A writer calls `schedule` on a locked row and saves it. The sweeper leases rows that are due and hands
`(id, version)` to `run_deadline`. A task that is lost, or raises, runs again when its lease is up.
"""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from celery import shared_task
from django.conf import settings
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.dispatch import Signal, receiver
from redis import RedisError

from barpoint.core.models import Queue, Scheduled
from barpoint.core.outages import is_deadlock, is_outage
from barpoint.core.timekeeping import now

from .backlog import COMMANDS
from .fair_queue import Job, MemoryQueue, RedisQueue
from .redis_client import redis_client
from .threads import kept_connection
from .uptime import credit_any_outage, outage_ended

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=5)
LONGEST_REST = timedelta(seconds=1)
"""The sweeper looks at least this often, so it needs telling only of a deadline that is nearer."""
BATCH = 500
WAKE_KEY = "barpoint:wake-sweeper"

Handler = Callable[[int, int], None]
"""Takes id and version. It locks the row, does what is due, and calls `schedule`. It may run twice."""

deadline_failed = Signal()
"""Sent by a model, with `pk` and `error`, when its handler has raised for a reason other than an outage."""


class Registration(NamedTuple):
    model: type[Scheduled]
    handler: Handler
    lock_order: int
    share_of: Callable[[Any], str]
    credit_outage: Callable[[Any, timedelta], None]


_registry: dict[str, Registration] = {}


def register(
    model: type[Scheduled],
    handler: Handler,
    *,
    lock_order: int,
    share_of: Callable[[Any], str] = lambda row: "",
    credit_outage: Callable[[Any, timedelta], None] = lambda row, lost: row.credit_outage(lost),
) -> None:
    """Tables are locked in rising `lock_order`; matches are 20.

    `share_of` orders a row's jobs on the bots' queue: see `fair_queue`. `credit_outage` gives a locked row
    back the time during which the site was down, and saves it.
    """
    _registry[model._meta.label_lower] = Registration(model, handler, lock_order, share_of, credit_outage)


def scheduled_rows() -> list[QuerySet[Scheduled]]:
    """The rows that have a deadline, by model, in lock order."""
    return [model._default_manager.filter(due_at__isnull=False) for model in _models()]


def _models() -> list[type[Scheduled]]:
    return [entry.model for entry in sorted(_registry.values(), key=lambda entry: entry.lock_order)]


@receiver(outage_ended)
def credit_outage(lost: timedelta, **signal: object) -> None:
    """One row that cannot be credited must not keep the whole site in its outage."""
    for rows in scheduled_rows():
        for row in rows.select_for_update().order_by("pk"):
            try:
                with transaction.atomic():
                    _registry[row._meta.label_lower].credit_outage(row, lost)
            except Exception as error:
                if is_outage(error) or is_deadlock(error):
                    raise  # Nothing is credited, so the next attempt credits it all.
                logger.exception("%s %s could not be credited", row._meta.label_lower, row.pk)


def schedule(row: Scheduled, due_at: datetime | None, *, queue: Queue = Queue.TIMERS) -> None:
    """Set the deadline of a row that the caller then saves, in the same transaction."""
    unchanged = (row.due_at, row.due_queue) == (due_at, queue)
    row.due_at, row.due_queue, row.leased_until = due_at, queue, None
    moment = now()
    if due_at is None or _dispatcher is None or due_at > moment + LONGEST_REST:
        return
    if due_at <= moment and not unchanged:
        row.leased_until = moment + LEASE
        transaction.on_commit(lambda: _dispatch(_job_of(row), queue))
        return
    if due_at < moment:
        # It was due and has been put off, as a timer is while commands wait. Asking at once would spin.
        row.leased_until = moment + min((moment - due_at) / 2, LEASE)
    transaction.on_commit(wake_sweeper)


def _job_of(row: Scheduled) -> Job:
    kind = row._meta.label_lower
    return Job(
        kind, row.pk, row.version, _registry[kind].share_of(row) if row.due_queue == Queue.BOTS else ""
    )


def _handle(job: Job) -> None:
    """It may seem due only because of an outage, as when a laptop wakes, so that is credited first."""
    credit_any_outage()
    _registry[job.kind].handler(job.pk, job.version)


def _run(job: Job, *, abandoned: Callable[[], bool] = lambda: False) -> None:
    try:
        with kept_connection():
            _handle(job)
    except Exception as error:
        if abandoned():
            return
        logger.exception("The deadline of %s %s failed and will be tried again", job.kind, job.pk)
        if not is_outage(error):
            deadline_failed.send_robust(_registry[job.kind].model, pk=job.pk, error=error)


@shared_task(name="barpoint.run_deadline")
def run_deadline(kind: str, pk: int, version: int) -> None:
    _run(Job(kind, pk, version))


@shared_task(name="barpoint.run_next_turn")
def run_next_turn() -> None:
    """The job is chosen when a worker is free, so nothing that Celery has queued can delay a person."""
    if job := RedisQueue().take():
        _run(job)


def _ready_by(model: type[Scheduled], moment: datetime) -> QuerySet[Scheduled]:
    is_free = Q(leased_until=None) | Q(leased_until__lte=moment)
    return model._default_manager.filter(is_free, due_at__lte=moment)


def _models_due_by(moment: datetime) -> list[type[Scheduled]]:
    """One statement for all, since most have nothing due and the ORM would take longer to ask each."""
    models = _models()
    query = " UNION ALL ".join(
        f'SELECT {index} WHERE EXISTS (SELECT 1 FROM "{model._meta.db_table}" WHERE due_at <= %s)'
        for index, model in enumerate(models)
    )
    with connection.cursor() as cursor:
        cursor.execute(query, [connection.ops.adapt_datetimefield_value(moment)] * len(models))
        return [models[index] for (index,) in sorted(cursor.fetchall())]


@transaction.atomic
def _claim(model: type[Scheduled]) -> list[tuple[Job, str]]:
    moment = now()
    found = list(_ready_by(model, moment).select_for_update(skip_locked=True).order_by("due_at")[:BATCH])
    model._default_manager.filter(pk__in=[row.pk for row in found]).update(leased_until=moment + LEASE)
    return [(_job_of(row), row.due_queue) for row in found]


def _claim_due() -> list[tuple[Job, str]]:
    return [job for model in _models_due_by(now()) for job in _claim(model)]


def sweep() -> None:
    for job, queue in _claim_due():
        _dispatch(job, queue)


_woken = threading.Event()


def wake_sweeper() -> None:
    if settings.REDIS_URL:
        with suppress(RedisError):
            redis_client().set(WAKE_KEY, 1)
    else:
        _woken.set()


class Sweeper:
    """Leaves the database alone until a deadline is due, or somebody has set a near one."""

    def __init__(self) -> None:
        self._coming: dict[type[Scheduled], list[datetime]] = {}
        """When the rows that were near at the last look will be ready."""
        self._looked_at: datetime | None = None

    def has_work(self) -> bool:
        if redis_client().getdel(WAKE_KEY) if settings.REDIS_URL else _woken.is_set():
            _woken.clear()
            self._looked_at = None
        return self._must_look() or any(map(self._is_due, self._coming))

    def work(self) -> None:
        if self._must_look():
            self._look()
        for model in self._coming:
            if self._is_due(model):
                self._coming[model] = [at for at in self._coming[model] if at > now()]
                claimed = _claim(model)
                if len(claimed) == BATCH:
                    self._looked_at = None
                for job, queue in claimed:
                    _dispatch(job, queue)

    def _must_look(self) -> bool:
        return self._looked_at is None or not timedelta(0) <= now() - self._looked_at < LONGEST_REST

    def _is_due(self, model: type[Scheduled]) -> bool:
        return any(at <= now() for at in self._coming[model][:1])

    def _look(self) -> None:
        moment, coming = now(), {}
        for model in _models_due_by(moment + LONGEST_REST):
            near = _ready_by(model, moment + LONGEST_REST).values_list("due_at", "leased_until")
            coming[model] = sorted(max(filter(None, times)) for times in near)
        self._coming, self._looked_at = coming, moment


def run_due() -> int:
    """Run what is due here and now, until nothing is, and return how many tasks ran. Errors are raised."""
    ran = 0
    while claimed := _claim_due():
        for job, _ in claimed:
            _handle(job)
        ran += len(claimed)
    return ran


Dispatcher = Callable[[Job, str], None]


def _to_celery(job: Job, queue: str) -> None:
    if queue == Queue.BOTS:
        RedisQueue().put(job)
        # Even for a job that was waiting already: the task that should have taken it may be lost.
        run_next_turn.apply_async(queue=queue)
    else:
        run_deadline.apply_async((job.kind, job.pk, job.version), queue=queue)


class Threads:
    """Embedded mode's stand-in for Celery: a pool per queue, so that a bot never holds up a timer."""

    GIVE_WAY_SECONDS = 0.25

    def __init__(self) -> None:
        sizes = {Queue.TIMERS: 2, Queue.BOTS: 2, Queue.REVIEWS: 1, Queue.NOTICES: 4}
        self._pools = {str(queue): ThreadPoolExecutor(size, queue) for queue, size in sizes.items()}
        self._queues = {queue: MemoryQueue() for queue in self._pools}
        self._stopped = threading.Event()

    def __call__(self, job: Job, queue: str) -> None:
        if self._queues[queue].put(job):
            self._pools[queue].submit(self._run_next, self._queues[queue])

    def _run_next(self, queue: MemoryQueue) -> None:
        if job := queue.take():
            if job.share:
                COMMANDS.wait_until_empty(self.GIVE_WAY_SECONDS)
            _run(job, abandoned=self._stopped.is_set)

    def stop(self, *, wait: bool = False) -> None:
        """Whatever is cut short is still due at the next start."""
        self._stopped.set()
        for pool in self._pools.values():
            pool.shutdown(wait=wait, cancel_futures=True)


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
