import random
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

from django.core.management.base import BaseCommand, CommandParser

from tourney.formats.swiss import Swiss
from tourney.formats.swiss_pairing import Contender, best_matching, bye_candidates
from tourney.formats.true_swiss import TrueSwiss

from ...benchmarks.coin_flips import consolation_rematches, rematches_before_finals, swiss_rounds

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    return work(), time.perf_counter() - wall, time.process_time() - cpu


def quality(pairs: Iterable[tuple[int, int]], by_id: Mapping[int, Contender]) -> tuple[int, int]:
    """Rematches, and the summed differences in wins."""
    boards = [(by_id[a], by_id[b]) for a, b in pairs]
    return sum(b.id in a.met for a, b in boards), sum(abs(a.wins - b.wins) for a, b in boards)


class Command(BaseCommand):
    help = "Times Swiss pairing against matching on the complete graph, and counts knockout rematches."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--seed", type=int, default=1)
        parser.add_argument("--brackets", type=int, default=1000, help="double eliminations at each size")
        parser.add_argument("--players", type=int, nargs=2, default=[1001, 4095], help="two sizes of Swiss")

    def handle(self, *args: Any, **options: Any) -> None:
        coin, (usual, large) = random.Random(options["seed"]), options["players"]
        for swiss, field, rounds in (
            (Swiss(), usual, None),
            (Swiss(), large, None),
            (TrueSwiss(), usual, 20),
        ):
            times = [
                timed(partial(swiss.pair, board))[1:] for board in swiss_rounds(swiss, field, rounds, coin)
            ]
            wall, cpu = map(max, zip(*times, strict=True))
            self.stdout.write(
                f"{swiss.name} of {field:,}: slowest of {len(times)} rounds {wall:.3f} s ({cpu:.3f} s CPU)"
            )
        self.compare(usual, coin)
        for field in (16, 32, 64, 128, 256, 512, 1024):
            total = sum(rematches_before_finals(field, coin) for _ in range(options["brackets"]))
            mean = total / options["brackets"]
            self.stdout.write(f"Double elimination of {field:,}: {mean:.2f} rematches before the finals")
        for field in (16, 32, 64, 128, 256):
            trials = max(1, options["brackets"] * 16 // field)
            mean = sum(consolation_rematches(field, coin) for _ in range(trials)) / trials
            self.stdout.write(f"Progressive consolation of {field:,}: {mean:.2f} rematches before its final")

    def compare(self, field: int, coin: random.Random) -> None:
        swiss = Swiss()
        for board in swiss_rounds(swiss, field, None, coin):
            contenders = swiss.contenders(board)
            by_id = {contender.id: contender for contender in contenders}
            draw, wall, cpu = timed(partial(swiss.pair, board))
            (pairs, _), full_wall, full_cpu = timed(
                partial(best_matching, contenders, bye_candidates(contenders))
            )
            self.stdout.write(
                f"Round {board.rounds + 1} of {field:,}: {wall:.3f} s ({cpu:.3f} s CPU), complete graph "
                f"{full_wall:.2f} s ({full_cpu:.2f} s CPU), {full_cpu / cpu:.0f} times; "
                f"(rematches, gaps in wins) {quality(draw.pairs, by_id)} "
                f"and {quality(((a.id, b.id) for a, b in pairs), by_id)}"
            )
