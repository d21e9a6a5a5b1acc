"""Replacing the whole site with a backup's."""

import sqlite3
import tempfile
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.utils.translation import gettext as _

from barpoint import datadir
from barpoint.core.errors import Conflict
from barpoint.core.models import User, WebProcess
from barpoint.core.timekeeping import now
from barpoint.runtime import uptime
from games.models import UNFINISHED, Match
from games.services import rulings
from games.wording import say

from .. import serving
from . import archive, copying, series, upgrading
from .errors import STORAGE_ERRORS, cause_of


def restore(source: Path) -> str | None:
    """Returns where what the site held is kept. Running servers make their clients reconnect."""
    archive.check_restorable(source, source.name)
    try:
        with series.lock(), tempfile.TemporaryDirectory(prefix=archive.DRAFTS, dir=settings.DATA_DIR) as name:
            scratch = Path(name)
            # First of all, since keeping what the site holds may thin the source out.
            copying.copy_file(source, scratch / "backup")
            copying.migrate_file(scratch / "backup")
            files = _unpack_files(scratch / "backup", scratch)
            kept = _keep_what_is_here()
            _replace_data(scratch / "backup")
            for file in files:
                datadir.make((settings.DATA_DIR / file).parent)
                (scratch / file).replace(settings.DATA_DIR / file)
    except STORAGE_ERRORS as error:
        sentence = _("The backup could not be restored: %(cause)s. Is the disk that holds %(folder)s full?")
        raise Conflict(sentence % {"cause": cause_of(error), "folder": settings.DATA_DIR}) from error
    except CommandError as error:
        raise Conflict(str(error)) from error
    return kept


def site_has_data() -> bool:
    return not _is_usable() or _has_accounts()


def loses_logins(source: Path) -> bool:
    """Logins and push rest on the site's secret, and one in the environment overrides the backup's."""
    carried = archive.files_in(source).get(datadir.SECRET)
    is_fixed = isinstance(settings.SECRET_KEY, str)
    return carried is None or (is_fixed and carried != settings.SECRET_KEY.encode())


def _has_accounts() -> bool:
    return User._meta.db_table in connection.introspection.table_names() and User.objects.exists()


def _is_usable() -> bool:
    """False if the site's database is damaged, or a later version's."""
    database = Path(connection.settings_dict["NAME"])
    if connection.vendor == "sqlite" and database.exists():
        try:
            archive.check_whole(database)
        except sqlite3.OperationalError:  # The disk's fault, not the file's.
            raise
        except sqlite3.DatabaseError:
            return False
    return not archive.are_newer(upgrading.applied_migrations())


def _unpack_files(backup: Path, scratch: Path) -> list[str]:
    """Before anything changes, so that a full disk cannot part the rows from their secret."""
    files = archive.files_in(backup)
    for name, content in files.items():
        datadir.make((scratch / name).parent)
        (scratch / name).touch(mode=0o600)
        (scratch / name).write_bytes(content)
    return list(files)


def _keep_what_is_here() -> str | None:
    """Leaves the database at today's schema."""
    kept = None
    if not _is_usable():
        kept = _set_aside()
    elif _has_accounts():
        kept = str(series.add(series.Reason.RESTORE))
    call_command("migrate", verbosity=0, interactive=False)
    return kept


def _set_aside() -> str:
    """What this version cannot back up is moved out of the way whole."""
    name = f"set_aside_{now():%Y%m%d_%H%M%S}"
    if connection.vendor != "sqlite":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(f"CREATE SCHEMA {name}")
            for table in connection.introspection.table_names(cursor):
                cursor.execute(f"ALTER TABLE {connection.ops.quote_name(table)} SET SCHEMA {name}")
        return name
    database = Path(connection.settings_dict["NAME"])
    aside = database.with_name(f"{name}.sqlite3")
    with serving.sole_use_of_data():
        connection.close()
        for ending in ("", "-wal", "-shm"):
            if (part := Path(f"{database}{ending}")).exists():
                part.rename(f"{aside}{ending}")
    return str(aside)


@transaction.atomic
def _replace_data(backup: Path) -> None:
    copying.replace_rows(backup)
    serving.check_stored_variants()
    WebProcess.objects.all().delete()
    uptime.credit_any_outage(longer_than=timedelta(0))
    # These matches may have gone on after the backup, so their next rolls are no secret.
    for pk in Match.objects.filter(status__in=UNFINISHED).order_by("pk").values_list("pk", flat=True):
        rulings.renew_seed(match_id=pk, text=say("restored"))
