"""Backups of a site on PostgreSQL."""

import sqlite3
from contextlib import closing

import psycopg
import pytest

from tests.support import program
from tools.sites.processes import manage, site_environment
from tools.sites.servers import Postgres

pytestmark = pytest.mark.cluster


def test_an_upgrade_is_backed_up_at_the_old_schema_and_a_later_versions_data_is_set_aside(tmp_path):
    program("postgres")
    with Postgres(tmp_path) as postgres, psycopg.connect(postgres.url, autocommit=True) as database:
        environment = site_environment(tmp_path, DATABASE_URL=postgres.url)
        manage(environment, "migrate", "games", "0001")
        database.execute(
            "INSERT INTO core_user (username, password, first_name, last_name, email, date_joined, is_active,"
            " is_staff, is_superuser, is_approved_director, auto_forced_plays)"
            " VALUES ('ann', '', '', '', '', now(), true, false, false, false, false)"
        )
        applied = set(database.execute("SELECT app, name FROM django_migrations"))
        manage(environment, "migrate")
        (backup,) = (tmp_path / "data/backups").iterdir()
        with closing(sqlite3.connect(backup)) as copy:
            assert set(copy.execute("SELECT app, name FROM django_migrations")) == applied

        database.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('games', '9999', now())")
        database.execute("UPDATE core_user SET username = 'anne'")
        with pytest.raises(RuntimeError, match=f"A later version.*{backup.name}"):
            manage(environment, "migrate")
        aside = manage(environment, "restore", "--replace", str(backup)).split("kept in ")[1].split(".")[0]
        assert database.execute("SELECT username FROM core_user").fetchall() == [("ann",)]
        assert database.execute(f"SELECT username FROM {aside}.core_user").fetchall() == [("anne",)]
