from argparse import ArgumentParser
from typing import Any

from bots import weights
from bots.management.base import add_variant, positive, variant_from
from tools.referees.command import RefereeCommand

from ...referees.duel import duel, get_player


class Command(RefereeCommand):
    help = "Play two players against each other with mirrored dice; margins are 95% confidence intervals."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("players", nargs=2, help="a level, gnubg, or LEVEL:FILE for your own network")
        add_variant(parser)
        parser.add_argument("--games", type=positive, default=2000)
        parser.add_argument("--luck-adjusted", action="store_true", help="take out the luck of every roll")
        parser.add_argument("--seed", type=int, default=1)
        parser.add_argument(
            "--record", action="store_true", help="note the result beside the variant's weights"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        variant = variant_from(options)
        first, second = (get_player(name, variant) for name in options["players"])
        result = duel(
            variant,
            first,
            second,
            games=options["games"],
            seed=options["seed"],
            luck_adjusted=options["luck_adjusted"],
        )
        title = (
            f"{' against '.join(options['players'])} at {variant.name}"
            + ", luck-adjusted" * options["luck_adjusted"]
        )
        self.stdout.write(f"{title}: {result}")
        if options["record"]:
            weights.record_strength(variant, title, str(result))
