"""Cluster mode without Docker: the commands that docker-compose.yml names, as local processes."""

import secrets
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import yaml

import barpoint

from .processes import Process, Web, free_port, manage, site_environment
from .servers import Postgres, Redis

COMPOSE_FILE = Path(barpoint.__file__).parents[1] / "docker-compose.yml"
WORKERS = ("timers", "bots", "reviews", "notices")


class Worker(Process):
    """Ready once its log says so. It may have said so in an earlier life."""

    def __init__(self, command: list[str], log: Path, environment: dict[str, str], greeting: str) -> None:
        super().__init__(command, log, environment)
        self.greeting, self.lives = greeting, 0

    def launch(self) -> None:
        self.lives = self.output.count(self.greeting) if self.log.exists() else 0
        super().launch()

    def is_ready(self) -> bool:
        return self.output.count(self.greeting) > self.lives


class Cluster:
    def __init__(self, folder: Path, compose_file: Path = COMPOSE_FILE, **variables: str) -> None:
        self.folder, self.variables = folder, variables
        self.services = yaml.safe_load(compose_file.read_text())["services"]
        self._running = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as running:
            self.redis = running.enter_context(Redis(self.folder, self._command("redis")[1:]))
            self.postgres = running.enter_context(Postgres(self.folder))
            addresses = {"DATABASE_URL": self.postgres.url, "REDIS_URL": self.redis.url}
            secret = {"BARPOINT_SECRET_KEY": secrets.token_hex(32)}
            self.environment = site_environment(self.folder, **addresses, **secret, **self.variables)
            subprocess.run(self._command("migrate"), env=self.environment, check=True, capture_output=True)
            self.webs = [self._web(name) for name in self.services if name.startswith("web")]
            self.workers = {name: self._worker(name, " ready.") for name in WORKERS}
            self.sweeper = self._worker("sweeper", "Sweeping")
            ours = [*self.webs, *self.workers.values(), self.sweeper]
            self.processes: list[Process] = [*ours, self.redis, self.postgres]
            for process in ours:
                running.callback(process.kill)
                process.launch()
            for process in ours:
                process.wait_until_ready()
            self._running = running.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._running.close()

    @property
    def urls(self) -> list[str]:
        return [web.url for web in self.webs]

    def manage(self, *arguments: str) -> str:
        return manage(self.environment, *arguments)

    def stop_barpoint(self) -> list[Process]:
        """Returns what is left running."""
        for process in self.processes[:-2]:
            process.kill()
        return [self.redis, self.postgres]

    def _command(self, service: str) -> list[str]:
        words = shlex.split(self.services[service]["command"])
        program = 3 if words[0] == "nice" else 0
        if words[program] in ("barpoint", "celery"):
            words[program:program] = sys.executable, "-m"
        return words

    def _web(self, service: str) -> Web:
        # Of two values for one option, the later holds.
        port = free_port()
        command = [*self._command(service), "--host", "127.0.0.1", "--port", str(port)]
        return Web(command, self.folder / f"{service}.log", self.environment, port)

    def _worker(self, service: str, greeting: str) -> Worker:
        return Worker(self._command(service), self.folder / f"{service}.log", self.environment, greeting)
