from functools import cache
from typing import Any

import redis
from django.conf import settings
from django.db import Error as DatabaseError
from django.db.models import Count, Min

from barpoint.core.deadlines import LEASE, scheduled_rows
from barpoint.core.models import Queue, WebProcess
from barpoint.core.sockets import Socket
from barpoint.core.timekeeping import now


@cache
def _redis() -> redis.Redis:
    return redis.Redis.from_url(settings.REDIS_URL, socket_timeout=1, socket_connect_timeout=1)


def ping_redis() -> None:
    if settings.REDIS_URL:
        _redis().ping()


def report() -> dict[str, Any]:
    """`ok` says whether this process can serve. Overdue deadlines point at the sweeper or the workers."""
    try:
        ping_redis()
        moment = now()
        # A review stays due for as long as it runs.
        late = [
            rows.filter(due_at__lt=moment - LEASE)
            .exclude(due_queue=Queue.REVIEWS)
            .aggregate(count=Count("pk"), oldest=Min("due_at"))
            for rows in scheduled_rows()
        ]
        processes = WebProcess.objects.count()
    except redis.RedisError:
        return {"ok": False, "detail": "Redis cannot be reached."}
    except DatabaseError:
        return {"ok": False, "detail": "The database cannot be reached."}
    oldest = min(figures["oldest"] or moment for figures in late)
    return {
        "ok": True,
        "mode": "cluster" if settings.REDIS_URL else "embedded",
        "web_processes": processes,
        "sockets": len(Socket.open_sockets),
        "overdue_deadlines": sum(figures["count"] for figures in late),
        "oldest_overdue_seconds": round((moment - oldest).total_seconds(), 1),
    }
