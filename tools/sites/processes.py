"""Starting, stopping and killing the processes of a throwaway site."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self, TypeVar

import psutil

import barpoint

from .api import direct

T = TypeVar("T")

BARPOINT = (sys.executable, "-m", "barpoint")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
        return port


def wait_until(probe: Callable[[], T], what: str, seconds: float = 120) -> T:
    deadline = time.monotonic() + seconds
    while not (answer := probe()):
        if time.monotonic() > deadline:
            raise RuntimeError(f"Gave up waiting for {what}.")
        time.sleep(0.05)
    return answer


def site_environment(folder: Path, **variables: str) -> dict[str, str]:
    """This process's environment, less anything that could point a throwaway site at a real one."""
    ours = ("BARPOINT_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    defaults = {
        "BARPOINT_DATA_DIR": str(folder / "data"),
        "BARPOINT_BOT_DELAY": "0",
        "PYTHONPATH": str(Path(barpoint.__file__).parents[1]),
    }
    return inherited | defaults | variables


class Process:
    """A command with a log file, in a process group of its own."""

    def __init__(
        self, command: Sequence[str], log: Path, environment: Mapping[str, str], user: str | None = None
    ) -> None:
        self.command, self.log, self.environment, self.user = command, log, environment, user
        self.child: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def is_ready(self) -> bool:
        raise NotImplementedError

    def start(self) -> None:
        self.launch()
        self.wait_until_ready()

    def launch(self) -> None:
        with self.log.open("ab") as log:
            self.child = subprocess.Popen(
                self.command,
                cwd="/",
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                user=self.user,
                start_new_session=True,
            )

    def wait_until_ready(self) -> None:
        def ready() -> bool:
            if self.child is None or self.child.poll() is not None:
                raise RuntimeError(f"{self.log.stem} stopped:\n{self.output[-3000:]}")
            return self.is_ready()

        wait_until(ready, self.log.stem)

    @property
    def output(self) -> str:
        return self.log.read_text(errors="replace")

    @property
    def family(self) -> list[psutil.Process]:
        assert self.child
        parent = psutil.Process(self.child.pid)
        return [parent, *parent.children(recursive=True)]

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        if self.child and self.child.poll() is None:
            self.child.send_signal(how)
            with suppress(subprocess.TimeoutExpired):
                self.child.wait(20)
        self.kill()

    def kill(self) -> None:
        if self.child:
            if sys.platform == "win32":
                subprocess.run(["taskkill", "/f", "/t", "/pid", str(self.child.pid)], capture_output=True)
            else:
                # A Mac refuses to signal a group in which everything has already ended.
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self.child.pid, signal.SIGKILL)
            self.child.wait()
            self.child = None


class Web(Process):
    def __init__(self, command: Sequence[str], log: Path, environment: Mapping[str, str], port: int) -> None:
        super().__init__(command, log, environment)
        self.port, self.url = port, f"http://127.0.0.1:{port}"

    def is_ready(self) -> bool:
        with suppress(OSError), direct.open(f"{self.url}/healthz", timeout=5):
            return True
        return False


class Embedded(Web):
    """`barpoint serve`, with its data in `folder`."""

    def __init__(self, folder: Path, *arguments: str, **variables: str) -> None:
        self.folder, port = folder, free_port()
        command = [*BARPOINT, "serve", "--port", str(port), *arguments]
        super().__init__(command, folder / "web.log", site_environment(folder, **variables), port)
        self.urls, self.processes = [self.url], [self]

    def manage(self, *arguments: str) -> str:
        return manage(self.environment, *arguments)

    def stop_barpoint(self) -> list[Process]:
        """Returns what is left running."""
        self.stop()
        return []


def manage(environment: Mapping[str, str], *arguments: str) -> str:
    done = subprocess.run([*BARPOINT, *arguments], env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"barpoint {arguments[0]} failed:\n{done.stderr[-3000:]}")
    return done.stdout
