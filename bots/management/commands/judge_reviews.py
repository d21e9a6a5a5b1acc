from argparse import ArgumentParser
from pathlib import Path
from statistics import correlation
from typing import Any

from bots.management.base import BotCommand, positive
from bots.measuring.judging import compare_reviews


class Command(BotCommand):
    help = (
        "Set our review's error rates beside GNU Backgammon's 2-ply ones, for a folder of .mat transcripts."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)
        parser.add_argument(
            "--transcripts", type=positive, default=20, help="how many, taken in order of name"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        ours: list[float] = []
        theirs: list[float] = []
        self.stdout.write(f"{'Transcript':34}Length  Seconds  Left: ours  GNU  Right: ours  GNU")
        for each in compare_reviews(options["folder"], options["transcripts"]):
            ours += each.ours
            theirs += each.theirs
            rates = "".join(f"{a:12.1f}{b:6.1f}" for a, b in zip(each.ours, each.theirs, strict=True))
            self.stdout.write(f"{each.name:34}{each.length:6}{each.seconds:8.1f}{rates}")
        if len(set(ours)) > 1 and len(set(theirs)) > 1:
            self.stdout.write(f"Correlation over {len(ours)} players: {correlation(ours, theirs):.3f}")
