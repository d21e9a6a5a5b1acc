from argparse import ArgumentParser
from typing import Any

from bots.management.base import positive
from tools.referees.command import RefereeCommand

from ...referees.judging import judge_cube


class Command(RefereeCommand):
    help = "Points that each level gives up on the cube in 7-point matches, judged by GNU Backgammon's 2-ply."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--matches", type=positive, default=30)
        parser.add_argument("--seed", type=int, default=1)

    def handle(self, *args: Any, **options: Any) -> None:
        decisions, losses = judge_cube(options["matches"], options["seed"])
        self.stdout.write(f"{decisions:,} cube decisions in {options['matches']} matches")
        for level, loss in losses.items():
            self.stdout.write(f"{level:7}{loss:.3f} points a match")
