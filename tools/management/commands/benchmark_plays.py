import random
import time
from collections.abc import Iterator
from statistics import mean, median
from typing import Any

from django.core.management import BaseCommand, CommandParser

from games.engine import Board, Dice, Variant, all_variants, get_variant

TURNS_A_GAME = 120
# A hill-climbing search found no position and roll with more plays than 1-1 has here.
SCATTERED = Board.of(dict.fromkeys((24, 23, 21, 20, 18, 17, 15, 13, 12, 10, 9, 7, 6, 4, 3), 1), {25: 15})


class Command(BaseCommand):
    help = "Time the finding of legal plays, over self-played positions and for the worst double."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--games", type=int, default=100)

    def handle(self, *args: Any, games: int, **options: Any) -> None:
        for variant in all_variants():
            times = [_milliseconds(variant, *turn) for turn in _self_played(variant, max(games, 1))]
            self.stdout.write(f"{variant.key:<20}mean {mean(times):.3f} ms over {len(times):,} positions")
        standard = get_variant("standard")
        worst = median(_milliseconds(standard, SCATTERED, (1, 1)) for _ in range(21))
        plays = len(standard.legal_plays(SCATTERED, (1, 1)))
        self.stdout.write(f"{'worst double':<20}{worst:.1f} ms for {plays:,} plays")


def _self_played(variant: Variant, games: int) -> Iterator[tuple[Board, Dice]]:
    """Random plays scatter the checkers, and so give more choices than good ones would."""
    rng = random.Random(0)
    for _ in range(games):
        board = variant.start
        for _ in range(TURNS_A_GAME):
            dice = rng.randint(1, 6), rng.randint(1, 6)
            yield board, dice
            if plays := variant.legal_plays(board, dice):
                board, _, verdict = rng.choice(plays)
                if verdict:
                    break
            board = board.flipped()


def _milliseconds(variant: Variant, board: Board, dice: Dice) -> float:
    started = time.perf_counter()
    variant.legal_plays(board, dice)
    return 1000 * (time.perf_counter() - started)
