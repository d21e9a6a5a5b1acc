"""How long the served players think."""

from itertools import count, islice
from time import perf_counter, process_time
from typing import NamedTuple

import numpy as np

from bots.players import get_bot
from games.engine import Kind, Rules, Variant

from .games import play_match


class Timing(NamedTuple):
    """In seconds a play."""

    mean_cpu: float
    mean_wall: float
    worst_cpu: float
    worst_wall: float


def time_plays(level: str, variant: Variant, plays: int, seed: int) -> Timing:
    """Over the plays of 7-point matches (or the variant's own length) that Normal plays against itself."""
    bot, normal = get_bot(level, variant), get_bot("normal", variant)
    rules = Rules(variant, variant.fixed_length or 7)
    matches = (
        match
        for number in count()
        for match, action in play_match(rules, (normal, normal), f"{seed}:{number}")
        if action.kind is Kind.PLAY
    )
    times = []
    for match in islice(matches, plays):
        cpu, wall = process_time(), perf_counter()
        bot.act(match)
        times.append((process_time() - cpu, perf_counter() - wall))
    return Timing(*np.mean(times, axis=0), *np.max(times, axis=0))
