"""The files and commands that put a site online."""

import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

import barpoint

from .machine import Machine

CADDYFILE, CADDY_SITE = "/etc/caddy/Caddyfile", "/etc/caddy/barpoint.caddy"
SERVICE, VARIABLES = "/etc/systemd/system/barpoint.service", "/etc/barpoint.env"
START_BARPOINT = [
    ("systemctl", "daemon-reload"),
    ("systemctl", "enable", "barpoint"),
    ("systemctl", "restart", "barpoint"),
]
START_CADDY = [("systemctl", "enable", "caddy"), ("systemctl", "reload-or-restart", "caddy")]

UNIT = """\
[Unit]
Description=Barpoint
Wants=network-online.target
After=network-online.target

[Service]
User={user}
Environment={environment}
EnvironmentFile=-{variables}
ExecStart={command}
Restart=always
RestartSec=5
# The server stops its own children.
KillMode=mixed
NoNewPrivileges=true

[Install]
WantedBy=multi-user.target
"""


class File(NamedTuple):
    path: str
    text: str
    is_private: bool = False

    @property
    def shown(self) -> str:
        return re.sub(r"=.*", "=…", self.text) if self.is_private else self.text


def files(machine: Machine, domain: str, port: int) -> list[File]:
    planned = [File(SERVICE, _unit(machine.user, domain, port)), File(CADDY_SITE, caddy_site(domain, port))]
    # Caddy may have other sites, so its own file only gains a line.
    present, line = machine.read(CADDYFILE), f"import {CADDY_SITE}"
    if line not in present.splitlines():
        planned.append(File(CADDYFILE, f"{present}\n{line}\n"))
    if variables := _variables():
        planned.append(File(VARIABLES, variables, is_private=True))
    return planned


def caddy_site(domain: str, port: int) -> str:
    """The cluster's Caddy reads the same file, and fills it in from its environment."""
    text = Path(__file__).with_name("Caddyfile").read_text(encoding="utf-8")
    return text.replace("{$BARPOINT_URL}", domain).replace("{$BARPOINT_UPSTREAMS}", f"127.0.0.1:{port}")


def _unit(user: str, domain: str, port: int) -> str:
    # A download's own script installs the packages that an upgrade needs.
    script = Path(barpoint.__file__).parents[1] / "scripts/run"
    start = ["/bin/sh", str(script)] if script.exists() else [sys.executable, "-m", "barpoint"]
    command = " ".join(_word(word).replace("$", "$$") for word in [*start, "serve", "--port", str(port)])
    # The address goes with Caddy's, whatever a backup that is restored here says.
    environment = _word(f"BARPOINT_DATA_DIR={settings.DATA_DIR}") + f" BARPOINT_URL=https://{domain}"
    return UNIT.format(user=user, environment=environment, variables=VARIABLES, command=command)


def _variables() -> str:
    """This terminal's settings, so that the service is the same site."""
    ours = ("BARPOINT_", "DATABASE_URL", "EMAIL_URL")
    names = {name for name in os.environ if name.startswith(ours)} - {"BARPOINT_DATA_DIR", "BARPOINT_URL"}
    return "".join(f"{name}={_quoted(os.environ[name])}\n" for name in sorted(names))


def _quoted(text: str) -> str:
    return '"{}"'.format(text.replace("\\", "\\\\").replace('"', '\\"'))


def _word(text: str) -> str:
    """As systemd.syntax(7) reads it."""
    return text if re.fullmatch(r"[\w/.=-]+", text, re.ASCII) else _quoted(text).replace("%", "%%")
