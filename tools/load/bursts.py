"""Things that many people do at once. The load test watches what each does to other people's plays."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from itertools import cycle
from statistics import median

from ..sites.api import Api
from ..sites.clients import Json, ScriptedPlayer, open_socket
from ..sites.sites import inside
from .load import LoadTest, in_person_event
from .visitors import Visit, summary, visit

Burst = Callable[[], Awaitable[str]]
"""Returns what the people in the burst got."""


class Bursts:
    """Each public method prepares one burst, and returns it. `scale` multiplies the number of people."""

    def __init__(self, test: LoadTest, scale: float) -> None:
        self.test, self.site, self.scale = test, test.site, scale
        self.urls = cycle(self.site.urls)

    def _count(self, people: int) -> int:
        return max(2, round(people * self.scale))

    def round_start(self) -> Burst:
        """200 players open their table."""
        tables = inside(self.site, f"matches({self._count(100)}, 599)")
        seats = [(match_id, token) for match_id, *tokens in tables for token in tokens]
        cookies = inside(self.site, f"cookies(*{[token for _, token in seats]})")

        async def sit_down(match_id: int, token: str, cookie: str) -> Visit:
            url = next(self.urls)
            page = await visit(f"{url}/matches/{match_id}/", cookie=cookie)
            async with _in_play(url, match_id, token):
                return page

        return _all_at_once(
            lambda: [sit_down(*seat, cookie) for seat, cookie in zip(seats, cookies, strict=True)]
        )

    def visitors(self) -> Burst:
        """100 visitors load an event of 400 that the server has not yet rendered, as after a restart."""
        event = in_person_event(self.test.director, self._count(400))

        async def follow() -> Visit:
            url = next(self.urls)
            page = await visit(f"{url}/events/{event}/")
            async with open_socket(url, f"/ws/live/event/{event}/") as viewer:
                await viewer.recv()
            return page

        return _all_at_once(lambda: [follow() for _ in range(self._count(100))])

    def wifi(self) -> Burst:
        """200 players in mid-match come back within a second, and lose their sockets at once, twice over."""
        tables = inside(self.site, f"matches({self._count(100)}, 598)")
        seats = [(match_id, token) for match_id, *tokens in tables for token in tokens]
        for match_id, token in seats:
            Api(next(self.urls), token).post(f"matches/{match_id}/actions/", type="ready")

        async def come_back(everybody: asyncio.Barrier, match_id: int, token: str) -> float:
            await asyncio.sleep(self.test.rng.random())  # Pages try again after a random wait.
            started = time.monotonic()
            async with _in_play(next(self.urls), match_id, token):
                seconds = time.monotonic() - started
                await everybody.wait()
            return seconds

        async def burst() -> str:
            everybody = asyncio.Barrier(len(seats))
            for _ in range(2):
                waits = await asyncio.gather(*(come_back(everybody, *seat) for seat in seats))
            return f"{len(waits)} back in play (median {median(waits):.2f} s, worst {max(waits):.2f} s)"

        return burst

    def logins(self) -> Burst:
        """100 people log in."""
        password = "six-point-prime"
        people = [
            {"username": name, "password": password}
            for name in inside(self.site, f"members({self._count(100)}, {password!r})")
        ]
        return _all_at_once(
            lambda: [visit(f"{next(self.urls)}/api/v1/tokens/", post=person) for person in people]
        )

    def downloads(self) -> Burst:
        """12 visitors download the records of an event of 24 matches."""
        director = self.test.director
        event = self._computers_event(self._count(25), "easy", points=5)
        director.post(f"{event}start/")
        while director.get(event)["status"] != "finished":
            time.sleep(1)
        return _all_at_once(
            lambda: [visit(f"{next(self.urls)}/{event}records.zip") for _ in range(self._count(12))]
        )

    def computers(self) -> Burst:
        """An event of 256 Hard computers starts while a person plays one. It plays on, so this comes last."""
        event = self._computers_event(self._count(256), "hard", points=25)
        person = Api(self.site.urls[0], inside(self.site, "accounts(1, 'person')")[0])

        async def burst() -> str:
            await asyncio.to_thread(self.test.director.post, f"{event}start/")
            table = await asyncio.to_thread(
                person.post, "matches/", opponent="computer", level="hard", length=25
            )
            player = _AgainstComputer([person.url], table["id"], person.token)
            playing = asyncio.create_task(player.play())
            await asyncio.sleep(self.test.plan.seconds)
            playing.cancel()
            waits = player.waits or [self.test.plan.seconds]
            return f"a person's wait for the computer: median {median(waits):.2f} s, worst {max(waits):.2f} s"

        return burst

    def _computers_event(self, entrants: int, level: str, *, points: int) -> str:
        director = self.test.director
        made = director.post(
            "events/", name="Computers", format="single-elimination", match_points=str(points)
        )
        for _ in range(entrants):
            director.post(f"events/{made['id']}/entrants/", bot=level)
        return f"events/{made['id']}/"


BURSTS = {
    "round-start": Bursts.round_start,
    "visitors": Bursts.visitors,
    "wifi": Bursts.wifi,
    "logins": Bursts.logins,
    "downloads": Bursts.downloads,
    "computers": Bursts.computers,
}


@asynccontextmanager
async def _in_play(url: str, match_id: int, token: str) -> AsyncIterator[None]:
    """Inside, the player's socket is open and their match is under way."""
    player = ScriptedPlayer([url], match_id, token, lambda: 600)
    playing = asyncio.create_task(player.play())
    try:
        while player.state.get("status") != "playing":
            await asyncio.sleep(0.2)
        yield
    finally:
        playing.cancel()


def _all_at_once(visits: Callable[[], list[Awaitable[Visit]]]) -> Burst:
    async def burst() -> str:
        return summary(await asyncio.gather(*visits()))

    return burst


class _AgainstComputer(ScriptedPlayer):
    def __init__(self, urls: list[str], match_id: int, token: str) -> None:
        super().__init__(urls, match_id, token, lambda: 0.5)
        self.waits: list[float] = []
        self._sent_at = 0.0

    def sending(self, command: Json) -> None:
        self._sent_at = time.monotonic() if command["type"] == "play" else 0

    def saw(self, actions: list[Json]) -> None:
        if self._sent_at and any(
            action["kind"] == "play" and action["seat"] != self.seat for action in actions
        ):
            self.waits.append(time.monotonic() - self._sent_at)
            self._sent_at = 0
