import asyncio
from datetime import timedelta

import pytest

from barpoint.runtime.backlog import COMMANDS
from barpoint.site.gateway import count_as_commands


def test_a_play_behind_a_slow_message_counts_from_its_own_arrival_and_no_longer_than_its_socket(clock):
    seen = []

    async def story():
        wire = asyncio.Queue()

        async def arrive(text):
            wire.put_nowait({"type": "websocket.receive", "text": text})
            for _ in range(5):
                await asyncio.sleep(0)
            clock.now += timedelta(seconds=10)

        async def consumer(scope, receive, send):
            await arrive("chat")
            await receive()
            await arrive("play")
            await arrive("more")
            seen.append(COMMANDS.oldest)
            assert (await receive())["text"] == "play"
            seen.append(COMMANDS.oldest)
            raise ZeroDivisionError

        await count_as_commands(consumer)({}, wire.get, None)

    started = clock.now
    with pytest.raises(ZeroDivisionError):
        asyncio.run(story())
    assert seen == [started, started + timedelta(seconds=10)] and COMMANDS.oldest is None
