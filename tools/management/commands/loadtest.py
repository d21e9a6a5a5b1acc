import asyncio
import gc
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management import BaseCommand, CommandError, CommandParser
from uvicorn.loops.auto import auto_loop_factory

from barpoint.site.serving import raise_open_file_limit

from ...load.bursts import BURSTS, Burst, Bursts
from ...load.load import PROBE_TABLES, Cost, LoadTest, Plan
from ...load.overload import stages
from ...load.visitors import summary
from ...sites.cluster import COMPOSE_FILE, Cluster
from ...sites.processes import Embedded
from ...sites.servers import MissingProgram

BOUNDS = {
    "tables": (1, 4000),
    "viewers": (0, 5000),
    "seconds": (1, 600),
    "pace": (0.2, 60),
    "burst_scale": (0.01, 2),
}


class Command(BaseCommand):
    help = "Load a throwaway site on loopback with scripted tables and viewers, and measure it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--tables", type=int, default=500)
        parser.add_argument("--viewers", type=int, default=1000)
        parser.add_argument("--seconds", type=float, default=60, help="of each measurement")
        parser.add_argument("--pace", type=float, default=4, help="mean seconds between a table's actions")
        parser.add_argument(
            "--cluster", action="store_true", help="PostgreSQL, Redis, Celery, two web processes"
        )
        parser.add_argument("--compose-file", type=Path, default=COMPOSE_FILE)
        parser.add_argument(
            "--no-bare", action="store_true", help="skip the comparison with the bare consumer"
        )
        parser.add_argument(
            "--overload", action="store_true", help="find the best rate, then offer twice that"
        )
        parser.add_argument("--burst", nargs="+", choices=[*BURSTS, "all"], default=[])
        parser.add_argument(
            "--burst-scale", type=float, default=1, help="multiplies the people in each burst"
        )

    def handle(self, *args: Any, cluster: bool, compose_file: Path, **options: Any) -> None:
        for name, (lowest, highest) in BOUNDS.items():
            if not lowest <= options[name] <= highest:
                raise CommandError(f"--{name.replace('_', '-')} is from {lowest} to {highest}.")
        if options["overload"] and options["burst"]:
            raise CommandError("Run --overload and --burst apart: each would spoil the other's figures.")
        plan = Plan(*(options[name] for name in Plan._fields))
        raise_open_file_limit()
        gc.disable()  # The generator's own pauses would be counted as the server's.
        with tempfile.TemporaryDirectory(prefix="barpoint-load-") as folder:
            try:
                with (
                    Cluster(Path(folder), compose_file) if cluster else Embedded(Path(folder)) as site,
                    asyncio.Runner(loop_factory=auto_loop_factory()) as runner,
                ):
                    runner.run(self._run(LoadTest(site, plan), **options))
            except (MissingProgram, FileNotFoundError) as error:
                raise CommandError(error) from None

    async def _run(
        self, test: LoadTest, *, no_bare: bool, overload: bool, burst: list[str], burst_scale: float, **_: Any
    ) -> None:
        maker = Bursts(test, burst_scale)
        bursts = {name: prepare(maker) for name, prepare in BURSTS.items() if {name, "all"} & set(burst)}
        async with test.playing(last_moment_tables=PROBE_TABLES if overload else 0):
            usual = await self._usual(test)
            for name, prepared in bursts.items():
                await self._burst(test, name, prepared, usual)
            if overload:
                await self._overload(test, usual)
            idle = None if no_bare else await test.without_plays()
        errors = Counter(code for player in test.players for code in player.errors)
        self._row("Refusals", str(dict(errors) or "none"))
        if idle:
            await asyncio.sleep(1)
            self._compare(usual, idle, await test.bare())

    def _compare(self, usual: Cost, idle: Cost, bare: Cost) -> None:
        ratio = usual.ms_an_action / bare.ms_an_action
        fixed = ratio * idle.cores / usual.cores
        self._row("Without plays", f"{idle.cores:.0%} of a core")
        self._row("Bare consumer", f"{bare.ms_an_action:.2f} ms an action; {_spread(bare.delays)}")
        self._row(
            "Ratio", f"{ratio:.2f}: {fixed:.2f} is spent without plays, and {ratio - fixed:.2f} on them"
        )

    async def _usual(self, test: LoadTest) -> Cost:
        cost, readings = await test.measure(), test.readings
        updates = readings.patches / max(test.plan.viewers, 1) / cost.seconds
        self._row("Actions", f"{cost.actions:,}, or {cost.rate:.0f} a second")
        self._row("Play to opponent", _spread(cost.delays))
        self._row("Timers late by", _spread(readings.timer_delays))
        self._row("Updates a viewer", f"{updates:.2f} a second")
        self._row("Server memory", f"{cost.megabytes:.0f} MB")
        self._row("Server CPU", _cpu(cost))
        self._row("Generator CPU", f"{cost.generator_cpu / cost.seconds:.0%} of a core")
        return cost

    async def _burst(self, test: LoadTest, name: str, burst: Burst, usual: Cost) -> None:
        running = asyncio.ensure_future(burst())
        # However soon it is over, there must be some plays to judge by.
        cost = await test.measure(asyncio.gather(running, asyncio.sleep(1)))
        self._row(f"Burst: {name}", f"over in {cost.seconds:.1f} s; {running.result()}")
        if cost.delays and usual.delays:
            times = np.percentile(cost.delays, 99) / np.percentile(usual.delays, 99)
            self._row("  other plays", f"{_spread(cost.delays)}: {times:.1f} times the usual p99")
        await test.settle()

    async def _overload(self, test: LoadTest, usual: Cost) -> None:
        rates = [usual.rate]
        async for offered, cost, pages in stages(test, usual.rate):
            rates.append(cost.rate)
            self._row(f"Offered {offered:.0f}", f"carried {cost.rate:.0f} a second; {_cpu(cost)}")
            self._row("  plays", _spread(cost.delays))
            self._row("  timers late by", _spread(test.readings.timer_delays))
            self._row("  pages", summary(pages))
        best, readings = max(rates[:-1]), test.readings
        self._row(
            "Best rate", f"{best:.0f} a second; offered twice that, it keeps {rates[-1] / (best or 1):.0%}"
        )
        self._row(
            "Timed out unfairly",
            f"{readings.timed_out_unfairly} of {readings.late_in_the_turn:,} plays sent just in time",
        )

    def _row(self, label: str, figure: str) -> None:
        self.stdout.write(f"{label:<20}{figure}")
        self.stdout.flush()


def _cpu(cost: Cost) -> str:
    return f"{cost.ms_an_action:.2f} ms an action, {cost.cores:.0%} of a core"


def _spread(seconds: list[float]) -> str:
    if not seconds:
        return "no samples"
    median, p99, worst = 1000 * np.percentile(seconds, [50, 99, 100])
    return f"p50 {median:.0f} ms, p99 {p99:.0f} ms, worst {worst:.0f} ms ({len(seconds):,} samples)"
