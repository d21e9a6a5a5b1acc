"""What shows only in a server under load: the tuning of garbage collection, and pages giving way to plays."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import AsyncExitStack, ExitStack
from itertools import cycle
from pathlib import Path

import numpy as np

from ..load.load import Cost, LoadTest, Plan
from ..load.visitors import visit
from ..sites.processes import Embedded
from . import server

READERS = 4
PACES = (4, 1.5)
"""Seconds between a table's plays: the load test's usual, and one that leaves no time over for pages."""


class WatchedSite(Embedded):
    def __init__(self, folder: Path, **variables: str) -> None:
        folder.mkdir()
        super().__init__(folder, **variables)
        self.command = [sys.executable, "-m", server.__name__, "serve", "--port", str(self.port)]
        self._collections = 0
        self._cpu = 0.0

    def collections_since_last_asked(self) -> str:
        every = [float(line) for line in (self.folder / server.COLLECTIONS).read_text().split()]
        cpu = sum(self.family[0].cpu_times()[:2])
        new, spent = every[self._collections :], cpu - self._cpu
        self._collections, self._cpu = len(every), cpu
        return (
            f"{len(new):,} collections take {sum(new):.2f} s of {spent:.1f} s of CPU, "
            f"the longest {1000 * max(new, default=0):.0f} ms"
        )


async def collector(folder: Path, plan: Plan, say: Callable[[str], object]) -> None:
    """Two servers run side by side, since a collector's state cannot be switched back and forth."""
    with ExitStack() as running:
        sites = {
            "tuned": running.enter_context(WatchedSite(folder / "tuned")),
            "untuned": running.enter_context(WatchedSite(folder / "untuned", **{server.UNTUNED: "1"})),
        }

        def report(when: str) -> None:
            for name, site in sites.items():
                say(f"{when}, {name}: {site.collections_since_last_asked()}")

        report("A first start")
        tests = [LoadTest(site, plan) for site in sites.values()]
        async with AsyncExitStack() as playing:
            for test in tests:
                await playing.enter_async_context(test.playing())
            for site in sites.values():  # One has been in play for longer than the other.
                site.collections_since_last_asked()
            await asyncio.sleep(plan.seconds)
            report("In play")


async def giving_way(folder: Path, plan: Plan, rounds: int, say: Callable[[str], object]) -> None:
    """Delays are by the clock, so this one needs an idle machine."""
    with WatchedSite(folder / "giving-way") as site:
        test = LoadTest(site, plan)
        async with test.playing():
            for pace in PACES:
                test.pace = pace
                await test.settle()
                for _ in range(rounds):
                    for name, switch in ("without", server.STOP_GIVING_WAY), ("with", server.GIVE_WAY):
                        site.family[0].send_signal(switch)
                        cost, pages = await _among_readers(test)
                        median, p99 = 1000 * np.percentile(cost.delays, [50, 99])
                        say(
                            f"Offered {plan.tables / pace:.0f}, {name} pauses: {cost.rate:.0f} plays a "
                            f"second, p50 {median:.0f} ms, p99 {p99:.0f} ms; {pages:.1f} pages a second"
                        )


async def _among_readers(test: LoadTest) -> tuple[Cost, float]:
    """The plays' cost, and pages a second, while each reader asks for one page after another."""
    pages = cycle(f"{test.site.urls[0]}/{path}" for path in ("", f"events/{test.event}/"))
    answered = 0

    async def read() -> None:
        nonlocal answered
        while True:
            page = await visit(next(pages))
            answered += page.status == 200

    readers = [asyncio.create_task(read()) for _ in range(READERS)]
    await asyncio.sleep(1)
    answered = 0
    cost = await test.measure()
    for reader in readers:
        reader.cancel()
    return cost, answered / cost.seconds
