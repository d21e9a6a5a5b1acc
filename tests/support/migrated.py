"""One migrated SQLite database for every test and server, since migrating is most of a first start."""

import hashlib
import shutil
import tempfile
from functools import cache
from pathlib import Path

from filelock import FileLock

from tests.support import ROOT
from tools.sites.processes import manage, site_environment

KEPT = ROOT / ".pytest_cache" / "migrated"


@cache
def migrated_database():
    """Kept between runs, until a migration or a pinned package changes."""
    sources = [ROOT / "requirements.txt", *sorted(ROOT.glob("[bgt]*/**/migrations/*.py"))]
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    database = KEPT / f"{digest}.sqlite3"
    KEPT.mkdir(parents=True, exist_ok=True)
    with FileLock(KEPT / "lock"):
        if not database.exists():
            for outdated in KEPT.glob("*.sqlite3"):
                outdated.unlink()
            with tempfile.TemporaryDirectory(dir=KEPT) as folder:
                manage(site_environment(Path(folder)), "migrate")
                Path(folder, "data/barpoint.sqlite3").rename(database)
    return database


def copy_migrated_database(to):
    shutil.copyfile(migrated_database(), to)
