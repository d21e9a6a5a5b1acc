"""Finding what a site can carry, and then offering it twice that."""

import asyncio
from collections.abc import AsyncIterator
from itertools import cycle
from typing import NamedTuple

from .load import Cost, LoadTest
from .visitors import Visit, visit

STEP = 1.4
KEEPING_UP = 0.75
"""A table waits for its answer, so a server that is full shows as a rate well below the one offered."""
PLAYS_A_PAGE = 20


class Stage(NamedTuple):
    offered: float
    cost: Cost
    pages: list[Visit]


async def stages(test: LoadTest, usual_rate: float) -> AsyncIterator[Stage]:
    """Ever more plays a second until the site falls behind. The last stage offers twice the best rate."""
    offered, best = test.plan.tables / test.plan.pace, usual_rate
    while True:
        yield (stage := await _offer(test, offered))
        best = max(best, stage.cost.rate)
        if stage.cost.rate < KEEPING_UP * offered:
            break
        offered *= STEP
    yield await _offer(test, max(2 * best, 1))


async def _offer(test: LoadTest, plays: float) -> Stage:
    test.pace = test.plan.tables / plays
    pages = cycle(f"{url}/{path}" for path in ("", f"events/{test.event}/") for url in test.site.urls)
    visits = []

    async def browse() -> None:
        """Visitors come whether or not earlier ones have been answered."""
        while True:
            visits.append(asyncio.create_task(visit(next(pages))))
            await asyncio.sleep(PLAYS_A_PAGE / plays)

    browsing = asyncio.create_task(browse())
    await test.settle()
    cost = await test.measure()
    browsing.cancel()
    return Stage(plays, cost, await asyncio.gather(*visits))
