"""Broadcasts to sockets, from any thread or process. A broadcast is a hint and may be lost."""

import json
import time
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from channels.layers import get_channel_layer
from django.db import transaction

if TYPE_CHECKING:
    from .layers import MemoryLayer
    from .redis_layer import RedisLayer

_encoder = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def encode(message: Mapping[str, Any]) -> str:
    return _encoder.encode(message)


def layer() -> "MemoryLayer | RedisLayer":
    return cast("MemoryLayer | RedisLayer", get_channel_layer())


def publish(group: str, message: Mapping[str, Any]) -> None:
    """Send `message` to every socket in `group`, once the current transaction commits."""
    transaction.on_commit(partial(_post, group, encode(message)))


def _post(group: str, text: str) -> None:
    layer().post(group, {"type": "relay", "text": text, "at": time.time()})
