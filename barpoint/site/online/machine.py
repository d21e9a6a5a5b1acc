"""All that going online asks of the computer and the network, so that tests can stand in for it."""

import getpass
import shutil
import socket
import subprocess
import tempfile
import time
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil

Address = IPv4Address | IPv6Address

ANSWER_SECONDS = 5


class Machine:
    root = Path("/")

    @property
    def user(self) -> str:
        return getpass.getuser()

    @property
    def has_systemd(self) -> bool:
        return (self.root / "run/systemd/system").is_dir()

    def has_program(self, name: str) -> bool:
        return shutil.which(name) is not None

    def is_running(self, service: str) -> bool:
        return subprocess.run(["systemctl", "is-active", "--quiet", service]).returncode == 0

    def is_taken(self, port: int) -> bool:
        # Only root could find out by listening on port 80.
        listeners = (one for one in psutil.net_connections("tcp") if one.status == psutil.CONN_LISTEN)
        return any(one.laddr and one.laddr.port == port for one in listeners)

    def own_addresses(self) -> set[Address]:
        return {
            ip_address(one.address)
            for interface in psutil.net_if_addrs().values()
            for one in interface
            if one.family in (socket.AF_INET, socket.AF_INET6)
        }

    def look_up(self, domain: str) -> set[Address]:
        try:
            return {ip_address(found[4][0]) for found in socket.getaddrinfo(domain, None)}
        except socket.gaierror:
            return set()

    def read(self, path: str) -> str:
        file = self.root / path.lstrip("/")
        return file.read_text(encoding="utf-8") if file.exists() else ""

    def write(self, path: str, text: str, mode: str) -> None:
        with tempfile.TemporaryDirectory() as folder:
            (draft := Path(folder) / "draft").write_text(text, encoding="utf-8")
            self.as_root("install", "-D", "-m", mode, str(draft), str(self.root / path.lstrip("/")))

    def as_root(self, *command: str) -> None:
        subprocess.run(["sudo", *command], check=True)

    def wait_for(self, address: str, seconds: float) -> OSError | None:
        """Why the site's health check does not answer at this address, if it never does."""
        deadline = time.monotonic() + seconds
        while True:
            try:
                with build_opener(ProxyHandler({})).open(f"{address}/healthz", timeout=ANSWER_SECONDS):
                    return None
            except OSError as error:
                if time.monotonic() > deadline:
                    return error
            time.sleep(1)
