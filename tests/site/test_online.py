"""`barpoint online`, with a temporary folder for a root, and made-up DNS and services."""

import socket
import stat
import subprocess
from io import StringIO
from ipaddress import ip_address

import pytest
from django.core.management import CommandError, call_command

from barpoint.core.configuration.current import current_site
from barpoint.site.management.commands.online import Command
from barpoint.site.online.machine import Machine
from tests.support import ROOT, program
from tools.sites.processes import free_port

pytestmark = pytest.mark.skipif(not hasattr(socket, "AF_NETLINK"), reason="The command is for Linux")
# Only compared, and never connected to. The addresses that are kept for examples do not count as public.
OURS, THEIRS, OUR_SIX = "11.0.0.1", "11.0.0.2", "2400::1"


class Computer(Machine):
    user = "keeper"

    def __init__(self, root):
        self.root, self.commands, self.silent = root, [], set()
        self.programs, self.running, self.ports = {"sudo", "caddy"}, set(), set()
        self.own, self.dns = ["127.0.0.1", OURS], [OURS]
        (root / "run/systemd/system").mkdir(parents=True)

    def has_program(self, name):
        return name in self.programs

    def is_running(self, service):
        return service in self.running

    def is_taken(self, port):
        return port in self.ports

    def own_addresses(self):
        return set(map(ip_address, self.own))

    def look_up(self, domain):
        return set(map(ip_address, self.dns))

    def as_root(self, *command):
        if command[0] == "install":
            assert command[-1].startswith(str(self.root))
            subprocess.run(command, check=True)
        else:
            self.commands.append(" ".join(command))

    def wait_for(self, address, seconds):
        return TimeoutError("timed out") if address in self.silent else None

    @property
    def is_untouched(self):
        return not self.commands and not (self.root / "etc").exists()


@pytest.fixture
def computer(tmp_path):
    return Computer(tmp_path)


@pytest.fixture
def online(db, computer, settings):
    settings.ALLOWED_HOSTS = ["testserver"]

    def run(*arguments):
        command, printed = Command(), StringIO()
        command.machine = computer
        try:
            call_command(command, *(arguments or ("club.example.org", "--yes")), stdout=printed)
        except CommandError as error:
            return f"{printed.getvalue()}Failed: {error}"
        return printed.getvalue()

    return run


def test_it_writes_what_it_showed_and_starts_both_services(online, computer, settings):
    printed = online("https://Club.Example.org/", "--yes", "--port", "8123")
    for path in ("systemd/system/barpoint.service", "caddy/barpoint.caddy", "caddy/Caddyfile"):
        lines = computer.read(f"/etc/{path}").splitlines()
        assert f"/etc/{path}:" in printed and lines and all(line in printed for line in lines)
    assert "club.example.org {\n\treverse_proxy 127.0.0.1:8123 {" in computer.read(
        "/etc/caddy/barpoint.caddy"
    )
    unit = computer.read("/etc/systemd/system/barpoint.service")
    assert "User=keeper" in unit and f"BARPOINT_DATA_DIR={settings.DATA_DIR}" in unit
    assert "BARPOINT_URL=https://club.example.org" in unit
    assert str(ROOT / "scripts/run") in unit and "serve --port 8123" in unit
    assert {"systemctl enable barpoint", "systemctl enable caddy"} <= set(computer.commands)
    assert all(f"sudo {command}" in printed for command in computer.commands)
    assert current_site().address == "https://club.example.org"
    assert "site admin: https://club.example.org/first-admin/" in printed and "Failed" not in printed


@pytest.mark.parametrize(("answer", "goes_ahead"), [("", False), ("no", False), ("Yes", True)])
def test_it_asks_first(online, computer, monkeypatch, answer, goes_ahead):
    monkeypatch.setattr("builtins.input", lambda question: answer)
    online("club.example.org")
    assert computer.is_untouched != goes_ahead


def test_a_second_run_keeps_caddys_other_sites(online, computer):
    computer.write("/etc/caddy/Caddyfile", "other.example.org {\n}", "644")
    online()
    computer.running, computer.ports = {"caddy", "barpoint"}, {80, 443, 8000}
    assert "Failed" not in online()
    assert (
        computer.read("/etc/caddy/Caddyfile") == "other.example.org {\n}\nimport /etc/caddy/barpoint.caddy\n"
    )


def test_the_terminals_settings_reach_the_service_and_stay_secret(online, computer, monkeypatch):
    monkeypatch.setenv("EMAIL_URL", 'smtps://ann:hunter"2@mail.example')
    assert "hunter" not in online()
    assert 'EMAIL_URL="smtps://ann:hunter\\"2@mail.example"' in computer.read("/etc/barpoint.env")
    assert stat.S_IMODE((computer.root / "etc/barpoint.env").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("state", "words", "stops"),
    [
        ({}, "leads to this computer", False),
        ({"dns": []}, "leads nowhere yet", True),
        ({"dns": [THEIRS]}, f"leads to {THEIRS}, but this computer is {OURS}", True),
        ({"dns": [OURS, "2400::2"], "own": [OURS, OUR_SIX]}, "leads to 2400::2, but", True),
        ({"dns": [THEIRS], "own": ["192.168.1.5", OUR_SIX]}, "must pass ports 80 and 443 on", False),
        ({"dns": ["192.168.1.5"], "own": ["192.168.1.5"]}, "which the internet cannot reach", False),
        ({"dns": ["127.0.1.1"]}, "which the internet cannot reach", False),
        ({"ports": {443}}, "is using port 443", True),
        ({"ports": {8000}}, "stop it with Ctrl-C", True),
        ({"programs": {"sudo"}}, "sudo apt install caddy", True),
        ({"user": "root"}, "should not run as root", True),
    ],
)
def test_it_says_what_is_in_the_way(online, computer, state, words, stops):
    vars(computer).update(state)
    printed = online()
    assert words in printed and ("Failed" in printed) == computer.is_untouched == stops


def test_another_system_is_told_so(online, computer):
    (computer.root / "run/systemd/system").rmdir()
    assert "only on Linux with systemd" in online() and computer.is_untouched


@pytest.mark.parametrize("typed", ["localhost", "192.0.2.7", "club.example.org/events", "my club.org"])
def test_only_a_domain_is_taken(online, computer, typed):
    assert "Give a name that you own" in online(typed, "--yes") and computer.is_untouched


@pytest.mark.parametrize(
    ("silent", "advice"),
    [
        ("http://127.0.0.1:8000", "journalctl -u barpoint"),
        ("https://club.example.org", "open ports 80 and 443"),
    ],
)
def test_it_says_where_to_look_if_the_site_does_not_answer(online, computer, silent, advice):
    computer.silent = {silent}
    assert advice in online().partition("Failed")[2]


def test_systemd_can_read_the_service_whatever_the_folder_is_called(online, computer, settings, tmp_path):
    settings.DATA_DIR = tmp_path / 'Club "night" é 100%'
    online()
    unit = computer.root / "etc/systemd/system/barpoint.service"
    done = subprocess.run([program("systemd-analyze"), "verify", unit], capture_output=True, text=True)
    assert done.returncode == 0 and "barpoint.service" not in done.stderr
    assert 'Club \\"night\\" é 100%%"' in unit.read_text()


def test_a_real_port_is_found_taken_and_a_silent_one_is_reported():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert Machine().is_taken(listener.getsockname()[1])
    port = free_port()
    assert not Machine().is_taken(port) and Machine().wait_for(f"http://127.0.0.1:{port}", 0)
