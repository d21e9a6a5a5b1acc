import asyncio
import time

import pytest

from barpoint.runtime.layers import MemoryLayer
from barpoint.runtime.redis_client import redis_client
from barpoint.runtime.redis_layer import RedisLayer


def test_a_tab_that_has_been_open_for_days_still_hears_its_group(monkeypatch):
    async def listen():
        layer = MemoryLayer()
        channel = await layer.new_channel()
        await layer.group_add("table", channel)
        next_week = time.time() + 7 * 24 * 3600
        monkeypatch.setattr(time, "time", lambda: next_week)
        await layer.group_send("table", {"type": "call"})
        return await asyncio.wait_for(layer.receive(channel), 10)

    assert asyncio.run(listen()) == {"type": "call"}


def test_a_full_or_departed_member_does_not_stop_a_broadcast():
    async def broadcast():
        layer = MemoryLayer(capacity=1)
        full, departed, reading = [await layer.new_channel() for _ in range(3)]
        for channel in (full, departed, reading):
            await layer.group_add("table", channel)
        await layer.send(full, {"type": "unread"})
        receiving = asyncio.create_task(layer.receive(departed))
        await asyncio.sleep(0)
        receiving.cancel()
        await asyncio.wait([receiving])
        await layer.group_send("table", {"type": "call"})
        return await layer.receive(reading), set(layer._queues) == {full, reading}

    assert asyncio.run(broadcast()) == ({"type": "call"}, True)


@pytest.mark.parametrize("kind", ["memory", "redis"])
def test_what_threads_post_reaches_its_group_in_order(kind, request, settings):
    if kind == "redis":
        request.getfixturevalue("redis")

    async def listen():
        layer = RedisLayer(hosts=[settings.REDIS_URL], prefix="own") if kind == "redis" else MemoryLayer()
        channel = await layer.new_channel()
        await layer.group_add("table", channel)
        while kind == "redis" and len(redis_client().pubsub_channels()) < 2:
            await asyncio.sleep(0)
        await asyncio.to_thread(
            lambda: [layer.post(group, {"n": n}) for n in range(50) for group in ("other", "table")]
        )
        return [(await layer.receive(channel))["n"] for _ in range(50)]

    assert asyncio.run(asyncio.wait_for(listen(), 60)) == list(range(50))
