"""What the computer players' commands share: their options, and how a refusal is reported."""

from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from bots.training.recipe import TrainingError
from bots.weights import WeightsError
from games.engine import EngineError, Variant, get_variant


class BotCommand(BaseCommand):
    requires_system_checks = []
    #: Said in a sentence, with no traceback.
    mistakes: tuple[type[Exception], ...] = (EngineError, TrainingError, WeightsError, OSError)

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except self.mistakes as error:
            raise CommandError(error) from error
        except ModuleNotFoundError as error:
            if error.name not in ("numba", "llvmlite"):
                raise
            raise CommandError("This needs numba, which is not installed: pip install numba") from error


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_variant(parser: ArgumentParser, name: str = "--variant") -> None:
    parser.add_argument(name, default="standard", help="a variant's key")
    parser.add_argument("--house", action="append", default=[], metavar="RULE=VALUE", help="a house rule")


def variant_from(options: dict[str, Any]) -> Variant:
    return get_variant(options["variant"], **dict(rule.partition("=")[::2] for rule in options["house"]))
