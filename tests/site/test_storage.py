"""A full disk, and the upkeep of SQLite."""

import logging
import os
import shutil
import sqlite3
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.db import OperationalError, connection, transaction

from barpoint.core.models import ApiToken, User
from barpoint.runtime import uptime
from barpoint.runtime.sqlite.base import COMMITS_A_CHECKPOINT, DatabaseWrapper
from barpoint.site import database_upkeep, health
from tests.support import PASSWORD
from tests.tourney.clubs.cast import Cast
from tourney.seasons.services import create_season

sqlite_only = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL sees to this itself")


@pytest.fixture
def full_database(transactional_db):
    """SQLite's own "disk is full", at every new session or token."""
    with connection.cursor() as cursor:
        for table in ("django_session", "core_apitoken"):
            cursor.execute(f"CREATE TABLE ballast_{table} (load)")
            fill = f"INSERT INTO ballast_{table} VALUES (zeroblob(100000000))"
            cursor.execute(f"CREATE TEMP TRIGGER fill_{table} BEFORE INSERT ON {table} BEGIN {fill}; END")
        (pages,) = cursor.execute("PRAGMA page_count").fetchone()
        cursor.execute(f"PRAGMA max_page_count={pages + 100}")
    yield
    connection.close()
    with connection.cursor() as cursor:
        for table in ("django_session", "core_apitoken"):
            cursor.execute(f"DROP TABLE ballast_{table}")


@sqlite_only
def test_on_a_full_disk_logging_in_says_so(full_database, client, make_user):
    credentials = {"username": make_user("ann").username, "password": PASSWORD}
    for address in ("/login/", "/api/v1/tokens/"):
        answer = client.post(address, credentials)
        assert (answer.status_code, answer["Retry-After"]) == (503, "60")
        assert "disk is full" in answer.text
    assert client.get("/").status_code == 200


@contextmanager
def no_file_can_be_written():
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    logging.disable()  # pytest keeps the log in a file.
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@sqlite_only
@pytest.mark.skipif(os.name != "posix", reason="Windows has no limit on a file's size")
def test_on_a_full_disk_a_clubs_pages_show_even_the_latest_result(transactional_db, clock, client):
    cast = Cast(clock)
    year = {"starts_on": date(2030, 1, 1), "ends_on": date(2030, 12, 31)}
    season = create_season(club=cast.club, by=cast.director, name="2030", **year)
    cast.play("Ann Winner", "Bob")
    client.force_login(cast.director)
    club, table = cast.club.get_absolute_url(), season.get_absolute_url()
    addresses = [club, table, f"{club}ratings/", f"/api/v1/seasons/{season.pk}/standings/"]
    with no_file_can_be_written():
        answers = [client.get(address) for address in addresses]
        write = client.post("/account/", {"make_token": "", "name": "new"})
    assert [(answer.status_code, "Ann Winner" in answer.text) for answer in answers] == [(200, True)] * 4
    assert write.status_code == 503
    assert answers[-1].json() == client.get(addresses[-1]).json()


@sqlite_only
def test_no_write_can_meet_a_checkpoint(transactional_db, monkeypatch):
    path, could_write = Path(connection.settings_dict["NAME"]), []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(path, timeout=0)) as other:
                try:
                    could_write.append(bool(other.execute("BEGIN IMMEDIATE")))
                except sqlite3.OperationalError:
                    could_write.append(False)

    monkeypatch.setattr(DatabaseWrapper, "_commits_since_checkpoint", 0)
    User.objects.create(username="ann", password="past SQLite's own 1,000 pages " * 200_000)
    assert b"own 1,000 pages" not in path.read_bytes()
    connection.connection.set_trace_callback(try_to_write)
    for _ in range(COMMITS_A_CHECKPOINT):
        with transaction.atomic():
            User.objects.exists()
    connection.connection.set_trace_callback(None)
    assert could_write == [False] and b"own 1,000 pages" in path.read_bytes()
    assert connection.cursor().execute("PRAGMA fullfsync").fetchone() == (1,)


def test_a_full_disk_is_unhealthy(client, db, monkeypatch):
    assert client.get("/healthz").status_code == 200
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=4096))
    answer = client.get("/healthz")
    assert answer.status_code == 503 and "disk is full" in answer.json()["detail"]


def test_a_database_that_takes_no_writes_is_unhealthy_until_it_does(client, db, monkeypatch):
    def refuse():
        raise OperationalError("cannot execute UPDATE in a read-only transaction")

    with monkeypatch.context() as broken, pytest.raises(OperationalError):
        broken.setattr(uptime, "beat", refuse)
        health.beat()
    assert client.get("/healthz").json() == {"ok": False, "detail": "The database takes no writes."}
    health.beat()
    assert client.get("/healthz").status_code == 200


@sqlite_only
def test_only_tables_that_have_grown_are_analyzed(db):
    ann = User.objects.create_user("ann")
    ApiToken.objects.bulk_create(ApiToken(user=ann, digest=number) for number in range(1001))
    database_upkeep.analyze()
    assert set(connection.cursor().execute("SELECT tbl FROM sqlite_stat1")) == {("core_apitoken",)}
