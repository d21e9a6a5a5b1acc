from argparse import ArgumentParser
from pathlib import Path
from statistics import correlation
from typing import Any

from bots.management.base import positive
from tools.referees.command import RefereeCommand, add_cache

from ...referees.reviews import Pass, compare_reviews, disputed_blunders


class Command(RefereeCommand):
    help = (
        "Set our review's rates and blunders beside GNU Backgammon's 2-ply, for a folder of .mat transcripts."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)
        parser.add_argument(
            "--transcripts", type=positive, default=20, help="how many, taken in order of name"
        )
        add_cache(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        compared = []
        self.stdout.write(f"{'Transcript':34}Length Quick s Check s  Left: ours  GNU  Right: ours  GNU")
        for each in compare_reviews(options["folder"], options["transcripts"], options["cache"]):
            compared.append(each)
            pairs = zip(each.checked.error_rates, each.their_error_rates, strict=True)
            rates = "".join(f"{ours:12.1f}{theirs:6.1f}" for ours, theirs in pairs)
            seconds = f"{each.quick.seconds:8.1f}{each.checked.seconds:8.1f}"
            self.stdout.write(f"{each.name:34}{each.length:6}{seconds}{rates}")
        their_rates = [rate for each in compared for rate in each.their_error_rates]
        self._sum_up("Quick", [each.quick for each in compared], their_rates)
        self._sum_up("Checked", [each.checked for each in compared], their_rates)

    def _sum_up(self, title: str, passes: list[Pass], their_rates: list[float]) -> None:
        errors = [pair for each in passes for pair in each.errors]
        rates = [rate for each in passes for rate in each.error_rates]
        self.stdout.write(f"{title}, over {len(errors):,} decisions:")
        for judge, other, pairs in ("We", "it", errors), ("It", "we", [pair[::-1] for pair in errors]):
            blunders, disputed = disputed_blunders(pairs)
            self.stdout.write(
                f"  {judge} marked {blunders} blunders, of which {other} left {disputed} unmarked"
            )
        if len(set(rates)) > 1 and len(set(their_rates)) > 1:
            self.stdout.write(
                f"  Correlation over {len(rates)} players: {correlation(rates, their_rates):.3f}"
            )
