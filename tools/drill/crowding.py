"""The drill's faults that come from clients: one who stops reading, and far too many."""

import asyncio
import json
import socket
import time
from contextlib import AsyncExitStack
from itertools import cycle
from urllib.parse import urlsplit

from websockets.asyncio.client import ClientConnection, connect

from ..load.visitors import Visit, summary, visit
from ..sites.api import Api
from ..sites.clients import open_socket

PATIENCE_SECONDS = 25
"""Less than the server's pings take to drop a silent client, which would hide the fault."""
READERS, DOWNLOADERS, SPECTATORS = 300, 12, 100


class Harmed(Exception):
    """Other people were made to suffer for a fault."""


async def stuck_viewers(director: Api) -> None:
    """Beside a viewer and a spectator who have stopped reading, others still get updates and heartbeats."""
    event = director.post("events/", name="Watched", format="swiss", match_points="1", venue="in-person")[
        "id"
    ]
    table = director.post("matches/", opponent="open")["id"]
    paths = f"/ws/live/event/{event}/", f"/ws/matches/{table}/"
    async with AsyncExitStack() as sockets:
        for path in paths:
            sockets.callback((await _stop_reading(director.url, path)).transport.abort)
        viewer, spectator = [
            await sockets.enter_async_context(open_socket(director.url, path)) for path in paths
        ]
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                for name in ("First Entrant", "Second Entrant"):
                    await asyncio.to_thread(director.post, f"events/{event}/entrants/", name=name)
                    await _hear(viewer, name)
                    await _hear(spectator, '"heartbeat"')
        except TimeoutError:
            raise Harmed("A client who stopped reading held up other people's updates.") from None


async def _stop_reading(url: str, path: str) -> ClientConnection:
    address = urlsplit(url)
    line = socket.socket()
    # Loopback's own buffers would take megabytes to fill.
    line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    line.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
    line.connect((address.hostname, address.port))
    client = await connect(f"ws://{address.netloc}{path}", sock=line, ping_interval=None)
    await client.recv()
    client.transport.pause_reading()
    for _ in range(90):  # Each is refused, and its long id comes back with the refusal.
        await client.send(json.dumps({"id": "x" * 4000}))
    await asyncio.sleep(1)
    return client


async def _hear(client: ClientConnection, text: str) -> None:
    while text not in await client.recv(decode=True):
        pass


async def overload(director: Api, urls: list[str], event: str, seconds: float) -> None:
    """Readers, downloaders and spectators ask without a pause. All are answered, or told when to return."""
    table = director.post("matches/", opponent="open")["id"]
    until, places = time.monotonic() + seconds, cycle(urls)
    visits: list[Visit] = []

    async def browse(url: str) -> None:
        while time.monotonic() < until:
            visits.append(answer := await visit(url))
            await asyncio.sleep(0 if answer.status == 200 else 1)

    async def spectate(url: str) -> None:
        async with open_socket(url, f"/ws/matches/{table}/") as client:
            while time.monotonic() < until:
                await client.send('{"type": "sync"}')
                await _hear(client, '"state"')
                await asyncio.sleep(0.05)

    await asyncio.gather(
        *(browse(f"{next(places)}/{event}") for _ in range(READERS)),
        *(browse(f"{next(places)}/{event}export.json") for _ in range(DOWNLOADERS)),
        *(spectate(next(places)) for _ in range(SPECTATORS)),
    )
    if not all(answer.status == 200 or (answer.status == 503 and answer.retry_after) for answer in visits):
        raise Harmed(f"Under overload, the answers were: {summary(visits)}.")
