from collections.abc import Sequence

from .base import FormatError
from .swiss import Swiss


class TwistedSister(Swiss):
    key = "twisted-sister"
    name = "Twisted Sister"
    summary = "A Swiss of 1-point matches, with a different game announced for each round."
    points_example = "1"
    options = Swiss.options | {"variant_pool"}
    changes_variant = True

    def parse_points(self, text: str) -> tuple[int, ...]:
        if super().parse_points(text) != (1,):
            raise FormatError("Every Twisted Sister match is to 1 point.")
        return (1,)


def variants_on_offer(pool: Sequence[str], used: Sequence[str]) -> list[str]:
    """What the next round may be: any game not yet played, or else the one played longest ago."""
    last_played = {variant: number for number, variant in enumerate(used)}
    fresh = [variant for variant in pool if variant not in last_played]
    return fresh or [min(pool, key=last_played.__getitem__)]
