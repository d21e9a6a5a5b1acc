"""Live pages use the core's one socket for fragments, so events need none of their own."""

from typing import Any

websocket_urlpatterns: list[Any] = []
