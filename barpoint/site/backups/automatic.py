"""Backing up unasked. What is due is read from the backups themselves, so a missed run is made up.

Every web process has a keeper. They take turns by a lock, and each finds a failure out for itself, which
a full disk could not store.
"""

import logging
import sqlite3
import time
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path

from django.db import connection
from django.utils.translation import gettext as _
from filelock import Timeout

from barpoint.core import banners
from barpoint.core.errors import Refusal
from barpoint.core.models import User
from barpoint.core.timekeeping import now

from . import alerts, second_folder, series
from .copying import reading
from .series import Backup, Reason

logger = logging.getLogger(__name__)

LOOK_SECONDS = 5
COMPARE_EVERY = timedelta(hours=1)
RETRY_AFTER = timedelta(minutes=1)
REST_FACTOR, LONGEST_REST = 20, timedelta(minutes=10)
"""However fast events finish, backups take a twentieth of the time."""
FINISHED_EVENTS = "SELECT count(*), coalesce(sum(id), 0) FROM tourney_event WHERE status = 'finished'"


class Keeper:
    def __init__(self) -> None:
        self.failure = ""
        self._rest = (now(), timedelta(0))
        self._compared_at: datetime | None = None
        self._copied: tuple[Backup, Path] | None = None
        self._mailed_on: date | None = None

    def work(self) -> None:
        """Do what is due, unless it is too soon or another process is at it."""
        if not _is_within(*self._rest) and User.objects.exists():
            with suppress(Timeout), series.lock().acquire(blocking=False):
                self.work_now()

    def work_now(self) -> None:
        started = time.monotonic()
        try:
            with series.lock():
                self._back_up_if_due()
                self._copy_to_second_folder()
        except Refusal as refusal:
            self._fail(refusal.message)
        except Exception as error:
            logger.exception("A backup failed")
            self._fail(_("A backup ended in an error: %(error)r.") % {"error": error})
        else:
            self._rest = now(), min(timedelta(seconds=time.monotonic() - started) * REST_FACTOR, LONGEST_REST)
            self._show("")

    def _back_up_if_due(self) -> None:
        last = series.latest()
        kept = _finished_events_in(last) if last else None
        # The latest backup is what people take to a new laptop, so it must not be what a restore replaced.
        if last is None or kept is None or last.reason is Reason.RESTORE:
            series.add(Reason.DAILY)
        elif _finished_events() > kept:
            series.add(Reason.EVENT)
        elif last.made_at.date() < now().date() and not _is_within(self._compared_at, COMPARE_EVERY):
            series.add(Reason.DAILY, unless_like=last)
            self._compared_at = now()

    def _copy_to_second_folder(self) -> None:
        last, folder = series.latest(), second_folder.chosen()
        if last and folder and self._copied != (last, folder):
            second_folder.copy(last, folder)
            self._copied = last, folder

    def _fail(self, failure: str) -> None:
        self._rest = now(), RETRY_AFTER
        if failure != self.failure:
            logger.error("%s", failure)
        self._show(failure)
        if self._mailed_on != now().date():
            self._mailed_on = now().date()
            alerts.mail_admins(failure)

    def _show(self, failure: str) -> None:
        has_changed, self.failure = failure != self.failure, failure
        if has_changed:
            alerts.refresh_banners()


def _is_within(since: datetime | None, span: timedelta) -> bool:
    return since is not None and timedelta(0) <= now() - since < span


def _finished_events() -> tuple[int, int]:
    with connection.cursor() as cursor:
        cursor.execute(FINISHED_EVENTS)
        count, ids = cursor.fetchone()
    return count, int(ids)


def _finished_events_in(backup: Backup) -> tuple[int, int] | None:
    """None if it no longer opens."""
    with suppress(sqlite3.Error), reading(backup.path) as database:
        count, ids = database.execute(FINISHED_EVENTS).fetchone()
        return count, ids
    return None


KEEPER = Keeper()
banners.register(lambda user_id: alerts.banner(user_id) if KEEPER.failure else "")
