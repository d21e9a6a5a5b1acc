"""What a server sees to before it answers: its data, and the addresses at which it can be reached."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager

import psutil
from django.conf import settings
from django.core.management import CommandError
from filelock import FileLock, Timeout

from games.engine.variants import variant_classes
from games.models import Match
from tourney.models import Event, Pairing

EVERY_INTERFACE = ("0.0.0.0", "::")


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
    """Without this, the first sign of an uninstalled package would be a broken lobby."""
    used = {
        key
        for model in (Match, Event, Pairing)
        for key in model.objects.values_list("variant", flat=True).distinct()
    }
    if missing := sorted(used - {"", *variant_classes()}):
        raise CommandError(
            f"This site has played {', '.join(missing)}. Install that variant's package again."
        )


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
    return [*sorted(addresses, key=lambda address: address.startswith("127.")), name, f"{name}.local"]
