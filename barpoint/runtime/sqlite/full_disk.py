"""Pages can be read while the disk is full.

Some store what they have worked out, as a season's table does. SQLite holds a transaction in memory until
its commit, so such a page can still be answered from one that is never committed.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.db import OperationalError, connection, transaction
from django.http import HttpRequest, HttpResponseBase


class ReadWithoutStoringMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        storage_failed = response.status_code == 503 and "Retry-After" in response
        if storage_failed and request.method in ("GET", "HEAD") and connection.vendor == "sqlite":
            with suppress(OperationalError), _never_stored():
                return self.get_response(request)
        return response


@contextmanager
def _never_stored() -> Iterator[None]:
    with connection.cursor() as cursor:
        # Or savepoints, and a large transaction, would overflow to the disk. The connection is the request's.
        cursor.execute("PRAGMA temp_store=MEMORY")
        cursor.execute("PRAGMA cache_spill=OFF")
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
