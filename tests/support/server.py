"""The product as its users run it, with cheap password hashes and no pauses."""

import sqlite3
from contextlib import closing

from games import seeds
from tests.support import ROOT
from tests.support.migrated import copy_migrated_database
from tools.sites.processes import Embedded


class Server(Embedded):
    def __init__(self, folder, *arguments, is_first_start=False, **environment):
        if not (is_first_start or (folder / "data").exists()):
            (folder / "data").mkdir(parents=True)
            copy_migrated_database(folder / "data/barpoint.sqlite3")
        defaults = {
            "DJANGO_SETTINGS_MODULE": "tests.settings",
            "PYTHONPATH": str(ROOT),
            "BARPOINT_TEST_SERVER": "1",
            "BARPOINT_SHOW_SECONDS": "0.05",
        }
        super().__init__(folder, *arguments, **(defaults | environment))

    def sql(self, statement, *values):
        with (
            closing(sqlite3.connect(self.folder / "data/barpoint.sqlite3", timeout=30)) as database,
            database,
        ):
            return database.execute(statement, values).fetchall()

    def seed_of(self, match_id):
        [(sealed,)] = self.sql("SELECT sealed_seed FROM games_match WHERE id = ?", match_id)
        key = (self.folder / "data" / seeds.KEY_FILE).read_text()
        return seeds.cipher_for(key).decrypt(sealed).decode()
