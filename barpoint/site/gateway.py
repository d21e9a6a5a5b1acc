"""Refusals that are made before Django sees a request."""

import json
from collections.abc import Awaitable, Callable
from typing import Any

from barpoint.core.errors import NotFound, TooLarge
from barpoint.core.limits import MAX_REQUEST_BYTES
from barpoint.core.sockets import Socket

Application = Callable[[Any, Any, Any], Awaitable[None]]


class NoSuchSocket(Socket):
    async def opened(self, **route: Any) -> None:
        raise NotFound("There is no socket at this address.")


def limit_body(application: Application) -> Application:
    """Django would spool a body of any size to disk before looking at it."""

    async def limited(scope: Any, receive: Any, send: Any) -> None:
        received = 0

        async def counting() -> Any:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= MAX_REQUEST_BYTES:
                return message
            await _refuse(send)
            return {"type": "http.disconnect"}

        if int(dict(scope["headers"]).get(b"content-length", 0)) > MAX_REQUEST_BYTES:
            await _refuse(send)
        else:
            await application(scope, counting, send)

    return limited


async def _refuse(send: Any) -> None:
    detail = f"This is too large: a request is at most {MAX_REQUEST_BYTES // 2**20} MB."
    body = json.dumps({"code": TooLarge.code, "detail": detail}).encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": TooLarge.status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
