from argparse import ArgumentParser
from typing import Any

from bots.management.base import positive
from tools.referees.command import RefereeCommand

from ...referees.judging import judge_plays


class Command(RefereeCommand):
    help = "Cubeless points that each player gives up per unforced play, judged by GNU Backgammon's 2-ply."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--plays", type=positive, default=2000)
        parser.add_argument("--seed", type=int, default=1)

    def handle(self, *args: Any, **options: Any) -> None:
        for player, loss in judge_plays(options["plays"], options["seed"]).items():
            self.stdout.write(f"{player:7}{loss:.4f} points a play")
