"""Starting, stopping and killing an embedded server."""

import asyncio
import os
import shutil
import signal
import socket
import sqlite3
import stat
from contextlib import ExitStack, closing
from functools import partial
from types import SimpleNamespace

import psutil
import pytest

from barpoint.site import serving
from tests.support import PASSWORD
from tests.support.server import Server
from tests.support.sockets import Line
from tools.drill.drill import Drill, Fault
from tools.sites.api import Api, direct
from tools.sites.processes import manage, site_environment, wait_until

pytestmark = pytest.mark.server
posix_only = pytest.mark.skipif(
    os.name != "posix", reason="Windows has neither these signals nor these limits"
)


@posix_only
@pytest.mark.slow
def test_a_first_start_with_the_demo_and_a_clean_stop(tmp_path):
    with Server(tmp_path, "--demo", is_first_start=True) as server:
        assert f"Barpoint is at {server.url}/" in server.output
        assert direct.open(server.output.split("site admin: ")[1].split()[0]).status == 200
        assert stat.S_IMODE((tmp_path / "data/secret").stat().st_mode) == 0o600
        api = Api(server.url)
        assert {api.get(f"events/{number}/")["status"] for number in (1, 2)} == {"running", "registering"}
        wait_until(lambda: api.get("matches/"), "computers to play")
        family = server.family
    assert "Stopped" in server.output and "Traceback" not in server.output
    wait_until(
        lambda: all(not p.is_running() or p.status() == "zombie" for p in family), "its children to end"
    )


@pytest.mark.slow
def test_a_second_server_on_the_same_data_or_port_is_refused(server, tmp_path):
    with pytest.raises(RuntimeError, match="already running on"):
        server.manage("serve", "--port", "0")
    with pytest.raises(RuntimeError, match=f"Cannot listen on 127.0.0.1 port {server.port}"):
        manage(site_environment(tmp_path), "serve", "--port", str(server.port))


@pytest.mark.slow
def test_an_event_outlives_sigkill_and_an_hour_of_darkness(tmp_path):
    with Server(tmp_path, BARPOINT_SHOW_SECONDS="0") as server:

        def kill_and_restart():
            server.kill()
            server.environment["BARPOINT_TEST_SECONDS_AHEAD"] = "3600"
            server.start()

        drill = Drill(server, people=2, bots=2, rounds=2)
        asyncio.run(drill.run([Fault("SIGKILL", kill_and_restart)], seconds=240))
        assert list(drill.violations()) == []
        assert "The site was down for 36" in server.output


@posix_only
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_after_a_stop_the_database_file_alone_holds_everything(tmp_path, request, how):
    # A signal that is ignored here, as under nohup, would be ignored by the server too.
    request.addfinalizer(partial(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_DFL)))
    with Server(tmp_path) as server:
        for number in range(5):
            Api(server.url).sign_up(f"player-{number}", PASSWORD)
        os.killpg(server.child.pid, getattr(signal, how))  # As a terminal does: to its children too.
        assert server.child.wait(60) == 0
    assert "Traceback" not in server.output and "Warning" not in server.output
    with closing(sqlite3.connect(shutil.copy(tmp_path / "data/barpoint.sqlite3", tmp_path))) as copy:
        assert copy.execute("SELECT count(*) FROM core_user").fetchone() == (5,)


@posix_only
def test_a_macs_open_file_limit_does_not_limit_the_sockets(tmp_path):
    server = Server(tmp_path)
    server.command = ["sh", "-c", 'ulimit -Sn 64 && exec "$@"', "sh", *server.command]
    with server, ExitStack() as viewers:
        for _ in range(80):
            viewers.enter_context(Line(server.url, "/ws/live/events/0/")).hear("patch")
        assert Api(server.url).get("variants/")


def test_a_network_that_is_joined_later_is_answered(client, db, settings, monkeypatch):
    settings.ALLOWED_HOSTS = ["localhost"]
    interfaces = {"lo": ["127.0.0.1"], "dock": ["169.254.1.1"]}

    def addresses():
        return {
            name: [SimpleNamespace(family=socket.AF_INET, address=address) for address in found]
            for name, found in interfaces.items()
        }

    def status(host):
        return client.get("/", headers={"Host": f"{host}:8000"}).status_code

    monkeypatch.setattr(psutil, "net_if_addrs", addresses)
    serving.allow_new_hosts("0.0.0.0")
    assert status("192.0.2.7") == 400
    interfaces["wifi"] = ["192.0.2.7"]
    assert serving.allow_new_hosts("0.0.0.0") == ["192.0.2.7"] == serving.reachable_hosts("0.0.0.0")[:1]
    assert (status("192.0.2.7"), status("192.0.2.8")) == (200, 400)
