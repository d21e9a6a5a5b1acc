"""What a server sees to before it answers: its data, and the addresses at which it can be reached."""

import gc
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil
from django.conf import settings
from django.core.management import CommandError
from filelock import FileLock, Timeout

from games.engine.variants import variant_classes
from games.models import Match
from tourney.formats import FORMATS
from tourney.models import Pairing, Stage

EVERY_INTERFACE = ("0.0.0.0", "::")
ADDRESS_SECONDS = 2
OPEN_FILES = (65_536, 10_240)
"""The first that the system allows. A Mac calls its hard limit endless, and refuses more than the second."""


def pace_garbage_collection() -> None:
    """Once all is loaded. A collection stops every table: young ones are kept short, and full ones rare."""
    gc.collect()
    gc.freeze()  # A full one skips what start-up made.
    gc.set_threshold(5_000, 2, 400)


def raise_open_file_limit() -> None:
    """Every socket is an open file, and a Mac starts a program with room for 256. Windows has no limit."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in OPEN_FILES:
            wanted = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            with suppress(ValueError, OSError):
                if 0 <= soft < wanted:
                    resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                return


@contextmanager
def children_deaf_to_the_terminal() -> Iterator[None]:
    """A terminal signals children too. Those started inside ignore it from birth, and end with the server."""
    numbers = [number for number in signal.Signals if number.name in ("SIGINT", "SIGHUP")]
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


@contextmanager
def stopping_quietly() -> Iterator[None]:
    """Ctrl-C, SIGTERM and a closed terminal all unwind the block, and none of them is an error."""
    # Having shut down, uvicorn raises its signal again, for these handlers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.default_int_handler)
    elif signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup has the last word.
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    with suppress(KeyboardInterrupt):
        yield


@contextmanager
def sole_use_of_data() -> Iterator[None]:
    """Embedded sockets and timers live in one process, so a second on the same data would split the site."""
    lock = FileLock(settings.DATA_DIR / "server.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise CommandError(f"A Barpoint server is already running on {settings.DATA_DIR}.") from None
    try:
        yield
    finally:
        lock.release()


def check_stored_variants() -> None:
    """Without this, the first sign of an uninstalled package would be a broken home page."""
    used = {
        key
        for model in (Match, Stage, Pairing)
        for key in model.objects.values_list("variant", flat=True).distinct()
    }
    if missing := sorted(used - {"", *variant_classes()}):
        raise CommandError(
            f"This site has played {', '.join(missing)}. Install that variant's package again."
        )
    if missing := sorted(set(Stage.objects.values_list("format", flat=True).distinct()) - set(FORMATS)):
        raise CommandError(f"This site has run {', '.join(missing)}. Install that format's package again.")


def reachable_hosts(host: str) -> list[str]:
    """What people can type to reach a server that listens on `host`, the likeliest first."""
    if host not in EVERY_INTERFACE:
        return [f"[{host}]" if ":" in host else host]
    addresses = [
        address.address
        for interface in psutil.net_if_addrs().values()
        for address in interface
        if address.family == socket.AF_INET
    ]
    name = socket.gethostname()
    # An interface with no network gives itself an address in 169.254.
    addresses.sort(key=lambda address: (address.startswith("127."), address.startswith("169.254.")))
    return [*addresses, name, f"{name.removesuffix('.local')}.local"]


def allow_new_hosts(host: str) -> list[str]:
    """Answer to the names that this machine has now, and return those that are new."""
    new = [name for name in reachable_hosts(host) if name not in settings.ALLOWED_HOSTS]
    settings.ALLOWED_HOSTS += new
    return new


def follow_addresses(host: str, announce: Callable[[str], object]) -> None:
    """A laptop may join the venue's network after the server has started."""

    def follow() -> None:
        while True:
            time.sleep(ADDRESS_SECONDS)
            with suppress(OSError):
                if new := allow_new_hosts(host):
                    announce(new[0])

    if host in EVERY_INTERFACE:
        threading.Thread(target=follow, name="addresses", daemon=True).start()
