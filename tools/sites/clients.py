"""Scripted players on real sockets. They make legal plays, and recover as the table page does."""

import asyncio
import json
import random
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import cycle
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

Json = dict[str, Any]

RETRY_SECONDS = 0.3


def open_socket(url: str, path: str, token: str = "") -> connect:
    return connect(
        url.replace("http", "ws", 1) + path,
        additional_headers={"Authorization": f"Token {token}"} if token else None,
        proxy=None,
        compression=None,
        ping_interval=None,
        open_timeout=60,
        max_size=None,
    )


def decide(state: Json, seat: int, rng: random.Random) -> Json | None:
    """This seat's next command, if it has one."""
    if state["status"] == "called" and not state["seats"][seat]["ready"]:
        return {"type": "ready", "value": f"{rng.getrandbits(64):x}"}
    if state["actor"] != seat:
        return None
    steps, node = [], 0
    while state["steps"] and (onward := state["steps"][node]["steps"]):
        source, target, _, _, node = rng.choice(onward)
        steps.append([source, target])
    return {"type": state["choices"][0], "version": state["version"], "steps": steps}


class ScriptedPlayer:
    """Plays one match to its end, through the first of `urls` that answers."""

    def __init__(
        self, urls: Sequence[str], match_id: int, token: str, think: Callable[[], float] = lambda: 0
    ) -> None:
        self.urls, self.match_id, self.token, self.think = urls, match_id, token, think
        self.rng = random.Random(token)
        self.seat = 0
        self.state: Json = {}
        self.pending: Json | None = None
        self.acknowledged: dict[int, Json] = {}
        """Commands, by their number in the log."""
        self.errors: list[str] = []
        self._acting: asyncio.Task[None] | None = None

    def thinking_seconds(self) -> float:
        return self.think()

    def stop_thinking(self) -> None:
        if self._acting:
            self._acting.cancel()
        self._acting = None

    def sending(self, command: Json) -> None:
        """A hook."""

    def saw(self, actions: list[Json]) -> None:
        """A hook."""

    async def play(self) -> None:
        for url in cycle(self.urls):
            try:
                with suppress(OSError, WebSocketException):
                    async with open_socket(url, f"/ws/matches/{self.match_id}/", self.token) as socket:
                        async for text in socket:
                            await self._hear(socket, json.loads(text))
                            if self.state.get("status") == "finished" and not self.pending:
                                return
            finally:
                self.stop_thinking()
            await asyncio.sleep(RETRY_SECONDS)

    async def _hear(self, socket: ClientConnection, message: Json) -> None:
        match message["type"]:
            case "state" | "update" if message["state"]["version"] >= self.state.get("version", 0):
                self.state, self.seat = message["state"], message.get("seat", self.seat)
                self.saw(message["actions"])
                if message["type"] == "state" and self.pending:
                    await socket.send(json.dumps(self.pending))
            case "ack" if self.pending and message["id"] == self.pending["id"]:
                self.acknowledged[message["number"]], self.pending = self.pending, None
            case "heartbeat" if message["version"] > self.state.get("version", 0):
                await socket.send('{"type": "sync"}')
            case "error":
                self.errors.append(message["code"])
                if message["code"] == "unavailable":
                    await asyncio.sleep(RETRY_SECONDS)
                elif self.pending and message["id"] == self.pending["id"]:
                    self.pending = None
                await socket.send('{"type": "sync"}')
                return
        if self._may_act and (self._acting is None or self._acting.done()):
            self._acting = asyncio.create_task(self._act(socket))

    @property
    def _may_act(self) -> bool:
        state = self.state
        if not state or self.pending or state["version"] < max(self.acknowledged, default=0):
            return False
        return bool(state["actor"] == self.seat or not state["seats"][self.seat]["ready"])

    async def _act(self, socket: ClientConnection) -> None:
        if self.state["status"] == "playing":
            await asyncio.sleep(self.thinking_seconds())
        if command := decide(self.state, self.seat, self.rng):
            self.pending = command | {"id": f"{time.monotonic_ns():x}"}
            self.sending(self.pending)
            with suppress(WebSocketException):
                await socket.send(json.dumps(self.pending))
