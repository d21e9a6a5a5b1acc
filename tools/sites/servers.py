"""A PostgreSQL and a Redis of one's own, on loopback and on free ports."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg
import redis

from .processes import Process, free_port


class MissingProgram(Exception):
    pass


def find_program(name: str) -> str:
    # Debian keeps PostgreSQL's programs off the path.
    folders = [os.environ["PATH"], *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))]
    if found := shutil.which(name, path=os.pathsep.join(folders)):
        return found
    raise MissingProgram(f"{name} is not installed.")


class Postgres(Process):
    def __init__(self, log_folder: Path, *options: str) -> None:
        programs = find_program("initdb"), find_program("postgres")
        user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        self.folder = Path(tempfile.mkdtemp(prefix="barpoint-postgres-"))
        password, port, data = secrets.token_hex(8), free_port(), str(self.folder / "data")
        (self.folder / "password").write_text(password)
        if user:
            shutil.chown(self.folder, user)
        initdb = [programs[0], data, "-U", "barpoint", "-E", "UTF8", "--locale", "C.UTF-8", "--no-sync"]
        initdb += ["--auth", "scram-sha-256", "--pwfile", "password"]
        subprocess.run(initdb, user=user, cwd=self.folder, check=True, capture_output=True)
        self.url = f"postgres://barpoint:{password}@127.0.0.1:{port}/postgres"
        command = [programs[1], "-D", data, "-h", "127.0.0.1", "-p", str(port), "-k", "", *options]
        super().__init__(command, log_folder / "postgres.log", {"LC_ALL": "C"}, user)

    def is_ready(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True
        return False

    def stop(self, how: signal.Signals = signal.SIGINT) -> None:
        """SIGINT is its fast shutdown; SIGQUIT stops it as a crash would."""
        super().stop(how)

    def __exit__(self, *error: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)


class Redis(Process):
    def __init__(self, log_folder: Path, options: list[str]) -> None:
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        self.client = redis.Redis.from_url(self.url, retry=None)
        command = [find_program("redis-server"), *options, "--bind", "127.0.0.1", "--port", str(port)]
        super().__init__(command, log_folder / "redis.log", {})

    def is_ready(self) -> bool:
        with suppress(redis.RedisError):
            return bool(self.client.ping())
        return False
