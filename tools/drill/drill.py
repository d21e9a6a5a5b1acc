"""An event of scripted players and bots, run while things break, and then checked."""

import asyncio
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from http.client import HTTPException
from typing import Any, NamedTuple

from ..sites.api import Api, Refused
from ..sites.clients import Json, ScriptedPlayer
from ..sites.cluster import Cluster
from ..sites.processes import Process
from ..sites.sites import Site, inside
from .crowding import Harmed, overload, stuck_viewers

ACTIONS_A_MATCH = 20
"""A match has at least about this many, so faults spaced by it all land before the event ends."""


class Fault(NamedTuple):
    name: str
    inflict: Callable[[], object]


def cluster_faults(cluster: Cluster, outage: float) -> list[Fault]:
    def killed(process: Process, seconds: float = 1) -> None:
        process.kill()
        time.sleep(seconds)
        process.start()

    def frozen_redis() -> None:
        """Unlike a dead one, it takes connections, and then never answers."""
        (redis,) = cluster.redis.family
        redis.suspend()
        time.sleep(outage)
        redis.resume()

    def crashed_postgres() -> None:
        cluster.postgres.stop(signal.SIGQUIT)
        time.sleep(outage)
        cluster.postgres.start()

    return [
        Fault("SIGKILL to a web process", partial(killed, cluster.webs[0])),
        Fault("every match's task sent again", partial(inside, cluster, "repeat_tasks()")),
        Fault("SIGKILL to the bots' worker", partial(killed, cluster.workers["bots"])),
        Fault("SIGKILL to the timers' worker", partial(killed, cluster.workers["timers"])),
        Fault("SIGKILL to the sweeper", partial(killed, cluster.sweeper)),
        Fault("Redis flushed", cluster.redis.client.flushall),
        Fault(f"Redis frozen for {outage:g} s", frozen_redis),
        Fault(f"Redis killed, and down for {outage:g} s", partial(killed, cluster.redis, outage)),
        Fault(f"PostgreSQL stopped as in a crash, and down for {outage:g} s", crashed_postgres),
    ]


class Witness(ScriptedPlayer):
    """Remembers every log entry that it was shown."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.seen: list[Json] = []

    def saw(self, actions: list[Json]) -> None:
        self.seen += actions


class Drill:
    def __init__(
        self, site: Site, *, people: int, bots: int, rounds: int, say: Callable[[str], object] = print
    ) -> None:
        self.site, self.say = site, say
        director, *tokens = inside(site, f"accounts({people + 1})")
        self.api = Api(site.urls[-1], director)
        made = self.api.post("events/", name="Drill", format="true-swiss", rounds=rounds, match_points="1")
        self.event = f"events/{made['id']}/"
        self.tokens = {
            Api(self.api.url, token).post(f"{self.event}entrants/")["id"]: token for token in tokens
        }
        for number in range(bots):
            self.api.post(f"{self.event}entrants/", bot=("easy", "normal")[number % 2])
        self.expected_actions = rounds * people // 2 * ACTIONS_A_MATCH
        self.players: dict[tuple[int, str], Witness] = {}
        self.think = 0.05
        self.finished = False
        self.harms: list[str] = []

    def crowding_faults(self, seconds: float) -> list[Fault]:
        return [
            Fault("a viewer and a spectator who stop reading", lambda: asyncio.run(stuck_viewers(self.api))),
            Fault(
                f"an overload for {seconds:g} s",
                lambda: asyncio.run(overload(self.api, self.site.urls, self.event, seconds)),
            ),
        ]

    @property
    def acknowledged(self) -> int:
        return sum(len(player.acknowledged) for player in self.players.values())

    async def run(self, faults: Sequence[Fault], seconds: float) -> None:
        self.api.post(f"{self.event}start/")
        async with asyncio.timeout(seconds), asyncio.TaskGroup() as tasks:
            tasks.create_task(self._inflict(faults))
            while not self.finished:
                with suppress(OSError, HTTPException, Refused):
                    for player in await asyncio.to_thread(self._newly_called):
                        self.players[player.match_id, player.token] = player
                        tasks.create_task(player.play())
                await asyncio.sleep(0.3)

    def _newly_called(self) -> list[Witness]:
        self.finished = self.api.get(self.event)["status"] == "finished"
        called = []
        for pairing in self.api.get(f"{self.event}pairings/"):
            for seat, entrant in enumerate(pairing["entrants"]):
                token = self.tokens.get(entrant)
                if token and pairing["match"] and (pairing["match"], token) not in self.players:
                    urls = self.site.urls[seat:] + self.site.urls[:seat]  # Opponents use different processes.
                    called.append(Witness(urls, pairing["match"], token, lambda: self.think))
        return called

    async def _inflict(self, faults: Sequence[Fault]) -> None:
        for fault in faults:
            wanted = self.acknowledged + self.expected_actions // (2 * len(faults))
            while self.acknowledged < wanted and not self.finished:
                await asyncio.sleep(0.05)
            if self.finished:
                raise RuntimeError(f"The event ended before this fault: {fault.name}.")
            self.say(f"After {self.acknowledged:,} actions: {fault.name}")
            self.think = 4  # Play goes on, but does not run out while a process starts.
            try:
                await asyncio.to_thread(fault.inflict)
            except Harmed as harm:
                self.harms.append(str(harm))
            self.think = 0.05
        self.think = 0

    def violations(self) -> Iterator[str]:
        yield from self.harms
        try:
            self.site.manage("audit")
        except RuntimeError as error:
            yield str(error)
        pairings = self.api.get(f"{self.event}pairings/")
        logs = {
            p["match"]: self.api.get(f"matches/{p['match']}/record/")["actions"]
            for p in pairings
            if p["match"]
        }
        for match_id, log in logs.items():
            if (outcome := next(entry for entry in log if entry["kind"] == "end"))["outcome"] != "played":
                yield f"Match {match_id}: {outcome['text']}"
            if any(entry.get("by") == "timeout" for entry in log):
                yield f"Match {match_id}: a player was charged for an outage."
        for player in self.players.values():
            yield from (
                f"Match {player.match_id}: {fault}" for fault in differences(player, logs[player.match_id])
            )
        for number, games in Counter((p["round"], e) for p in pairings for e in p["entrants"] if e).items():
            if games > 1:
                yield f"Entrant {number[1]} was paired {games} times in round {number[0]}."


def differences(player: Witness, log: list[Json]) -> Iterator[str]:
    stored = {entry["number"]: {name: entry[name] for name in entry if name != "at"} for entry in log}
    for entry in player.seen:
        if stored.get(entry["number"]) != entry:
            yield f"action {entry['number']} was shown as {entry}, and is stored otherwise."
    made = {
        number: (entry["kind"], [step[:2] for step in entry.get("steps", [])])
        for number, entry in stored.items()
        if entry["seat"] == player.seat and entry["kind"] in ("ready", "play") and "by" not in entry
    }
    sent = {
        number: (command["type"], command.get("steps", [])) for number, command in player.acknowledged.items()
    }
    if made != sent:
        yield f"seat {player.seat}'s acknowledged actions differ from the log: lost or doubled."
