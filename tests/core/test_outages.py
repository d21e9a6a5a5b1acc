"""Only a database that is out of service is an outage. The errors are the drivers' own."""

import sqlite3
from contextlib import closing

import psycopg
import pytest
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction

from barpoint.core.outages import is_outage


def wrapped(cause):
    error = OperationalError()
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, True) for name in ("AdminShutdown", "CannotConnectNow", "ConnectionFailure", "DiskFull")),
        *((name, False) for name in ("DeadlockDetected", "SerializationFailure", "TooManyColumns")),
        ("OperationalError", True),  # A connection that fails or is lost has no state.
    ],
)
def test_postgresql(name, expected):
    assert is_outage(wrapped(getattr(psycopg.errors, name)())) == expected


def test_a_locked_sqlite_file_is_an_outage(tmp_path):
    one, other = (sqlite3.connect(tmp_path / "file", timeout=0) for _ in range(2))
    with closing(one), closing(other), pytest.raises(sqlite3.OperationalError) as raised:
        one.execute("BEGIN IMMEDIATE")
        other.execute("BEGIN IMMEDIATE")
    assert is_outage(wrapped(raised.value)) and is_outage(InterfaceError())


def test_a_wrong_statement_is_a_bug(db):
    with pytest.raises(DatabaseError) as raised, transaction.atomic():
        connection.cursor().execute("SELECT 1 FROM nowhere")
    assert not is_outage(raised.value) and not is_outage(ValueError())
