"""Our levels beside GNU Backgammon's plies, on the same positions in one run, with Open Sage as the judge."""

from itertools import islice
from pathlib import Path
from time import process_time
from typing import NamedTuple

from tqdm import tqdm

from bots.players import get_bot

from .figures import Estimate
from .games import PlayChooser
from .gnubg import GnubgPlayer
from .judging import STANDARD, unforced_turns
from .sage import Sage

DEPTHS = ("normal", "hard", "expert")  # The peers of its 0-ply, 1-ply and 2-ply.


class Showing(NamedTuple):
    """One player's, a figure for each position."""

    losses: list[float]
    """In thousandths of a cubeless point."""
    seconds: list[float]
    """Of processor time."""

    def behind(self, other: "Showing") -> Estimate:
        """Position by position, which is much tighter than comparing the two means."""
        return Estimate.of([mine - theirs for mine, theirs in zip(self.losses, other.losses, strict=True)])


def compare_depths(plays: int, seed: int, cache: Path) -> dict[str, tuple[Showing, Showing]]:
    """For each level: its showing, exactly as it is served, and that of GNU Backgammon at the same depth."""
    judge = Sage(cache)
    pairs = {
        level: (get_bot(level, STANDARD), GnubgPlayer(STANDARD, plies)) for plies, level in enumerate(DEPTHS)
    }
    showings: dict[PlayChooser, Showing] = {
        player: Showing([], []) for pair in pairs.values() for player in pair
    }
    for board, dice, *_ in tqdm(islice(unforced_turns(seed), plays), total=plays, disable=None):
        chosen = {}
        for player, showing in showings.items():
            started = process_time()
            if play := player.choose_play(board, dice):
                chosen[player] = play
            showing.seconds.append(process_time() - started)
        losses = judge.losses(board, dice, set(chosen.values()))
        for player, showing in showings.items():
            showing.losses.append(1000 * losses[chosen[player]])
    return {level: (showings[ours], showings[theirs]) for level, (ours, theirs) in pairs.items()}
