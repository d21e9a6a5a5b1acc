"""One peer that stops reading, on real sockets to a real uvicorn."""

import asyncio
import json
import socket
from contextlib import asynccontextmanager
from itertools import count

import pytest
import uvicorn
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from barpoint.asgi import application
from barpoint.runtime import live
from barpoint.runtime.sockets import TRY_AGAIN, Socket


@pytest.fixture(autouse=True)
def _large_fragment_that_keeps_changing(monkeypatch):
    numbers = count()
    fragment = live.Fragment(lambda key: f"{next(numbers):<250000}", may_see=None, every=0.001)
    monkeypatch.setitem(live._fragments, "large", fragment)
    monkeypatch.setattr(live, "SHORTEST_GAP", 0)


@asynccontextmanager
async def serving():
    """Yields a function that opens a viewer's socket."""
    config = uvicorn.Config(application, lifespan="off", ws="websockets-sansio", log_config=None)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"ws://127.0.0.1:{listener.getsockname()[1]}/ws/live/large/0/"
        running = asyncio.create_task(server.serve([listener]))
        try:
            async with asyncio.timeout(60):
                yield lambda: connect(address, proxy=None, compression=None, close_timeout=0)
        finally:
            server.should_exit = True
            await running


async def next_number(viewer):
    return int(json.loads(await viewer.recv())["parts"][0])


def test_a_viewer_who_stops_reading_is_dropped_while_the_others_carry_on():
    async def watch():
        async with serving() as open_viewer, open_viewer() as stuck, open_viewer() as reader:
            await stuck.recv()
            stuck.transport.pause_reading()
            seen = [await next_number(reader)]
            while len(live.Audience.all["large", 0].viewers) == 2:
                seen.append(await next_number(reader))
            assert seen == list(range(seen[0], seen[-1] + 1))
            assert len(Socket.open_sockets) == 1

            stuck.transport.resume_reading()
            with pytest.raises(ConnectionClosed) as closed:
                while True:
                    await stuck.recv()
            assert closed.value.rcvd.code == TRY_AGAIN
            async with open_viewer() as returned:
                assert await next_number(returned) >= seen[-1]

    asyncio.run(watch())


def test_sending_to_a_stuck_socket_never_waits():
    """Heartbeats go to the sockets of every table in turn."""

    async def flood():
        async with serving() as open_viewer, open_viewer() as stuck:
            await stuck.recv()
            stuck.transport.pause_reading()
            (its_end,) = Socket.open_sockets
            while Socket.open_sockets:
                with pytest.raises(StopIteration):
                    its_end.send_text("x" * 100_000).send(None)
                await asyncio.sleep(0)

    asyncio.run(flood())
