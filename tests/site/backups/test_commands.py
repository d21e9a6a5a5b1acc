import os
import re
import sqlite3
import stat
import subprocess
from contextlib import closing

import pytest
from django.core.management import CommandError, call_command

from tests.stored import VERSIONS, unpack
from tests.support.migrated import copy_migrated_database
from tests.support.server import Server
from tests.support.sockets import Seat, newcomer, seated_pair
from tools.sites.processes import BARPOINT, manage, site_environment, wait_until


@pytest.mark.server
@pytest.mark.slow
def test_backing_up_and_restoring_a_running_site(tmp_path):
    backup = tmp_path / "night one.sqlite3"
    with Server(tmp_path) as server:
        accounts = newcomer(server.url), newcomer(server.url)
        mover, waiter = seated_pair(*accounts, timer="relaxed")
        before, match = mover.state, f"matches/{mover.match_id}/"
        server.manage("backup", str(backup))
        assert stat.S_IMODE(backup.stat().st_mode) == 0o600
        mover.ask({"type": "leave"})

        with pytest.raises(RuntimeError, match="This site has data"):
            server.manage("restore", str(backup))
        assert "is kept in" in server.manage("restore", "--replace", str(backup))
        wait_until(lambda: waiter.socket.close_code, "the server to make its clients reconnect")
        with Seat(accounts[before["actor"]], mover.match_id) as back:
            assert [back.state[part] for part in ("status", "board", "dice")] == [
                "playing",
                before["board"],
                before["dice"],
            ]
            assert back.state["commitment"] != before["commitment"]
            assert back.ask(back.next_command())["type"] == "ack"
        assert accounts[0].get(match)["actor"] != before["actor"]
    (kept,) = (tmp_path / "data/backups").glob("*-before-restore.sqlite3")
    with closing(sqlite3.connect(kept)) as database:
        assert database.execute("SELECT outcome FROM games_match").fetchall() == [("forfeit",)]


@pytest.mark.server
@pytest.mark.slow
def test_the_oldest_backup_is_migrated_apart_from_the_site_that_takes_it_in(tmp_path):
    environment = site_environment(tmp_path)
    manage(environment, "restore", str(unpack(VERSIONS[0], tmp_path / "old")))
    assert re.search(r"No faults in [1-9]", manage(environment, "audit"))


def database_with(path, *migrations):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE django_migrations (app, name)")
        database.executemany("INSERT INTO django_migrations VALUES (?, ?)", migrations)
    return path.read_bytes()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda path: b"name,rating\n" * 100, "file is not a database"),
        (lambda path: b"", "no such table"),
        (lambda path: database_with(path)[:4096], "malformed"),
        (lambda path: database_with(path, ("blog", "0001_initial")), "another program's"),
        (lambda path: database_with(path, ("games", "0001_initial"), ("games", "9999")), "upgrade first"),
    ],
)
def test_a_bad_backup_is_refused_before_anything_is_touched(db, tmp_path, content, cause):
    path = tmp_path / "backup"
    path.write_bytes(content(path))
    with pytest.raises(CommandError, match=cause):
        call_command("restore", "--replace", path)


def test_a_backup_never_overwrites(db, tmp_path):
    (tmp_path / "backup").write_text("last week's")
    with pytest.raises(CommandError, match="exists already"):
        call_command("backup", tmp_path / "backup")


@pytest.fixture
def site(tmp_path):
    """The database of a site with one account, which no server is using."""
    (tmp_path / "data").mkdir()
    copy_migrated_database(tmp_path / "data/barpoint.sqlite3")
    manage(
        site_environment(tmp_path), "createsuperuser", "--no-input", "--username=ann", "--email=a@b.example"
    )
    return tmp_path / "data/barpoint.sqlite3"


def sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def refusal(tmp_path, *arguments, limit=None):
    """What a command says as it fails. With `limit`, no file that it writes can be larger."""

    def limited():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    environment = site_environment(tmp_path, PYTHONDONTWRITEBYTECODE="1")
    done = subprocess.run(
        [*BARPOINT, *arguments], env=environment, capture_output=True, text=True, preexec_fn=limit and limited
    )
    assert done.returncode == 1 and "Traceback" not in done.stderr, done.stderr
    return done.stderr


@pytest.mark.server
@pytest.mark.slow
def test_a_later_versions_data_is_refused_and_the_backup_that_is_named_leads_back(site, tmp_path):
    environment = site_environment(tmp_path)
    before = manage(environment, "backup").removeprefix("Wrote ").removesuffix(".\n")
    sql(
        site,
        "INSERT INTO django_migrations (app, name, applied) VALUES ('games', '9999_later', '2031-01-01')",
    )
    sql(site, "ALTER TABLE core_user RENAME TO people")
    manage(environment, "backup")

    said = refusal(tmp_path, "serve", "--port", "0")
    assert "A later version of Barpoint" in said and f'restore --replace "{before}"' in said
    assert "is kept in" in manage(environment, "restore", "--replace", before)
    assert sql(site, "SELECT username FROM core_user") == [("ann",)]
    (aside,) = site.parent.glob("set_aside_*.sqlite3")
    assert sql(aside, "SELECT username FROM people") == [("ann",)]


@pytest.mark.server
@pytest.mark.slow
def test_a_site_whose_database_is_damaged_can_be_restored(site, tmp_path):
    manage(site_environment(tmp_path), "backup", str(tmp_path / "night"))
    site.write_bytes(site.read_bytes()[:50_000])
    assert "malformed" in refusal(tmp_path, "serve", "--port", "0")
    assert "This site has data" in refusal(tmp_path, "restore", str(tmp_path / "night"))
    manage(site_environment(tmp_path), "restore", "--replace", str(tmp_path / "night"))
    assert sql(site, "SELECT username FROM core_user") == [("ann",)]


@pytest.mark.server
@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="Windows has no limit on a file's size")
def test_without_room_each_command_says_so_and_changes_nothing(site, tmp_path):
    manage(site_environment(tmp_path), "backup", str(tmp_path / "night"))
    sql(site, "UPDATE core_user SET username = 'anne'")
    assert "could not be written" in refusal(tmp_path, "backup", str(tmp_path / "new"), limit=100_000)
    assert "could not be restored" in refusal(
        tmp_path, "restore", "--replace", str(tmp_path / "night"), limit=100_000
    )
    assert sql(site, "SELECT username FROM core_user") == [("anne",)]
    assert {path.name for path in tmp_path.iterdir()} == {"data", "night"}
    assert not list(site.parent.glob(".draft*"))

    old = unpack(VERSIONS[0], tmp_path / "old/data")
    migrations = sql(old, "SELECT * FROM django_migrations")
    assert "could not be written" in refusal(tmp_path / "old", "serve", "--port", "0", limit=100_000)
    assert sql(old, "SELECT * FROM django_migrations") == migrations
