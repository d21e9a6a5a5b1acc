from argparse import ArgumentParser
from typing import Any

from bots.management.base import add_variant, positive, variant_from
from bots.players import LEVELS
from tools.referees.command import RefereeCommand

from ...referees.timing import time_plays


class Command(RefereeCommand):
    help = "Time each level's plays, exactly as the site serves them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_variant(parser)
        parser.add_argument("--plays", type=positive, default=1000)
        parser.add_argument("--seed", type=int, default=1)

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"{'ms':7}{'mean CPU':>12}{'mean wall':>12}{'worst CPU':>12}{'worst wall':>12}")
        for level in LEVELS:
            timing = time_plays(level, variant_from(options), options["plays"], options["seed"])
            self.stdout.write(f"{level:7}" + "".join(f"{1000 * seconds:12.2f}" for seconds in timing))
