"""A table's socket. docs/api/matches.md describes its messages."""

import uuid
from collections import defaultdict
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar
from urllib.parse import parse_qsl

from django.db import InterfaceError, OperationalError

from barpoint.core.timekeeping import now
from barpoint.runtime.publish import encode
from barpoint.runtime.sockets import Socket
from barpoint.runtime.threads import CONNECTIONS
from barpoint.runtime.uptime import PROCESS_ID

from .codec import Json
from .live import snapshot
from .live.store import get_match
from .models import Connection, Match
from .services import chat, play, presence, rematch

QUIET_SECONDS = 5


class TableSocket(Socket):
    connections: ClassVar[set[uuid.UUID]] = set()
    """Those of this process's `Connection` rows whose sockets are really open."""

    match_id = 0
    invite = ""
    connection_id: uuid.UUID | None = None
    hears_invited = False
    may_yet_sit = False
    """Logged in, and looking on at a table whose seat is still open."""

    async def opened(self, **route: Any) -> None:
        match = await CONNECTIONS.run(get_match, route["match_id"])
        self.match_id = match.pk
        self.invite = dict(parse_qsl(self.scope["query_string"].decode("latin1"))).get("invite", "")
        # Join before reading the state, so that nothing falls between the two.
        await self.join(snapshot.table_group(match.pk))
        await self._take_place(match)
        await self.send_json(await CONNECTIONS.run(self._everything))

    async def _take_place(self, match: Match) -> None:
        seat = match.seat_of(self.user)
        onlooker = seat is None and self.user is not None
        self.may_yet_sit = onlooker and match.status == Match.Status.OPEN
        if chat.is_open_to(match, self.user, self.invite):
            if match.invite and not self.hears_invited:
                self.hears_invited = True
                await self.join(snapshot.chat_group(match))
            if onlooker and not self.may_yet_sit:
                await self.join(snapshot.spectators_group(match.pk))
        if seat is not None:
            self.connection_id = uuid.uuid4()
            self.connections.add(self.connection_id)
            await CONNECTIONS.run(
                presence.arrive, match_id=match.pk, seat=seat, connection_id=self.connection_id
            )

    async def closed(self) -> None:
        if self.connection_id:
            self.connections.discard(self.connection_id)
            with suppress(OperationalError, InterfaceError):  # `drop_closed` tries again.
                await CONNECTIONS.run(
                    presence.depart, match_id=self.match_id, connection_ids=[self.connection_id]
                )

    async def handle(self, message: dict[str, Any]) -> None:
        if self.may_yet_sit:
            await self._take_place(await self.as_caller(partial(get_match, self.match_id)))
        await self.send_json(await self.as_caller(partial(self._answer, message)))

    def _answer(self, message: Json) -> Json:
        match message.get("type"):
            case "sync":
                return self._everything()
            case "chat":
                text, client_id = message.get("text"), message.get("id")
                chat.say(
                    match_id=self.match_id, user=self.user, text=text, invite=self.invite, client_id=client_id
                )
                return {"type": "ack", "id": client_id}
            case "rematch" | "decline-rematch" as kind:
                answer = rematch.offer if kind == "rematch" else rematch.decline
                finished = answer(match_id=self.match_id, user=self.user)
                return {"type": "ack", "id": message.get("id"), "number": finished.version}
            case "explain":
                where = {name: message.get(name) for name in ("node", "source", "target")}
                return {"type": "explanation", "text": play.explain(match_id=self.match_id, **where)}
        command = play.parse_command(message)
        number = play.act(match_id=self.match_id, user=self.user, command=command)
        return {"type": "ack", "id": command.id, "number": number}

    def _everything(self) -> Json:
        match = get_match(self.match_id)
        said = list(map(snapshot.chat_message, chat.history(match=match, user=self.user, invite=self.invite)))
        return snapshot.state_message(match) | {"seat": match.seat_of(self.user), "chat": said}

    @classmethod
    async def send_heartbeats(cls) -> None:
        """Tell each quiet socket its match's version, so that a client notices what it has missed."""
        sockets: dict[int, list[Socket]] = defaultdict(list)
        for socket in cls.open_sockets:
            if isinstance(socket, TableSocket) and socket.quiet_seconds > QUIET_SECONDS:
                sockets[socket.match_id].append(socket)
        if not sockets:
            return
        versions = Match.objects.filter(pk__in=list(sockets)).values_list("pk", "version")
        for match_id, version in await CONNECTIONS.run(list, versions):
            text = encode({"type": "heartbeat", "version": version, "now": now().timestamp()})
            for socket in sockets[match_id]:
                await socket.send_text(text)

    @classmethod
    def drop_closed(cls) -> None:
        """Remove the rows of sockets that closed while the database was away."""
        stored = set(Connection.objects.filter(process=PROCESS_ID).values_list("pk", flat=True))
        if closed := stored - cls.connections:
            presence.drop(Connection.objects.filter(pk__in=closed))
