"""A database that lasts as long as a benchmark."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection
from django.test.utils import setup_databases, teardown_databases


@contextmanager
def throwaway_database(*, on_disk: bool = False) -> Iterator[None]:
    """SQLite's is in memory, unless it is `on_disk`, where each commit is synced as in the product."""
    if on_disk and connection.vendor == "sqlite":
        connection.settings_dict["TEST"]["NAME"] = f"{connection.settings_dict['NAME']}.benchmark"
    databases = setup_databases(verbosity=0, interactive=False, serialized_aliases=[])
    try:
        yield
    finally:
        teardown_databases(databases, verbosity=0)
