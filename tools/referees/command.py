"""What the commands that measure computer players share."""

from argparse import ArgumentParser
from pathlib import Path

from bots.management.base import BotCommand
from bots.weights import local_folder

from .figures import MeasuringError


class RefereeCommand(BotCommand):
    mistakes = (*BotCommand.mistakes, MeasuringError)


def add_cache(parser: ArgumentParser) -> None:
    default = local_folder().with_name("verdicts")
    parser.add_argument(
        "--cache", type=Path, default=default, help="the folder that keeps the judge's verdicts"
    )
