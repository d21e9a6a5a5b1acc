"""Cuts each roll's plays down to a few with a tiny network, the scout, so the large one sees only those."""

import numpy as np

from bots.network import MODE, SLOTS, Floats, Network, Positions
from bots.positions import Expansion, Rolls
from bots.training.compiling import add_rows, compiled, inlined
from bots.training.forward import checker_table
from bots.training.kernel import (
    HEIGHTS,
    MOST_PLAYS,
    MOST_SWAPS,
    KernelRules,
    Workspace,
    generate_plays,
    write_play,
)

SCOUT_WIDTH = 64
SHORTLIST = 3
MARGIN = 0.11  # in the scout's logits: about 0.16 points a game in a level position
DECIDED = 1000.0
_LIFT_AND_PLACE = np.array([-1, 1] * MOST_SWAPS, np.float32)


@compiled
def _score_plays(
    space: Workspace, count: int, table: Floats, head: Floats, sums: Floats, scores: Floats
) -> None:
    """Lower is better for the mover, since the scout judges for the player who rolls next."""
    before, after = sums[space.board[MODE]], sums[2]
    for play in range(count):
        if space.results[play]:
            scores[play] = -DECIDED * space.results[play]
            continue
        add_rows(before, table, space.swaps[play], _LIFT_AND_PLACE, 2 * space.lengths[play], after)
        score = np.float32(0)
        for unit in range(SCOUT_WIDTH):
            score += max(after[unit], np.float32(0)) * head[unit]
        scores[play] = score


@inlined
def _is_repeat(children: Positions, first: int, row: int) -> bool:
    for earlier in range(first, row):
        difference = 0
        for slot in range(SLOTS):
            difference |= children[earlier, slot] ^ children[row, slot]
        if not difference:
            return True
    return False


@compiled
def _shortlist(
    positions: Positions,
    rolls: Rolls,
    rules: KernelRules,
    space: Workspace,
    scout: tuple[Floats, Floats],
    scratch: tuple[Floats, Floats],
    out: Expansion,
) -> int:
    (table, head), (sums, scores), (children, results, starts) = scout, scratch, out
    row = 0
    for parent in range(len(positions)):
        for roll in range(rolls.shape[1]):
            count = generate_plays(positions[parent], rolls[parent, roll], rules, space)
            if roll == 0:
                for unit in range(SCOUT_WIDTH):
                    sums[0, unit] = table[0, unit]
                for slot in range(MODE):
                    for height in range(space.board[slot]):
                        for unit in range(SCOUT_WIDTH):
                            sums[0, unit] += table[slot * HEIGHTS + height + 1, unit]
                for unit in range(SCOUT_WIDTH):
                    sums[1, unit] = sums[0, unit] + table[MODE * HEIGHTS + 1, unit]
            _score_plays(space, count, table, head, sums, scores)
            first = starts[parent * rolls.shape[1] + roll] = row
            limit = 4 * DECIDED
            while row - first < SHORTLIST:
                best = 0
                for play in range(1, count):
                    if scores[play] < scores[best]:
                        best = play
                if scores[best] > limit:
                    break
                limit = min(limit, scores[best] + MARGIN)
                scores[best] = 5 * DECIDED
                write_play(space, best, children[row])
                results[row] = space.results[best]
                row += not _is_repeat(children, first, row)
    return row


def shortlist(rules: KernelRules, positions: Positions, rolls: Rolls, scout: Network) -> Expansion:
    """For each position and roll in turn: the likeliest plays, their results, and where each group starts."""
    groups = rolls.size
    children = np.empty((groups * SHORTLIST, SLOTS), np.int8)
    results = np.empty(groups * SHORTLIST, np.int8)
    starts = np.empty(groups, np.int64)
    scratch = np.empty((3, SCOUT_WIDTH), np.float32), np.empty(MOST_PLAYS, np.float32)
    weights = checker_table(scout), scout.layers[1][:-1, 0].copy()
    rows = _shortlist(
        positions, rolls, rules, Workspace.allocate(), weights, scratch, (children, results, starts)
    )
    return children[:rows], results[:rows], starts
