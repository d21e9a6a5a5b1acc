"""What is seen to before the site's database is migrated."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils.translation import gettext as _

from barpoint.core.errors import Conflict

from . import archive, series


def applied_migrations() -> set[tuple[str, str]]:
    return set(MigrationRecorder(connection).applied_migrations())


def refuse_newer_data() -> None:
    if not archive.are_newer(applied_migrations()):
        return
    if backup := _latest_that_this_version_reads():
        sentence = _(
            "A later version of Barpoint has used this site, so this version cannot. Start the later one. "
            "Or go back to the site as it was before, without what has happened since: "
            'barpoint restore --replace "%(file)s"'
        )
        raise Conflict(sentence % {"file": backup})
    sentence = _(
        "A later version of Barpoint has used this site, so this version cannot. Start the later one, "
        "or restore a backup from before the upgrade. There is none in %(folder)s."
    )
    raise Conflict(sentence % {"folder": series.own_folder()})


def _latest_that_this_version_reads() -> Path | None:
    for backup in series.listed(series.own_folder()):
        with suppress(sqlite3.Error):
            if not archive.are_newer(archive.migrations_in(backup.path)):
                return backup.path
    return None


def is_upgrade_due() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def back_up_first() -> Path:
    """An upgrade that fails at every start must not thin out the backup from before its first try."""
    last = series.latest()
    is_retry = last and last.reason is series.Reason.UPGRADE
    return series.add(series.Reason.UPGRADE, unless_like=last if is_retry else None)
