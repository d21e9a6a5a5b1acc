"""A cluster's channel layer."""

import logging
import os
import threading
from queue import SimpleQueue
from typing import Any

from channels_redis.pubsub import RedisPubSubChannelLayer, RedisPubSubLoopLayer
from redis import RedisError

from .redis_client import redis_client

logger = logging.getLogger(__name__)

Outbox = SimpleQueue[tuple[str, bytes]]


class RedisLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    """Sends all waiting broadcasts in one round trip.

    `group_send` makes one for each, in turn, on the event loop. Under load they fall behind the answers, so
    clients take them for lost and ask for whole states, which adds to the load.
    """

    def __init__(self, **config: Any) -> None:
        super().__init__(**config)
        # The layer names a group's channel only through a running event loop, which `post` may not have.
        self._channel_of = RedisPubSubLoopLayer(**config)._get_group_channel_name
        self._outboxes: dict[int, Outbox] = {}
        """By process id, since a forked worker inherits no thread."""
        self._starting = threading.Lock()

    def post(self, group: str, message: dict[str, Any]) -> None:
        """`group_send` from any thread, without waiting."""
        with self._starting:
            if not (outbox := self._outboxes.get(os.getpid())):
                outbox = self._outboxes[os.getpid()] = Outbox()
                threading.Thread(target=_send_from, args=[outbox], name="publish", daemon=True).start()
        outbox.put((self._channel_of(group), self.serialize(message)))


def _send_from(outbox: Outbox) -> None:
    while True:
        waiting = [outbox.get(), *(outbox.get() for _ in range(outbox.qsize()))]
        try:
            with redis_client().pipeline(transaction=False) as pipeline:
                for channel, message in waiting:
                    pipeline.publish(channel, message)
                pipeline.execute()
        except RedisError as error:
            logger.warning("%d broadcasts were lost: %s", len(waiting), error)
