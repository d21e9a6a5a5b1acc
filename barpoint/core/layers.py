"""Embedded mode's channel layer."""

import time

from channels.layers import InMemoryChannelLayer


class MemoryLayer(InMemoryChannelLayer):
    """Looks for expired messages once a second, where its parent scans every channel on every call."""

    _scanned_at = 0.0

    def _clean_expired(self) -> None:
        if time.monotonic() - self._scanned_at > 1:
            self._scanned_at = time.monotonic()
            super()._clean_expired()  # type: ignore[misc]
