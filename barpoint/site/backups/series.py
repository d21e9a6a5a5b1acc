"""A folder of backups, which thins out with age. A file's name says when and why it was made."""

import re
import shutil
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

from django.conf import settings
from django.db.models import TextChoices
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from filelock import BaseFileLock, FileLock

from barpoint import datadir
from barpoint.core.errors import Conflict
from barpoint.core.timekeeping import now

from . import archive
from .errors import writing_to

MOST_BYTES = 2**30
ALWAYS_KEPT = 2
KEPT_OF_A_REASON = 3
STAMP = "%Y-%m-%d-%H%M%S"


class Reason(TextChoices):
    DAILY = "daily", gettext_lazy("Daily")
    EVENT = "after-event", gettext_lazy("After an event")
    ASKED = "by-hand", gettext_lazy("Made by hand")
    UPGRADE = "before-upgrade", gettext_lazy("Before an upgrade")
    RESTORE = "before-restore", gettext_lazy("Before a restore")


NAME = re.compile(rf"barpoint-(\d{{4}}-\d\d-\d\d-\d{{6}})-({'|'.join(Reason.values)})\.sqlite3")


@dataclass(frozen=True, order=True)
class Backup:
    made_at: datetime
    reason: Reason
    path: Path
    size: int


PERIODS: list[tuple[int, Callable[[Backup], Hashable]]] = [
    (5, lambda backup: backup.made_at),
    (7, lambda backup: backup.made_at.date()),
    (5, lambda backup: backup.made_at.isocalendar()[:2]),
    (12, lambda backup: (backup.made_at.year, backup.made_at.month)),
    (10, lambda backup: backup.made_at.year),
]
"""The last backup of so many periods is kept. Only periods that have one count, so a break costs none."""


def own_folder() -> Path:
    return Path(settings.DATA_DIR) / "backups"


def lock() -> BaseFileLock:
    """Held while a series changes or the site is restored. A thread may take it again."""
    return _lock_in(settings.DATA_DIR)


@cache
def _lock_in(folder: Path) -> BaseFileLock:
    return FileLock(folder / "backups.lock")


def listed(folder: Path) -> list[Backup]:
    """Newest first. Files with other names are not ours, and are left alone."""
    found = []
    for path in folder.glob("barpoint-*"):
        if named := NAME.fullmatch(path.name):
            try:
                made_at = datetime.strptime(named[1], STAMP).replace(tzinfo=UTC)
                found.append(Backup(made_at, Reason(named[2]), path, path.stat().st_size))
            except (ValueError, FileNotFoundError):  # No such day, or thinned out just now.
                continue
    return sorted(found, reverse=True)


def latest() -> Backup | None:
    """One that a wrong clock dated ahead does not count."""
    soon = now() + timedelta(minutes=1)
    return next((backup for backup in listed(own_folder()) if backup.made_at < soon), None)


def add(reason: Reason, *, unless_like: Backup | None = None) -> Path:
    """Back the site up, and return the backup that holds it."""
    folder = own_folder()
    with writing_to(folder), lock():
        datadir.make(folder)
        _check_room(folder)
        moment, taken = now().replace(microsecond=0), {backup.made_at for backup in listed(folder)}
        while moment in taken:
            moment += timedelta(seconds=1)
        path = folder / f"barpoint-{moment:{STAMP}}-{reason.value}.sqlite3"
        with archive.drafting(folder) as draft:
            archive.write(draft)
            if unless_like and archive.are_alike(draft, unless_like.path):
                return unless_like.path
            draft.rename(path)
        thin(folder, sparing=path)
    return path


def _check_room(folder: Path) -> None:
    """A backup must not take the last of the disk from the site itself."""
    if (last := latest()) and shutil.disk_usage(folder).free < 2 * last.size:
        raise Conflict(_("The disk is too full for a backup in %(folder)s.") % {"folder": folder})


def thin(folder: Path, *, sparing: Path) -> None:
    backups = listed(folder)
    for backup in set(backups) - set(worth_keeping(backups)):
        if backup.path != sparing:
            backup.path.unlink(missing_ok=True)
    for abandoned in folder.glob(f"{archive.DRAFTS}*"):
        shutil.rmtree(abandoned, ignore_errors=True)


def worth_keeping(backups: Sequence[Backup]) -> list[Backup]:
    """Both are newest first."""
    chosen: set[Backup] = set()
    for count, period_of in PERIODS:
        last_of_each: dict[Hashable, Backup] = {}
        for backup in backups:
            last_of_each.setdefault(period_of(backup), backup)
        chosen.update(list(last_of_each.values())[:count])
    for reason in (Reason.ASKED, Reason.UPGRADE, Reason.RESTORE):
        chosen.update([backup for backup in backups if backup.reason is reason][:KEPT_OF_A_REASON])
    kept = sorted(chosen, reverse=True)
    while len(kept) > ALWAYS_KEPT and sum(backup.size for backup in kept) > MOST_BYTES:
        kept.remove(min(kept[ALWAYS_KEPT:], key=lambda backup: _loss_without(backup, kept)))
    return kept


def _loss_without(backup: Backup, kept: list[Backup]) -> tuple[bool, timedelta]:
    """The one nearest to a newer one goes first, so that what is left still reaches far back."""
    newer = kept[kept.index(backup) - 1]
    return backup.reason is Reason.UPGRADE, newer.made_at - backup.made_at
