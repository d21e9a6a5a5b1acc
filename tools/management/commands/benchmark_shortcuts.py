import asyncio
import gc
import json
from collections.abc import Coroutine
from pathlib import Path
from statistics import fmean, quantiles
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from uvicorn.loops.auto import auto_loop_factory

from barpoint.site.serving import raise_open_file_limit

from ...load.load import Plan
from ...shortcuts import loaded, statements, training
from ...sites import seeding
from ...sites.processes import manage, site_environment
from ...sites.servers import MissingProgram, Postgres

SUBJECTS = ("sqlite", "postgresql", "collector", "pauses", "training")


class Command(BaseCommand):
    help = "Measures steps around libraries, each with and without, on throwaway sites."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--only", nargs="+", choices=SUBJECTS, default=SUBJECTS)
        parser.add_argument("--tables", type=int, default=300)
        parser.add_argument("--rounds", type=int, default=3, help="how often the two ways take turns")
        parser.add_argument("--seconds", type=float, default=5, help="of each turn, under load")

    def handle(self, *args: Any, only: list[str], tables: int, rounds: int, seconds: float, **_: Any) -> None:
        if not (10 <= tables <= 1000 and 2 <= rounds <= 20 and 1 <= seconds <= 60):
            raise CommandError("--tables is from 10 to 1000, --rounds from 2 to 20, --seconds from 1 to 60.")
        raise_open_file_limit()
        self.plan, self.rounds = Plan(tables, tables, seconds, loaded.PACES[0]), rounds
        for subject in only:
            with TemporaryDirectory(prefix="barpoint-shortcuts-") as folder:
                try:
                    getattr(self, subject)(Path(folder))
                except MissingProgram as error:
                    raise CommandError(error) from None

    def sqlite(self, folder: Path) -> None:
        self._statements("SQLite", folder)

    def postgresql(self, folder: Path) -> None:
        with Postgres(folder) as server:
            self._statements("PostgreSQL", folder, DATABASE_URL=server.url)

    def collector(self, folder: Path) -> None:
        plan = self.plan._replace(seconds=self.rounds * self.plan.seconds)
        _under_load(loaded.collector(folder, plan, self._say))

    def pauses(self, folder: Path) -> None:
        _under_load(loaded.giving_way(folder, self.plan, self.rounds, self._say))

    def training(self, folder: Path) -> None:
        for recipe, costs in training.measure(self.rounds).items():
            self._compare(f"Training {recipe}", costs)

    def _statements(self, database: str, folder: Path, **variables: str) -> None:
        site = site_environment(folder, BARPOINT_SHOW_SECONDS="0", **variables)

        def printed_by(module: str, call: str) -> Any:
            return json.loads(manage(site, "shell", "-v0", "-c", f"from {module} import *; {call}"))

        manage(site, "migrate")
        tables = printed_by(seeding.__name__, f"matches({self.plan.tables}, 600)")
        for what, costs in printed_by(statements.__name__, f"measure({tables}, {self.rounds})").items():
            self._compare(f"{what} on {database}", costs)

    def _compare(self, what: str, costs: dict[str, list[float]]) -> None:
        """The first way is the usual one."""
        (name, usual), *others = costs.items()
        self._say(f"{what}, {name}: {1000 * fmean(usual):.2f} ms of CPU")
        for name, own in others:
            ratios = [cost / base for cost, base in zip(own, usual, strict=True)]
            low, median, high = quantiles(ratios, method="inclusive")
            self._say(f"  {name}: × {median:.2f} (quartiles {low:.2f} and {high:.2f})")

    def _say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()


def _under_load(work: Coroutine[Any, Any, None]) -> None:
    gc.disable()  # The generator's own pauses would be counted as the server's.
    with asyncio.Runner(loop_factory=auto_loop_factory()) as runner:
        runner.run(work)
    gc.enable()
