"""Tables playing at a steady pace and viewers following an event, with what it costs the server."""

import asyncio
import json
import random
import socket
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Coroutine, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import psutil

from ..sites.api import Api, Refused
from ..sites.clients import Json, ScriptedPlayer, open_socket
from ..sites.processes import Process, Web, free_port
from ..sites.sites import Site, inside

PROBE_TABLES = 10
PROBE_TURN_SECONDS = 3
LAST_MOMENT_SECONDS = 0.5
WATCHED_ENTRANTS = 64
CONNECTIONS_A_SECOND = 150
SETTLING_SECONDS = 5
SHORTEST_PAUSE, LONGEST_PAUSE = 0.5, 1.5  # times the pace
FOR_EVER = 3600


class Plan(NamedTuple):
    tables: int
    viewers: int
    seconds: float
    pace: float
    """Mean seconds between one table's actions."""


class Cost(NamedTuple):
    actions: int
    server_cpu: float
    generator_cpu: float
    megabytes: float
    seconds: float
    delays: list[float]
    """A play that has not arrived by the end counts with the time that it has taken so far."""

    @property
    def rate(self) -> float:
        return self.actions / self.seconds

    @property
    def cores(self) -> float:
        return self.server_cpu / self.seconds

    @property
    def ms_an_action(self) -> float:
        return 1000 * self.server_cpu / max(self.actions, 1)


@dataclass
class Readings:
    delays: list[float] = field(default_factory=list)
    """From sending a play to the opponent seeing it."""
    timer_delays: list[float] = field(default_factory=list)
    patches: int = 0
    late_in_the_turn: int = 0
    timed_out_unfairly: int = 0
    sent_at: dict[int, float] = field(default_factory=dict)

    def reset(self) -> None:
        self.delays, self.timer_delays, self.patches = [], [], 0

    def arrived(self, match_id: int) -> None:
        if sent_at := self.sent_at.pop(match_id, None):
            self.delays.append(time.monotonic() - sent_at)


class MeasuredPlayer(ScriptedPlayer):
    readings: Readings


class TimedPlayer(MeasuredPlayer):
    def sending(self, command: Json) -> None:
        if command["type"] == "play":
            self.readings.sent_at[self.match_id] = time.monotonic()

    def saw(self, actions: list[Json]) -> None:
        if actions and actions[0]["kind"] == "play" and actions[0]["seat"] != self.seat:
            self.readings.arrived(self.match_id)


class Dawdler(MeasuredPlayer):
    """Lets every other turn run out, and notes how long after its deadline it hears of that."""

    deadline = 0.0

    def thinking_seconds(self) -> float:
        clock = self.state["clock"]
        self.deadline = clock["since"] + clock["free"]
        return 0 if self.state["seats"][self.seat]["timed_out"] else PROBE_TURN_SECONDS + 60

    def saw(self, actions: list[Json]) -> None:
        if actions and actions[0].get("by") == "timeout" and actions[0]["seat"] == self.seat:
            self.readings.timer_delays.append(time.time() - self.deadline)
            self.stop_thinking()


class LastMoment(MeasuredPlayer):
    """Plays just before its time is up. If that turn times out, the server has charged it for a wait."""

    deadline = 0.0
    in_time = False

    def thinking_seconds(self) -> float:
        clock = self.state["clock"]
        self.deadline = clock["since"] + clock["free"]
        return max(0, self.deadline - LAST_MOMENT_SECONDS - time.time())

    def sending(self, command: Json) -> None:
        self.in_time = time.time() < self.deadline - LAST_MOMENT_SECONDS / 2
        self.readings.late_in_the_turn += self.in_time

    def saw(self, actions: list[Json]) -> None:
        for action in actions:
            if action["seat"] == self.seat and action["kind"] == "play":
                self.readings.timed_out_unfairly += self.in_time and action.get("by") == "timeout"
                self.in_time = False


class LoadTest:
    def __init__(self, site: Site, plan: Plan) -> None:
        self.site, self.plan = site, plan
        self.pace = plan.pace
        self.readings = Readings()
        self.rng = random.Random(0)
        self.tables = inside(site, f"matches({plan.tables}, 600)")
        self.director = Api(site.urls[0], inside(site, "accounts(1)")[0])
        self.event = in_person_event(self.director, WATCHED_ENTRANTS)
        self.players: list[ScriptedPlayer] = []

    def _pause(self) -> float:
        return self.pace * self.rng.uniform(SHORTEST_PAUSE, LONGEST_PAUSE)

    @asynccontextmanager
    async def playing(self, *, last_moment_tables: int = 0) -> AsyncIterator[None]:
        """Inside, every table is in play and every viewer is watching."""
        probes = inside(self.site, f"matches({PROBE_TABLES + last_moment_tables}, {PROBE_TURN_SECONDS})")
        urls = self.site.urls
        kinds = {TimedPlayer: self.tables, Dawdler: probes[:PROBE_TABLES], LastMoment: probes[PROBE_TABLES:]}
        for kind, tables in kinds.items():
            for match_id, *tokens in tables:
                for seat, token in enumerate(tokens):
                    player = kind([urls[seat % len(urls)]], match_id, token, self._pause)
                    player.readings = self.readings
                    self.players.append(player)
        clients = [self._watch(urls[number % len(urls)], self.event) for number in range(self.plan.viewers)]
        clients += [player.play() for player in self.players]
        async with self._running([*clients, _enter_results(self.director, self.event)]):
            async with asyncio.timeout(300):
                while any(
                    player.state.get("status") not in ("playing", "finished") for player in self.players
                ):
                    await asyncio.sleep(0.2)
            await self.settle()
            yield

    async def settle(self) -> None:
        await asyncio.sleep(min(SETTLING_SECONDS, self.plan.seconds))

    async def measure(self, during: Awaitable[object] | None = None) -> Cost:
        """For as long as `during` takes, or else for the plan's seconds."""
        return await _measure(during or asyncio.sleep(self.plan.seconds), self.site.processes, self.readings)

    async def without_plays(self) -> Cost:
        """The viewers, their event and the timers go on. The tables stay open, and never play again."""
        for player in self.players:
            if isinstance(player, TimedPlayer):
                player.think = lambda: FOR_EVER
        await asyncio.sleep(LONGEST_PAUSE * self.pace)
        return await self.measure()

    async def bare(self) -> Cost:
        """The same number of sockets at the same pace, with the product's own processes stopped."""
        others = self.site.stop_barpoint()
        port = free_port()
        command = [sys.executable, "-m", "uvicorn", f"{__package__}.bare:application", "--port", str(port)]
        command += ["--ws", "websockets-sansio", "--lifespan", "off", "--log-level", "warning"]
        readings, self.pace = Readings(), self.plan.pace
        with _BareServer(command, self.site.folder / "bare.log", self.site.environment, port) as server:
            tables = [self._bare_table(server.url, match_id, readings) for match_id, *_ in self.tables]
            async with self._running(tables):
                await self.settle()
                return await _measure(asyncio.sleep(self.plan.seconds), [server, *others], readings)

    @asynccontextmanager
    async def _running(self, clients: Sequence[Coroutine[Any, Any, None]]) -> AsyncIterator[None]:
        async with asyncio.TaskGroup() as group:
            tasks = []
            for client in clients:
                tasks.append(group.create_task(client))
                await asyncio.sleep(1 / CONNECTIONS_A_SECOND)
            yield
            for task in tasks:
                task.cancel()

    async def _watch(self, url: str, event: int) -> None:
        async with open_socket(url, f"/ws/live/event/{event}/") as viewer:
            async for _ in viewer:
                self.readings.patches += 1

    async def _bare_table(self, url: str, match_id: int, readings: Readings) -> None:
        async with open_socket(url, f"/{match_id}/") as mover, open_socket(url, f"/{match_id}/") as opponent:
            while True:
                await asyncio.sleep(self._pause())
                readings.sent_at[match_id] = time.monotonic()
                await mover.send(json.dumps({"type": "play", "steps": [[8, 5], [6, 5]]}))
                await opponent.recv()
                readings.arrived(match_id)
                await mover.recv()


class _BareServer(Web):
    def is_ready(self) -> bool:
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False


async def _measure(during: Awaitable[object], processes: Sequence[Process], readings: Readings) -> Cost:
    server = [member for process in processes for member in process.family]
    readings.reset()
    started, server_before, generator_before = time.monotonic(), _cpu_seconds(server), time.process_time()
    await during
    ended = time.monotonic()
    return Cost(
        actions=len(readings.delays),
        server_cpu=_cpu_seconds(server) - server_before,
        generator_cpu=time.process_time() - generator_before,
        megabytes=_megabytes(server),
        seconds=ended - started,
        delays=[*readings.delays, *(ended - sent_at for sent_at in readings.sent_at.values())],
    )


def in_person_event(director: Api, entrants: int) -> int:
    """A Swiss in its first round."""
    settings = {
        "format": "true-swiss",
        "rounds": min(20, entrants - 1),
        "match_points": "1",
        "venue": "in-person",
    }
    event: int = director.post("events/", name="Watched", **settings)["id"]
    for number in range(entrants):
        director.post(f"events/{event}/entrants/", name=f"Entrant {number + 1}")
    director.post(f"events/{event}/start/")
    return event


async def _enter_results(director: Api, event: int) -> None:
    """One a second, so that the standings change as often as they may be sent."""
    while True:
        try:
            for pairing in await asyncio.to_thread(director.get, f"events/{event}/pairings/"):
                if pairing["status"] == "ready":
                    path = f"pairings/{pairing['id']}/result/"
                    await asyncio.to_thread(director.post, path, winner=pairing["entrants"][0])
                    await asyncio.sleep(1)
        except Refused as refusal:
            if refusal.status != 503:
                raise
        await asyncio.sleep(1)


def _cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:4]) for process in processes if process.is_running())


def _megabytes(processes: Iterable[psutil.Process]) -> float:
    """Resident memory, which counts pages that processes share once for each."""
    return sum(process.memory_info().rss for process in processes if process.is_running()) / 1e6
