"""What one request costs on two sites or events, measured in turn so that both meet the same noise."""

import logging
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple
from unittest import mock

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.test import Client, override_settings

from barpoint.core.models import User
from barpoint.runtime import live
from barpoint.site.serving import pace_garbage_collection

Work = Callable[[], Any]


class Cost(NamedTuple):
    milliseconds: float
    queries: float
    kilobytes: float


class Browser:
    def __init__(self, user: User | None = None) -> None:
        self.client = Client(headers={"Host": "localhost", "Accept-Encoding": "gzip"})
        if user:
            self.client.force_login(user, settings.AUTHENTICATION_BACKENDS[-1])

    def get(self, path: str) -> Any:
        return _checked(path, self.client.get(path, secure=True))

    def post(self, path: str, **body: Any) -> Any:
        return _checked(path, self.client.post(f"/api/v1/{path}/", body, "application/json", secure=True))


def _checked(path: str, answer: Any) -> Any:
    if answer.status_code >= 300:
        raise CommandError(f"{path} answered {answer.status_code}.")
    return answer


@contextmanager
def nothing_hidden() -> Iterator[None]:
    """No page is given the rendering of an earlier one, and hashing a password drowns nothing."""
    logging.disable(logging.INFO)
    pace_garbage_collection()
    with (
        mock.patch.object(live, "REST_PER_RENDERING", 0),
        override_settings(PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"]),
    ):
        yield


def cost_of(work: Work) -> Cost:
    """CPU time. PostgreSQL works in another process, so there the time spent waiting for it is added."""
    waits = []

    def timed(execute: Callable[..., Any], *query: Any) -> Any:
        began = time.perf_counter() - time.process_time()
        try:
            return execute(*query)
        finally:
            waits.append(time.perf_counter() - time.process_time() - began)

    with connection.execute_wrapper(timed):
        began = time.process_time()
        answer = work()
        spent = time.process_time() - began
    spent += sum(waits) if connection.vendor == "postgresql" else 0
    return Cost(1000 * spent, len(waits), len(getattr(answer, "content", b"")) / 1000)


def medians(samples: Sequence[Cost]) -> Cost:
    return Cost._make(map(statistics.median, zip(*samples, strict=True)))


def compared(small: Cost, large: Cost) -> str:
    ratio = large.milliseconds / small.milliseconds
    return (
        f"{small.milliseconds:7.1f} {large.milliseconds:7.1f} ms {ratio:5.2f}×"
        f"{small.queries:6.0f} {large.queries:3.0f} queries"
    )
