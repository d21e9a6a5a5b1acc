"""What every socket shares: who is calling, limits, errors and broadcasts."""

import asyncio
import json
import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any, ClassVar, TypeVar
from urllib.parse import urlsplit

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, parse_cookie
from django.http.request import split_domain_port, validate_host

from barpoint.core.accounts.services import token_digest, user_for_token
from barpoint.core.errors import Forbidden, Refusal, TooLarge, TooMany, Unavailable
from barpoint.core.limits import MAX_MESSAGE_BYTES
from barpoint.core.models import User
from barpoint.core.outages import is_outage

from .backlog import BROADCASTS
from .logins import Login, ended
from .publish import encode, layer
from .send_queue import SendQueue
from .threads import CONNECTIONS, SOCKETS

logger = logging.getLogger(__name__)

T = TypeVar("T")

MESSAGES_PER_SECOND = 50
MESSAGE_BURST = 100
SOCKETS_PER_ACCOUNT = 40
REFUSED = 4000
"""Close codes from here up are 4000 plus an HTTP status; trying again will not help."""
TRY_AGAIN = 1013


class LoggedOut(Exception):
    pass


def identify(headers: Mapping[str, str]) -> tuple[User, Login] | tuple[None, None]:
    """A token needs no Origin. A cookie needs our own, or any page could act for its visitor."""
    if "authorization" in headers:
        token = headers["authorization"].removeprefix("Token").strip()
        owner = user_for_token(token)
        return owner, Login(owner.pk, owner.password, token_digest(token))
    session_key = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME)
    if not session_key:
        return None, None
    origin, host = headers.get("origin", ""), headers.get("host", "")
    our_host = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    if origin not in settings.CSRF_TRUSTED_ORIGINS and not (our_host and urlsplit(origin).netloc == host):
        raise Forbidden("This socket was opened from another site.")
    request = HttpRequest()
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    user = auth.get_user(request)
    return (user, Login(user.pk, user.password, session_key)) if isinstance(user, User) else (None, None)


class Socket(AsyncWebsocketConsumer):
    """Subclasses fill in `opened`, `handle` and `closed`, and may raise a `Refusal` from the first two."""

    open_sockets: ClassVar[set["Socket"]] = set()

    user: User | None = None
    login: Login | None = None
    _sent_at = 0.0

    @property
    def quiet_seconds(self) -> float:
        return time.monotonic() - self._sent_at

    async def opened(self, **route: Any) -> None:
        pass

    async def handle(self, message: dict[str, Any]) -> None:
        raise Refusal("This socket takes no messages.")

    async def closed(self) -> None:
        pass

    async def dispatch(self, message: Any) -> None:
        # Channels would first visit its one shared database thread, even for a plain broadcast.
        await getattr(self, message["type"].replace(".", "_"))(message)

    async def connect(self) -> None:
        self._joined: list[str] = []
        self._outgoing = SendQueue(self.base_send)
        self._leaving: asyncio.Task[None] | None = None
        self._credit, self._credited_at = float(MESSAGE_BURST), time.monotonic()
        await self.accept()
        try:
            headers = {name.decode("latin1"): text.decode("latin1") for name, text in self.scope["headers"]}
            self.user, self.login = await CONNECTIONS.run(identify, headers)
            if self.user and len(self.sockets_of(self.user.pk)) >= SOCKETS_PER_ACCOUNT:
                raise TooMany(f"An account can have {SOCKETS_PER_ACCOUNT} sockets open at once.")
            self.open_sockets.add(self)
            await self.opened(**self.scope["url_route"]["kwargs"])
        except Refusal as refusal:
            await self.refuse(refusal)
            await self.hang_up(REFUSED + refusal.status)
        except Exception as error:
            logger.warning("A socket could not open: %r", error, exc_info=not _is_outage(error))
            await self.hang_up(TRY_AGAIN)

    async def websocket_disconnect(self, message: Any) -> None:
        await self._start_leaving()
        await super().websocket_disconnect(message)

    def _start_leaving(self) -> asyncio.Task[None]:
        self.open_sockets.discard(self)
        self._leaving = self._leaving or asyncio.create_task(self._leave())
        return self._leaving

    async def _leave(self) -> None:
        await self.closed()
        for group in self._joined:
            with suppress(Exception):  # With Redis down there is nothing to leave.
                await layer().group_discard(group, self.channel_name)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self not in self.open_sockets:
            return
        message: dict[str, Any] = {}
        try:
            self._spend()
            message = _parse(text_data)
            if message.get("type") == "ping":
                await self.send_json({"type": "pong"})
            else:
                await self.handle(message)
        except LoggedOut:
            await self._log_out(message.get("id"))
        except Refusal as refusal:
            await self.refuse(refusal, message.get("id"))
            if self._credit < -MESSAGE_BURST:
                await self.hang_up(REFUSED + TooMany.status)
        except Exception as error:
            if not is_outage(error):
                raise
            await self.refuse(Unavailable(), message.get("id"))

    async def as_caller(self, work: Callable[[], T]) -> T:
        """Do what a message asks, off the event loop, if the login that opened the socket still holds."""

        def checked() -> T:
            if self.login and ended([self.login]):
                raise LoggedOut
            return work()

        return await SOCKETS.run(checked)

    async def join(self, group: str) -> None:
        self._joined.append(group)
        await layer().group_add(group, self.channel_name)

    async def relay(self, event: dict[str, Any]) -> None:
        BROADCASTS.note(event["at"])
        await self.send_text(event["text"])

    async def send_text(self, text: str) -> None:
        """Never waits for the peer. One that falls far behind is dropped, and catches up on its return."""
        self._sent_at = time.monotonic()
        if self._outgoing.is_full:
            self._outgoing.clear()
            self._outgoing.close(TRY_AGAIN)
            self._start_leaving()  # Its disconnect comes only once it reads again, which may be never.
        else:
            self._outgoing.put(text)

    async def send_json(self, message: Mapping[str, Any]) -> None:
        await self.send_text(encode(message))

    async def refuse(self, refusal: Refusal, client_id: object = None) -> None:
        await self.send_json(
            {"type": "error", "id": client_id, "code": refusal.code, "detail": refusal.message}
        )

    async def hang_up(self, code: int) -> None:
        self.open_sockets.discard(self)
        self._outgoing.close(code)

    @classmethod
    def sockets_of(cls, user_id: int) -> list["Socket"]:
        return [socket for socket in cls.open_sockets if socket.user and socket.user.pk == user_id]

    @classmethod
    async def hang_up_all(cls) -> None:
        """Make every client reconnect."""
        for socket in list(cls.open_sockets):
            await socket.hang_up(TRY_AGAIN)

    @classmethod
    async def hang_up_logged_out(cls) -> None:
        """A socket that speaks is checked as it does. This finds those that only listen."""
        gone = await CONNECTIONS.run(ended, {socket.login for socket in cls.open_sockets if socket.login})
        for socket in [socket for socket in cls.open_sockets if socket.login in gone]:
            await socket._log_out()

    async def _log_out(self, client_id: object = None) -> None:
        await self.refuse(Forbidden("This login has ended. Log in again.", code="logged_out"), client_id)
        await self.hang_up(REFUSED + Forbidden.status)

    def _spend(self) -> None:
        moment = time.monotonic()
        earned = (moment - self._credited_at) * MESSAGES_PER_SECOND
        self._credit, self._credited_at = min(self._credit + earned, MESSAGE_BURST) - 1, moment
        if self._credit < 0:
            raise TooMany(f"Too many messages: the limit is {MESSAGES_PER_SECOND} a second.")


def _is_outage(error: Exception) -> bool:
    return is_outage(error) or type(error).__module__.startswith("redis")


def _parse(text: str | None) -> dict[str, Any]:
    if text is not None and len(text.encode()) > MAX_MESSAGE_BYTES:
        raise TooLarge(f"A message is at most {MAX_MESSAGE_BYTES:,} bytes.")
    with suppress(ValueError, RecursionError):
        if isinstance(message := json.loads(text or ""), dict):
            return message
    raise Refusal("A message is one JSON object, sent as text.", code="malformed")
