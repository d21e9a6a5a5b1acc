"""Broadcasts to sockets, from any thread or process. A broadcast is a hint and may be lost."""

import asyncio
import json
import logging
import os
import threading
from collections.abc import Mapping
from functools import partial
from typing import Any

from channels.layers import BaseChannelLayer, get_channel_layer
from django.db import transaction

logger = logging.getLogger(__name__)

_loops: dict[int, asyncio.AbstractEventLoop] = {}
"""By process id, since a forked worker inherits no running loop."""
_starting = threading.Lock()
_encoder = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def encode(message: Mapping[str, Any]) -> str:
    return _encoder.encode(message)


def layer() -> BaseChannelLayer:
    found = get_channel_layer()
    assert found is not None
    return found


def publish(group: str, message: Mapping[str, Any]) -> None:
    """Send `message` to every socket in `group`, once the current transaction commits."""
    transaction.on_commit(partial(_hand_over, group, encode(message)))


def publish_on_running_loop() -> None:
    """In a web process: the in-memory layer wakes only sockets on the loop that sends."""
    _loops[os.getpid()] = asyncio.get_running_loop()


def _hand_over(group: str, text: str) -> None:
    with _starting:
        loop = _loops.get(os.getpid())
        if loop is None or loop.is_closed():
            loop = _loops[os.getpid()] = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name="publish", daemon=True).start()
    asyncio.run_coroutine_threadsafe(_send(group, text), loop)


async def _send(group: str, text: str) -> None:
    try:
        await layer().group_send(group, {"type": "relay", "text": text})
    except Exception as error:
        logger.warning("A broadcast to %s was lost: %s", group, error)
