import shutil

import pytest

from barpoint import datadir
from barpoint.site.backups import automatic
from tests.tourney.clubs.cast import Cast


@pytest.fixture
def folder(settings, tmp_path):
    """A data folder of this test's own. The database stays where it is."""
    shutil.copytree(
        settings.DATA_DIR, tmp_path / "site", ignore=shutil.ignore_patterns("*.sqlite3*", "numba")
    )
    settings.DATA_DIR = tmp_path / "site"
    settings.SECRET_KEY = datadir.lazy_secret(settings.DATA_DIR)
    return settings.DATA_DIR


@pytest.fixture
def cast(transactional_db, folder, clock):
    """Committed, since a backup reads through a connection of its own."""
    return Cast(clock)


@pytest.fixture
def keeper(cast, monkeypatch):
    monkeypatch.setattr(automatic, "KEEPER", automatic.Keeper())
    return automatic.KEEPER
