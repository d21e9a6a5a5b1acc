"""Embedded mode's channel layer."""

import asyncio
import uuid
from contextlib import suppress
from typing import Any

from channels.exceptions import ChannelFull
from channels.layers import BaseChannelLayer

Message = dict[str, Any]


class MemoryLayer(BaseChannelLayer):
    """A channel lasts until its receiver is cancelled, and stays in its groups for as long as that.

    Channels' own in-memory layer empties a group after a day, scans every channel for expired messages on
    every call, and starts a task for each recipient.
    """

    extensions = ["groups"]

    def __init__(self, **config: Any) -> None:
        super().__init__(**config)
        self._queues: dict[str, asyncio.Queue[Message]] = {}
        self._groups: dict[str, set[str]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None

    async def new_channel(self, prefix: str = "specific") -> str:
        self._loop = asyncio.get_running_loop()
        channel = f"{prefix}.memory!{uuid.uuid4().hex}"
        self._queues[channel] = asyncio.Queue(self.capacity)
        return channel

    async def send(self, channel: str, message: Message) -> None:
        try:
            with suppress(KeyError):
                self._queues[channel].put_nowait(message)
        except asyncio.QueueFull:
            raise ChannelFull(channel) from None

    async def receive(self, channel: str) -> Message:
        try:
            return await self._queues[channel].get()
        except asyncio.CancelledError:
            del self._queues[channel]
            raise

    async def group_add(self, group: str, channel: str) -> None:
        self._groups.setdefault(group, set()).add(channel)

    async def group_discard(self, group: str, channel: str) -> None:
        members = self._groups.get(group, set())
        members.discard(channel)
        if not members:
            self._groups.pop(group, None)

    async def group_send(self, group: str, message: Message) -> None:
        self._deliver(group, message)

    def post(self, group: str, message: Message) -> None:
        """`group_send` from any thread, without waiting."""
        if self._loop:
            with suppress(RuntimeError):  # The server has stopped.
                self._loop.call_soon_threadsafe(self._deliver, group, message)

    def _deliver(self, group: str, message: Message) -> None:
        for channel in self._groups.get(group, ()):
            with suppress(KeyError, asyncio.QueueFull):
                self._queues[channel].put_nowait(message)
