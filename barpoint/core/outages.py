"""Tells a database that is out of service from one that has refused a single statement."""

import sqlite3

from django.db import InterfaceError, OperationalError

#: Connections, resources, shutdowns and the system. An error that never reached the server has no state.
POSTGRESQL_OUTAGES = ("08", "53", "57P", "58")
POSTGRESQL_ROLLBACKS = "40"
SQLITE_OUTAGES = {
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR),
    *(sqlite3.SQLITE_NOMEM, sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_READONLY),
}


def is_outage(error: BaseException) -> bool:
    """Django's `OperationalError` also covers bugs, such as a deadlock or a missing table."""
    if not isinstance(error, OperationalError | InterfaceError):
        return False
    if code := getattr(error.__cause__, "sqlite_errorcode", 0):
        return code & 0xFF in SQLITE_OUTAGES  # The higher bits are details.
    state = _sqlstate(error)
    return not state or state.startswith(POSTGRESQL_OUTAGES)


def is_deadlock(error: BaseException) -> bool:
    """Or another clash between transactions, after which the same work may succeed."""
    return _sqlstate(error).startswith(POSTGRESQL_ROLLBACKS)


def _sqlstate(error: BaseException) -> str:
    return getattr(error.__cause__, "sqlstate", None) or ""
