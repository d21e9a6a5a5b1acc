"""The load test's yardstick: a consumer that locks a row, inserts one and broadcasts, and no more.

It runs on the same server, channel layer and kept connections as the product.
"""

import os
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "barpoint.settings")
django.setup()

from channels.generic.websocket import AsyncWebsocketConsumer  # noqa: E402
from django.db import transaction  # noqa: E402

from barpoint.core.timekeeping import now  # noqa: E402
from barpoint.runtime.publish import layer  # noqa: E402
from barpoint.runtime.threads import SOCKETS  # noqa: E402
from games.models import Match, Remark  # noqa: E402


@transaction.atomic
def _store(match_id: int, text: str) -> None:
    match = Match.objects.select_for_update().get(pk=match_id)
    Remark.objects.create(match=match, kind=Remark.Kind.NOTE, typed=text, after_action=0, at=now())


class Bare(AsyncWebsocketConsumer):
    async def dispatch(self, message: Any) -> None:
        await getattr(self, message["type"].replace(".", "_"))(message)

    async def connect(self) -> None:
        self.match_id = int(self.scope["path"].strip("/"))
        await layer().group_add(f"bare.{self.match_id}", self.channel_name)
        await self.accept()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        await SOCKETS.run(_store, self.match_id, text_data or "")
        await layer().group_send(f"bare.{self.match_id}", {"type": "relay", "text": text_data})

    async def relay(self, event: dict[str, str]) -> None:
        await self.send(event["text"])


application = Bare.as_asgi()
