from argparse import ArgumentParser
from statistics import fmean
from typing import Any

from bots.management.base import positive
from tools.referees.command import RefereeCommand, add_cache

from ...referees.depths import compare_depths
from ...referees.figures import Estimate


class Command(RefereeCommand):
    help = (
        "Each level's losses and time beside GNU Backgammon's at the same depth, judged by Open Sage's 3-ply."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--plays", type=positive, default=1000)
        parser.add_argument("--seed", type=int, default=1)
        add_cache(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        showings = compare_depths(options["plays"], options["seed"], options["cache"])
        self.stdout.write("Thousandths of a cubeless point lost a play, and processor milliseconds a play")
        for plies, (level, (ours, theirs)) in enumerate(showings.items()):
            for name, (losses, seconds) in (level, ours), (f"gnubg {plies}-ply", theirs):
                times = f"mean {1000 * fmean(seconds):.1f}, worst {1000 * max(seconds):.0f}"
                self.stdout.write(f"{name:13}{Estimate.of(losses):.2f}   {times}")
            ratio = sum(ours.seconds) / sum(theirs.seconds)
            self.stdout.write(f"{'difference':12}{ours.behind(theirs):+.2f}   {ratio:.2f} times the time")
