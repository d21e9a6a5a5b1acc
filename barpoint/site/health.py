import shutil
from typing import Any

import redis
from django.conf import settings
from django.db import Error as DatabaseError
from django.db.models import Count, Min

from barpoint.core.errors import DiskFull
from barpoint.core.models import Queue, WebProcess
from barpoint.core.refusals import as_unavailable
from barpoint.core.timekeeping import now
from barpoint.runtime import uptime
from barpoint.runtime.backlog import waiting_since
from barpoint.runtime.deadlines import LEASE, scheduled_rows
from barpoint.runtime.redis_client import redis_client
from barpoint.runtime.sockets import Socket

from .models import FailingDeadline

LEAST_FREE_BYTES = 2**20
"""SQLite can go on rewriting its log for a while on a full disk, so a heartbeat alone would not tell."""

_write_failure = ""
"""Why this process's last heartbeat could not be stored, if it could not."""


def ping_redis() -> None:
    if settings.REDIS_URL:
        redis_client().ping()


def beat() -> bool:
    """`uptime.beat`, which doubles as the check that the database takes writes."""
    global _write_failure
    # Without Redis no socket can open and no timer fires, so that counts as an outage too.
    ping_redis()
    try:
        known = uptime.beat()
    except DatabaseError as error:
        is_full = isinstance(as_unavailable(error), DiskFull)
        _write_failure = DiskFull().message if is_full else "The database takes no writes."
        raise
    _write_failure = ""
    return known


def report() -> dict[str, Any]:
    """`ok` says whether this process can serve. Overdue deadlines point at the sweeper or the workers."""
    if shutil.disk_usage(settings.DATA_DIR).free < LEAST_FREE_BYTES:
        return {"ok": False, "detail": DiskFull().message}
    try:
        ping_redis()
        moment = now()
        # A review stays due for as long as it runs, and a round's notices wait for each other.
        late = [
            rows.filter(due_at__lt=moment - LEASE)
            .exclude(due_queue__in=(Queue.REVIEWS, Queue.NOTICES))
            .aggregate(count=Count("pk"), oldest=Min("due_at"))
            for rows in scheduled_rows()
        ]
        processes, failing = WebProcess.objects.count(), FailingDeadline.objects.count()
    except redis.RedisError:
        return {"ok": False, "detail": "Redis cannot be reached."}
    except DatabaseError:
        return {"ok": False, "detail": "The database cannot be reached."}
    if _write_failure:
        return {"ok": False, "detail": _write_failure}
    oldest = min(figures["oldest"] or moment for figures in late)
    return {
        "ok": True,
        "mode": "cluster" if settings.REDIS_URL else "embedded",
        "web_processes": processes,
        "sockets": len(Socket.open_sockets),
        "overdue_deadlines": sum(figures["count"] for figures in late),
        "oldest_overdue_seconds": round((moment - oldest).total_seconds(), 1),
        "failing_deadlines": failing,
        "oldest_command_seconds": round(max(0, (now() - waiting_since()).total_seconds()), 1),
    }
