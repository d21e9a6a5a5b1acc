"""Embedded mode's channel layer."""

import time
from contextlib import suppress
from typing import Any

from channels.exceptions import ChannelFull
from channels.layers import InMemoryChannelLayer


class MemoryLayer(InMemoryChannelLayer):
    """Its parent scans every channel for expired messages on every call, and starts a task per recipient."""

    _scanned_at = 0.0

    def _clean_expired(self) -> None:
        if time.monotonic() - self._scanned_at > 5:
            self._scanned_at = time.monotonic()
            super()._clean_expired()  # type: ignore[misc]

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        for channel in list(self.groups.get(group, ())):
            with suppress(ChannelFull):
                await self.send(channel, message)
