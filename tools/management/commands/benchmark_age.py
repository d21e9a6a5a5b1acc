from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections

from barpoint.site import database_upkeep
from games.models import Match
from tourney.bux import balances
from tourney.models import Event

from ...benchmarks import costs, past
from ...benchmarks.today import Today

TIMES_OLDER = 10


class Site:
    """A throwaway database with a past. It has its own connection, which `enter` makes the default one."""

    def __init__(self, events: int, folder: Path, *, keep: bool) -> None:
        self.database, self.keep = connections[DEFAULT_DB_ALIAS].copy(), keep
        self.enter()
        name = f"barpoint_age_{events}"
        if self.database.vendor == "sqlite":
            self.database.settings_dict["NAME"] = str(folder / f"{name}.sqlite3")
            call_command("migrate", verbosity=0)
        else:
            self.database.settings_dict["TEST"]["NAME"] = name
            self.database.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False, keepdb=keep)

    def enter(self) -> None:
        connections[DEFAULT_DB_ALIAS] = self.database

    def close(self) -> None:
        self.database.close()
        if self.database.vendor != "sqlite":
            self.database.creation.destroy_test_db(verbosity=0, keepdb=self.keep)


class Command(BaseCommand):
    help = "Compares each main page and write on two throwaway sites, one with ten times the other's past."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--events", type=int, default=5000, help="on the older site, 24 matches each")
        parser.add_argument("--runs", type=int, default=9, help="of which the median is shown")
        parser.add_argument("--only", action="append", metavar="WORDS", help="what has these in its name")
        parser.add_argument(
            "--keep", type=Path, metavar="FOLDER", help="keep the databases (SQLite's here), and reuse them"
        )

    def handle(self, *args: Any, events: int, runs: int, keep: Path | None, **options: Any) -> None:
        if events <= 0 or events % (TIMES_OLDER * past.EVENTS_PLAYED) or runs <= 0:
            raise CommandError(
                f"--events is a multiple of {TIMES_OLDER * past.EVENTS_PLAYED}, and --runs 1 or more."
            )
        with ExitStack() as stack:
            folder = keep or Path(stack.enter_context(TemporaryDirectory()))
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(costs.nothing_hidden())
            sites = {}
            for count in (events // TIMES_OLDER, events):
                site = Site(count, folder, keep=keep is not None)
                stack.callback(site.close)
                sites[site] = self.prepare(count).tasks()
            for name in sites[site]:
                if any(words in name for words in options["only"] or [""]):
                    samples: dict[Site, list[costs.Cost]] = {site: [] for site in sites}
                    for _ in range(1 + runs):
                        for site, tasks in sites.items():
                            site.enter()
                            samples[site].append(costs.cost_of(tasks[name]()))
                    young, old = (costs.medians(own[1:]) for own in samples.values())
                    self.stdout.write(f"{name:<26}{costs.compared(young, old)}")

    def prepare(self, events: int) -> Today:
        if not Event.objects.exists():
            past.build(events)
        if Event.objects.count() < events:
            raise CommandError(f"{connection.settings_dict['NAME']} was never finished. Delete it.")
        balances.carry_forward()
        database_upkeep.analyze()
        if connection.vendor == "postgresql":  # As its autovacuum would have.
            connection.cursor().execute("VACUUM ANALYZE")
        self.stdout.write(
            f"A site of {Event.objects.count():,} events and {Match.objects.count():,} matches."
        )
        return Today()
