"""SQLite, with this process's writers queued on a lock.

Left alone, a blocked writer sleeps for up to 100 ms between tries, which shows at the tables.
"""

import threading
import time

from django.db import OperationalError
from django.db.backends.sqlite3 import base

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
        self._release()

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
