"""The commands that docker-compose.yml names, as local processes."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
import yaml

from tests.stored import VERSIONS, unpack
from tests.support import ROOT, program
from tests.support.sockets import Line, Seat, newcomer, seated_pair
from tools.sites.api import Api
from tools.sites.cluster import COMPOSE_FILE, Cluster
from tools.sites.processes import manage, site_environment, wait_until
from tools.sites.sites import inside

pytestmark = pytest.mark.cluster
SERVICES = yaml.safe_load(COMPOSE_FILE.read_text())["services"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    program("postgres"), program("redis-server")
    with Cluster(tmp_path_factory.mktemp("cluster"), BARPOINT_SHOW_SECONDS="0.05") as cluster:
        yield cluster


def test_the_compose_file_is_valid_and_has_no_default_secret(tmp_path):
    (tmp_path / "empty").touch()
    command = [program("docker-compose"), "-f", COMPOSE_FILE, "--env-file", tmp_path / "empty", "config"]
    secrets = {"POSTGRES_PASSWORD": "one", "BARPOINT_SECRET_KEY": "two"}

    def config(variables):
        return subprocess.run(command, env=variables, capture_output=True, text=True)

    assert config(secrets).returncode == 0
    for missing in secrets:
        assert missing in config(secrets | {missing: ""}).stderr


def test_players_on_different_web_processes_see_each_other(cluster):
    mover, waiter = seated_pair(*map(newcomer, cluster.urls))
    with mover, waiter:
        for _ in range(6):
            number = mover.ask(mover.next_command())["number"]
            for seat in (mover, waiter):
                seat.until(
                    lambda state, number=number: state["version"] >= number and state["actor"] is not None
                )
            mover, waiter = sorted(
                (mover, waiter), key=lambda seat: seat.greeting["seat"] != seat.state["actor"]
            )
        mover.ask({"type": "chat", "text": "Good luck."})
        assert waiter.hear("chat")["text"] == "Good luck."


def test_workers_play_an_event_and_review_it_while_another_process_shows_it(cluster):
    director = newcomer(cluster.urls[0])
    made = director.post("events/", name="Bots", format="single-elimination", match_points="1")
    event = f"events/{made['id']}/"
    for level in ("easy", "normal"):
        director.post(f"{event}entrants/", bot=level)
    with Line(cluster.urls[1], f"/ws/live/event/{made['id']}/") as viewer:
        viewer.hear("patch")
        director.post(f"{event}start/")
        while 'id="champion"' not in "".join(map(str, viewer.hear("patch")["parts"])):
            pass
    review = f"matches/{director.get(f'{event}pairings/')[0]['match']}/review/"
    director.post(review)
    assert wait_until(lambda: director.get(review)["result"], "the review")["decisions"]


def test_workers_keep_their_database_connections(cluster):
    def sessions():
        with psycopg.connect(cluster.postgres.url) as database:
            return database.execute("SELECT sum(sessions) FROM pg_stat_database").fetchone()[0]

    def finished_tasks():
        return cluster.redis.client.llen("timers") == cluster.redis.client.llen("bots") == 0

    newcomer(cluster.urls[0]).post("matches/")
    before = sessions()
    sent = inside(cluster, "repeat_tasks(20)")
    wait_until(finished_tasks, "the workers")
    assert sessions() - before < sent / 3


@pytest.mark.parametrize("service", ["web-1", "timers", "sweeper"])
def test_health_checks_pass(cluster, service):
    check = (
        SERVICES[service]["healthcheck"]["test"].replace("$$", "$").replace("8000", str(cluster.webs[0].port))
    )
    path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
    environment = cluster.environment | {"PATH": path, "no_proxy": "*"}
    assert subprocess.run(check, shell=True, env=environment, cwd=ROOT).returncode == 0


def tables_of(path):
    def value(stored):
        return json.loads(stored) if isinstance(stored, str) and stored.startswith(("{", "[")) else stored

    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row  # Two files may have a table's columns in different orders.
        names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        rows = {name: database.execute(f"SELECT * FROM {name} ORDER BY 1").fetchall() for (name,) in names}
    return {
        name: [dict(zip(row.keys(), map(value, row), strict=True)) for row in found]
        for name, found in rows.items()
    }


def test_moving_from_sqlite_to_postgresql_and_back_changes_nothing(cluster, tmp_path):
    embedded = unpack(VERSIONS[-1], tmp_path / "data")
    manage(site_environment(tmp_path), "migrate")
    cluster.manage("restore", "--replace", str(embedded))
    cluster.manage("backup", str(tmp_path / "backup"))
    before, after = tables_of(embedded), tables_of(tmp_path / "backup")
    # What is unfinished gets its time back and a new seed, so its row changes and its log grows.
    for name in ("games_match", "tourney_event"):
        before[name] = [row for row in before[name] if row["status"] == "finished"]
        after[name] = [row for row in after[name] if row["status"] == "finished"]
    for name in before:
        if name.startswith(("games_", "tourney_", "bots_", "core_user", "core_apitoken")):
            assert after[name][: len(before[name])] == before[name], name
    assert before["games_match"] and before["tourney_buxentry"]
    # New rows carry on from the highest ids.
    account = newcomer(cluster.urls[0])
    with Seat(account, account.post("matches/", opponent="computer")["id"]) as seat:
        assert seat.ask({"type": "ready"})["type"] == "ack"


def test_the_cluster_backs_itself_up(cluster):
    newcomer(cluster.urls[0])
    backups = cluster.folder / "data/backups"
    (first, *_) = wait_until(lambda: sorted(backups.glob("*-daily.sqlite3")), "a backup")
    assert tables_of(first)["core_user"]


def test_each_process_stops_cleanly_on_sigterm(cluster):
    assert Api(cluster.urls[0]).get("variants/")
    ours = [cluster.webs[1], cluster.workers["timers"], cluster.workers["bots"], cluster.sweeper]
    for process in ours:
        process.child.terminate()
    assert [process.child.wait(30) for process in ours] == [0, 0, 0, 0]
    assert "Stopped" in cluster.webs[1].output
