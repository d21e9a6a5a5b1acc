"""A backup is an SQLite file with the site's own schema, whichever database it came from.

So an old one is brought up to date by the ordinary migrations, and an embedded site's database is itself
a backup that PostgreSQL can take in. One more table holds the few files that a site has beside its database.
"""

import hashlib
import re
import sqlite3
import tempfile
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db.migrations.loader import MigrationLoader
from django.utils.translation import gettext as _

from barpoint import datadir
from barpoint.core.errors import Conflict, Refusal

from .copying import copy_site, reading
from .errors import cause_of, writing_to

FILES = "barpoint_files"
CARRIED = re.compile(r"secret|second-folder|weights/\w[\w=.-]*\.(npz|json)")
"""The files of the data folder that move with a site. The key to the dice must never be among them."""
HEARTBEATS = ("core_uptime", "core_webprocess")
DRAFTS = ".draft-"


def back_up(destination: Path) -> None:
    if destination.exists():
        raise Conflict(_("%(file)s exists already. Choose another name.") % {"file": destination})
    with drafting(destination.parent) as draft:
        write(draft)
        draft.rename(destination)


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """An empty file that only its owner can read. Rename it once it is whole; otherwise it is removed."""
    with writing_to(folder), tempfile.TemporaryDirectory(prefix=DRAFTS, dir=folder) as scratch:
        draft = Path(scratch) / "backup"
        draft.touch(mode=0o600)
        yield draft


def write(draft: Path) -> None:
    copy_site(draft)
    with closing(sqlite3.connect(draft)) as database:
        database.executescript("PRAGMA journal_mode=DELETE; PRAGMA fullfsync=ON")
        with database:
            database.execute(f"DROP TABLE IF EXISTS {FILES}")
            database.execute(f"CREATE TABLE {FILES} (name TEXT PRIMARY KEY, content BLOB)")
            database.executemany(f"INSERT INTO {FILES} VALUES (?, ?)", sorted(_site_files().items()))
    check_whole(draft)


def _site_files() -> dict[str, bytes]:
    found = [*settings.DATA_DIR.glob("*"), *settings.DATA_DIR.glob("weights/*")]
    named = {path.relative_to(settings.DATA_DIR).as_posix(): path for path in found}
    files = {name: path.read_bytes() for name, path in named.items() if CARRIED.fullmatch(name)}
    return files | {datadir.SECRET: str(settings.SECRET_KEY).encode()}


def check_whole(path: Path) -> None:
    with reading(path) as database:
        (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(_("it is damaged (%(fault)s)") % {"fault": " ".join(verdict.split())})


def check_restorable(path: Path, name: str) -> None:
    try:
        check_whole(path)
        applied = migrations_in(path)
    except sqlite3.Error as error:
        sentence = _("%(file)s cannot be read as a Barpoint backup: %(cause)s.")
        raise Refusal(sentence % {"file": name, "cause": cause_of(error)}) from None
    if ("games", "0001_initial") not in applied:
        raise Refusal(_("%(file)s is another program's database, not a Barpoint backup.") % {"file": name})
    if are_newer(applied):
        raise Refusal(_("A later version of Barpoint wrote %(file)s, so upgrade first.") % {"file": name})


def migrations_in(path: Path) -> set[tuple[str, str]]:
    with reading(path) as database:
        return set(database.execute("SELECT app, name FROM django_migrations"))


def are_newer(applied: Collection[tuple[str, str]]) -> bool:
    return bool(set(applied) - set(MigrationLoader(None).disk_migrations))


def tables_in(database: sqlite3.Connection) -> list[str]:
    return sorted(name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'"))


def files_in(path: Path) -> dict[str, bytes]:
    """An earlier version's backup, or a site's own database, has none."""
    with reading(path) as database:
        rows = database.execute(f"SELECT name, content FROM {FILES}") if FILES in tables_in(database) else ()
        return {name: content for name, content in rows if CARRIED.fullmatch(name)}


def are_alike(one: Path, other: Path) -> bool:
    """True of two backups of a site on which nothing happened in between. A damaged one is like none."""
    with suppress(sqlite3.Error):
        return migrations_in(one) == migrations_in(other) and _digest(one) == _digest(other)
    return False


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    with reading(path) as database:
        for table in tables_in(database):
            if not table.startswith(("sqlite_", "django_migrations", *HEARTBEATS)):
                for row in database.execute(f'SELECT * FROM "{table}" ORDER BY 1'):
                    digest.update(repr((table, row)).encode())
    return digest.hexdigest()
