"""What is done to a request or a socket's message before Django or Channels sees it."""

import asyncio
import json
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from typing import Any

from barpoint.core.errors import NotFound, TooLarge
from barpoint.core.limits import MAX_REQUEST_BYTES
from barpoint.runtime.backlog import COMMANDS
from barpoint.runtime.sockets import Socket

from .backups import uploads

Application = Callable[[Any, Any, Any], Awaitable[None]]

READ_AHEAD = 8


class NoSuchSocket(Socket):
    async def opened(self, **route: Any) -> None:
        raise NotFound("There is no socket at this address.")


def count_as_commands(application: Application) -> Application:
    """A socket's messages are in the backlog from their arrival until the consumer asks for the next one.

    A consumer reads one message at a time, so a play could otherwise wait unseen behind a line of chat.
    """

    async def counted(scope: Any, receive: Any, send: Any) -> None:
        arrived: asyncio.Queue[Any] = asyncio.Queue(READ_AHEAD)
        unfinished: deque[ExitStack] = deque()
        is_handling = False

        async def read_ahead() -> None:
            while True:
                message = await receive()
                unfinished.append(ExitStack())
                unfinished[-1].enter_context(COMMANDS.waiting())
                await arrived.put(message)
                if message["type"] == "websocket.disconnect":
                    return

        async def next_message() -> Any:
            nonlocal is_handling
            if is_handling:
                is_handling = False
                unfinished.popleft().close()
            message = await arrived.get()
            is_handling = True
            return message

        reader = asyncio.create_task(read_ahead())
        try:
            await application(scope, next_message, send)
        finally:
            reader.cancel()
            for waiting in unfinished:
                waiting.close()

    return counted


def limit_body(application: Application) -> Application:
    """Django would spool a body of any size to disk before looking at it."""

    async def limited(scope: Any, receive: Any, send: Any) -> None:
        received, limit = 0, max(MAX_REQUEST_BYTES, uploads.allowance(scope["query_string"]))

        async def counting() -> Any:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
            await _refuse(send, limit)
            return {"type": "http.disconnect"}

        if int(dict(scope["headers"]).get(b"content-length", 0)) > limit:
            await _refuse(send, limit)
        else:
            await application(scope, counting, send)

    return limited


async def _refuse(send: Any, limit: int) -> None:
    detail = f"This is too large: a request is at most {limit // 2**20} MB."
    body = json.dumps({"code": TooLarge.code, "detail": detail}).encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": TooLarge.status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
