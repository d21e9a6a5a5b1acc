from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.core.management import BaseCommand, CommandError

from barpoint.site import database_upkeep
from tourney.events.loading import load_event
from tourney.models import Event
from tourney.pages.snapshot import Line, Snapshot

from ...benchmarks import costs, fields
from ...benchmarks.database import throwaway_database

SMALL = 64


def _standings(event: Event) -> list[Line]:
    return [line for stage in Snapshot.of(event).stages.values() for line in stage.lines]


class Command(BaseCommand):
    help = "Compares the cost of an event's pages at two sizes of field, on a throwaway database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--players", type=int, default=4096)
        parser.add_argument("--runs", type=int, default=5, help="of which the median is shown")
        parser.add_argument("--event", choices=list(fields.KINDS), action="append", dest="kinds")
        parser.add_argument("--only", action="append", metavar="WORDS", help="pages with these in their name")

    def handle(self, *args: Any, players: int, runs: int, kinds: list[str] | None, **options: Any) -> None:
        if not SMALL < players <= 4096 or not 1 <= runs <= 9:
            raise CommandError(f"--players is from {SMALL + 1} to 4096, and --runs from 1 to 9.")
        with throwaway_database(), costs.nothing_hidden():
            self.stdout.write(f"At {SMALL} players, at {players:,}, and the ratio; sizes are as sent.")
            for kind in kinds or fields.KINDS:
                both = [fields.Field(kind, size) for size in (SMALL, players)]
                database_upkeep.analyze()
                for page in both[0].pages:
                    if any(words in page for words in options["only"] or [""]):
                        self.compare(kind, page, both, runs)
                self.compare_shared_work(kind, both, runs)

    def compare_shared_work(self, kind: str, both: list[fields.Field], runs: int) -> None:
        """What the first page after a result does for all the others."""
        for name, work in ("reading the event", load_event), ("reading and ranking it", _standings):
            small, large = (
                costs.medians([costs.cost_of(partial(work, field.current_event)) for _ in range(runs)])
                for field in both
            )
            self.stdout.write(f"{f'{kind}: {name}':<52}{costs.compared(small, large)}")

    def compare(self, kind: str, page: str, both: list[fields.Field], runs: int) -> None:
        """Whichever page comes first after a result works out the standings for all of them."""
        for is_first in (False, True) if page in fields.SHOW_STANDINGS and both[0].has_results else (False,):
            samples: list[list[costs.Cost]] = [[], []]
            for _ in range(1 + runs):
                for field, own in zip(both, samples, strict=True):
                    if is_first:
                        field.enter_a_result()
                    own.append(costs.cost_of(partial(field.load, page)))
            small, large = (costs.medians(own[1:]) for own in samples)
            name = f"{kind}: {page}{', first after a result' * is_first}"
            sizes = f"{small.kilobytes:5.0f} {large.kilobytes:3.0f} kB"
            self.stdout.write(f"{name:<52}{costs.compared(small, large)}{sizes}")
