"""What waits to be sent on one socket, so that a peer who stops reading holds up nobody else."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

MAX_WAITING_MESSAGES = 500
MAX_WAITING_CHARACTERS = 2**21


class SendQueue:
    def __init__(self, send: Callable[[Any], Awaitable[None]]) -> None:
        self._send = send
        self._waiting: deque[dict[str, Any]] = deque()
        self._characters = 0
        self._sender: asyncio.Task[None] | None = None
        self._is_closed = False

    @property
    def is_full(self) -> bool:
        """One message of any size fits, since a large page is sent whole."""
        return len(self._waiting) >= MAX_WAITING_MESSAGES or self._characters >= MAX_WAITING_CHARACTERS

    def put(self, text: str) -> None:
        self._add({"type": "websocket.send", "text": text})

    def close(self, code: int) -> None:
        """Close the socket after what is waiting, and take nothing more."""
        self._add({"type": "websocket.close", "code": code})
        self._is_closed = True

    def clear(self) -> None:
        if not self._is_closed:
            self._waiting.clear()
            self._characters = 0

    def _add(self, message: dict[str, Any]) -> None:
        if self._is_closed:
            return
        self._waiting.append(message)
        self._characters += len(message.get("text", ""))
        if self._sender is None:
            self._sender = asyncio.create_task(self._send_all())

    async def _send_all(self) -> None:
        while self._waiting:
            message = self._waiting.popleft()
            self._characters -= len(message.get("text", ""))
            # The peer may have gone while this was on its way; its disconnect message follows.
            with suppress(OSError, RuntimeError):
                await self._send(message)
        self._sender = None
