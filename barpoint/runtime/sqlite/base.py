"""SQLite, with this process's writers queued on a lock, and with checkpoints that no write can race.

Left alone, a blocked writer sleeps for up to 100 ms between tries, which shows at the tables. And before
3.51.3, a write that meets another connection's checkpoint can corrupt the file (sqlite.org/wal.html).
"""

import sqlite3
import threading
import time
from contextlib import closing, suppress
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

COMMITS_A_CHECKPOINT = 100
"""About the 1,000 pages after which SQLite would make one itself."""

_writing, _next_in_line = threading.Lock(), threading.Lock()


def _wait_for_turn(seconds: float) -> bool:
    """With one lock, a busy thread would take it again before a waiting one had woken."""
    give_up_at = time.monotonic() + seconds
    if not _next_in_line.acquire(timeout=seconds):
        return False
    try:
        return _writing.acquire(timeout=max(0, give_up_at - time.monotonic()))
    finally:
        _next_in_line.release()


class DatabaseWrapper(base.DatabaseWrapper):
    _holds_lock = False
    _commits_since_checkpoint = 0
    """Of the whole process."""

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        opened: sqlite3.Connection = super().get_new_connection(conn_params)
        # On a Mac, a plain fsync leaves the data in the drive's cache. Other systems ignore this.
        opened.execute("PRAGMA fullfsync=ON")
        opened.execute("PRAGMA wal_autocheckpoint=0")
        return opened

    def _start_transaction_under_autocommit(self) -> None:
        if not _wait_for_turn(self.settings_dict["OPTIONS"]["timeout"]):
            raise OperationalError("database is locked")
        self._holds_lock = True
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._release()
            raise

    def commit(self) -> None:
        super().commit()
        try:
            DatabaseWrapper._commits_since_checkpoint += 1
            if DatabaseWrapper._commits_since_checkpoint >= COMMITS_A_CHECKPOINT:
                # The commit stands even if the database is busy or the disk full. The next one tries again.
                with suppress(sqlite3.OperationalError):
                    self._checkpoint()
        finally:
            self._release()

    def _checkpoint(self) -> None:
        """A second connection holds SQLite's write lock meanwhile, which shuts out other processes too."""
        with closing(sqlite3.connect(self.settings_dict["NAME"], timeout=0, uri=True)) as guard:
            guard.execute("BEGIN IMMEDIATE")
            self.connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        DatabaseWrapper._commits_since_checkpoint = 0

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._release()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._release()

    def _release(self) -> None:
        if self._holds_lock:
            self._holds_lock = False
            _writing.release()
