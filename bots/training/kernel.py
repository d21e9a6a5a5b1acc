"""The built-in variants' plays, restated for numba. A differential test holds them equal to the engine's.

Everything works on the position as the *next* player will see it, so the mover is the second side. A play
is a list of swaps, each a checker lifted and a checker put down. A checker is named `slot * 16 + height`,
which is also its row in a first-layer table, so a play's effect on a network is a few row additions.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bots.network import MODE, ROLLS, SIDE, SLOTS, Positions
from bots.positions import Expansion, Rolls
from bots.training.compiling import compiled, highest_bit, inlined
from games.engine import BAR

HEIGHTS = 16
MOST_PLAYS = 4096  # four steps among fifteen checkers make at most 3,060
MOST_SWAPS = 8
_DICE = np.array(ROLLS)
NO_SHAPE, CLOSED_BOARD, ANY_PRIME, FLAT_TWOS, FLAT_ONES_OR_TWOS = range(5)


class KernelRules(NamedTuple):
    gammons: bool = False
    hit_loses: bool = False
    bearing_off_loses: bool = False
    doubles_switch_mode: bool = False
    must_hit: bool = False
    last_checker_loses: bool = False
    winning_shape: int = NO_SHAPE
    last_man_moves: bool = False
    always_splits: bool = False


class Workspace(NamedTuple):
    board: Positions
    path: NDArray[np.int64]  # the swaps of the play being built
    frames: NDArray[np.int64]  # per step: the points still to try, the points occupied, swaps so far
    swaps: NDArray[np.int64]  # per play, and so are the rest
    lengths: NDArray[np.int8]
    results: NDArray[np.int8]  # points that the mover wins (or loses, if negative) by this play

    @classmethod
    def allocate(cls) -> "Workspace":
        return cls(
            np.zeros(SLOTS, np.int8),
            np.zeros((MOST_SWAPS, 2), np.int64),
            np.zeros((5, 3), np.int64),
            np.empty((MOST_PLAYS, MOST_SWAPS, 2), np.int64),
            np.zeros(MOST_PLAYS, np.int8),
            np.zeros(MOST_PLAYS, np.int8),
        )


@compiled
def _rearmost(board: Positions) -> int:
    point = BAR
    while point > 0 and board[SIDE + point] == 0:
        point -= 1
    return point


@compiled
def _next_source(board: Positions, highest: int, die: int, rearmost: int) -> int:
    """The highest point, no higher than `highest`, from which the die can be played; 0 if there is none."""
    for source in range(min(highest, rearmost), BAR - 1 if rearmost == BAR else 0, -1):
        if board[SIDE + source]:
            if source > die:
                if board[BAR - source + die] < 2:
                    return source
            elif rearmost <= 6 and source == min(die, rearmost):
                return source
    return 0


@inlined
def _swap(board: Positions, path: NDArray[np.int64], length: int, source: int, target: int) -> int:
    path[length, 0] = source * HEIGHTS + board[source]
    board[source] -= 1
    board[target] += 1
    path[length, 1] = target * HEIGHTS + board[target]
    return length + 1


@inlined
def _step(board: Positions, path: NDArray[np.int64], length: int, source: int, die: int) -> int:
    target = max(source - die, 0)
    if target and board[BAR - target]:
        length = _swap(board, path, length, BAR - target, BAR)
    return _swap(board, path, length, SIDE + source, SIDE + target)


@inlined
def _take_back(board: Positions, path: NDArray[np.int64], length: int, keep: int) -> int:
    for index in range(keep, length):
        board[path[index, 0] >> 4] += 1
        board[path[index, 1] >> 4] -= 1
    return keep


@compiled
def _has_shape(board: Positions, shape: int) -> bool:
    fewest = 1 if shape == FLAT_ONES_OR_TWOS else 2
    most = 2 if shape >= FLAT_TWOS else HEIGHTS
    run = 0
    for point in range(1, 7 if shape == CLOSED_BOARD else BAR):
        run = run + 1 if fewest <= board[SIDE + point] <= most else 0
        if run >= 6:
            if shape >= FLAT_TWOS or board[BAR]:
                return True
            for behind in range(1, min(point - 6, 6) + 1):
                if board[BAR - behind]:
                    return True
    return False


@inlined
def _result(board: Positions, rules: KernelRules, hit: bool, finished: bool) -> int:
    if hit and (rules.hit_loses or board[MODE]):
        return -1
    if rules.bearing_off_loses and board[SIDE]:
        return -1
    if not finished:
        return 1 if rules.winning_shape and _has_shape(board, rules.winning_shape) else 0
    if rules.last_checker_loses:
        return -1
    if not rules.gammons or board[0]:
        return 1
    for point in range(19, SIDE):
        if board[point]:
            return 3
    return 2


@inlined
def _record(space: Workspace, count: int, length: int, result: int) -> int:
    for index in range(length):
        space.swaps[count, index, 0] = space.path[index, 0]
        space.swaps[count, index, 1] = space.path[index, 1]
    space.lengths[count], space.results[count] = length, result
    return count + 1


@inlined
def _sources(occupied: int, open_points: int, die: int) -> int:
    """The points from which the die can be played. Each set has a bit for each point."""
    sources = occupied & (open_points << die)
    if occupied >> BAR:
        return sources & (1 << BAR)
    if occupied >> 7:
        return sources
    return sources | (occupied & (1 << min(die, highest_bit(occupied))))


@compiled
def _free_plays(high: int, low: int, rules: KernelRules, space: Workspace) -> int:
    """Steps are only tried from the back of the board forwards, which reaches every result."""
    board, path, frames = space.board, space.path, space.frames
    on_bar, open_points, at_start = board[BAR], 0, 0
    for point in range(1, SIDE):
        at_start |= (board[SIDE + point] > 0) << point
        open_points |= (board[BAR - point] < 2) << point
    steps = 4 if high == low else 2
    count, best_rank = 0, -1
    for order in range(1 if high == low else 2):
        depth = length = 0
        occupied, source = at_start, BAR
        while depth >= 0:
            die = low if (depth + order) & 1 else high
            untried = _sources(occupied, open_points, die) & ((2 << source) - 1) if depth < steps else 0
            if not untried:
                # More dice outrank fewer, then the larger die, then a hit where hitting is a duty.
                hit = board[BAR] > on_bar
                rank = 4 * depth + 2 * (depth < 2 and order == 0) + (rules.must_hit and hit)
                if rank > best_rank:
                    count, best_rank = 0, rank
                if rank == best_rank:
                    result = _result(board, rules, hit, not occupied) if depth else 0
                    count = _record(space, count, length, result)
                depth -= 1
                while depth >= 0 and not frames[depth, 0]:
                    depth -= 1
                if depth < 0:
                    break
                untried, occupied = frames[depth, 0], frames[depth, 1]
                length = _take_back(board, path, length, frames[depth, 2])
                die = low if (depth + order) & 1 else high
            source = highest_bit(untried)
            frames[depth, 0], frames[depth, 1], frames[depth, 2] = untried ^ (1 << source), occupied, length
            length = _step(board, path, length, source, die)
            occupied ^= (board[SIDE + source] == 0) << source
            occupied |= (1 << max(source - die, 0)) & ~1
            depth += 1
        _take_back(board, path, length, 0)
    return count


@compiled
def _last_man(board: Positions, die: int) -> int:
    return _next_source(board, BAR, die, _rearmost(board))


@compiled
def _runner_or_last_man(board: Positions, source: int, target: int, die: int) -> int:
    """Where `die` is played from, after a step from `source` to `target`."""
    rearmost = _rearmost(board)
    if source != BAR and rearmost > 6 and target > 0 and _next_source(board, target, die, rearmost) == target:
        return target
    return _next_source(board, BAR, die, rearmost)


@compiled
def _last_man_who_leaves(die: int, other: int, space: Workspace) -> int:
    """The rearmost point from which `die` can be played so that `other` can be too."""
    source = _last_man(space.board, die)
    while source:
        length = _step(space.board, space.path, 0, source, die)
        playable = _last_man(space.board, other)
        _take_back(space.board, space.path, length, 0)
        if playable:
            break
        source = _next_source(space.board, source - 1, die, _rearmost(space.board))
    return source


@compiled
def _last_man_plays(high: int, low: int, rules: KernelRules, space: Workspace) -> int:
    board, path = space.board, space.path
    firsts = _last_man_who_leaves(high, low, space), _last_man_who_leaves(low, high, space)
    if high == low or not max(firsts):  # Nothing to choose.
        die = high if _last_man(board, high) else low
        source, length = _last_man(board, die), 0
        for _ in range(4 if high == low else 1):
            if source:
                length = _step(board, path, length, source, die)
                source = _runner_or_last_man(board, source, source - die, die)
        count = _record(space, 0, length, _result(board, rules, False, _rearmost(board) == 0))
        _take_back(board, path, length, 0)
        return count
    count = 0
    for source, die, other in ((firsts[0], high, low), (firsts[1], low, high)):
        if source == max(firsts):
            halfway = _step(board, path, 0, source, die)
            onward = _runner_or_last_man(board, source, source - die, other)
            split = _last_man(board, other) if halfway > 1 or rules.always_splits else onward
            for second in (onward, split if split != onward else 0):
                if second:
                    length = _step(board, path, halfway, second, other)
                    count = _record(space, count, length, _result(board, rules, False, _rearmost(board) == 0))
                    _take_back(board, path, length, halfway)
            _take_back(board, path, halfway, 0)
    return count


@compiled
def generate_plays(position: Positions, roll: int, rules: KernelRules, space: Workspace) -> int:
    """Fill `space` with the roll's plays and count them. A pass is one play of no swaps; a few may repeat."""
    high, low = _DICE[roll, 0], _DICE[roll, 1]
    for slot in range(SIDE):
        space.board[slot], space.board[SIDE + slot] = position[SIDE + slot], position[slot]
    space.board[MODE] = position[MODE] ^ (rules.doubles_switch_mode and high == low)
    if rules.last_man_moves:
        return _last_man_plays(high, low, rules, space)
    return _free_plays(high, low, rules, space)


@inlined
def write_play(space: Workspace, play: int, out: Positions) -> None:
    """The position after one of the plays just generated, with the next player about to roll."""
    for slot in range(SLOTS):
        out[slot] = space.board[slot]
    for index in range(space.lengths[play]):
        out[space.swaps[play, index, 0] >> 4] -= 1
        out[space.swaps[play, index, 1] >> 4] += 1


@compiled
def _expand(positions: Positions, rolls: Rolls, rules: KernelRules, space: Workspace, out: Expansion) -> int:
    children, results, starts = out
    row = 0
    for group in range(len(starts)):
        parent, roll = divmod(group, rolls.shape[1])
        starts[group] = row
        for play in range(generate_plays(positions[parent], rolls[parent, roll], rules, space)):
            write_play(space, play, children[row])
            results[row] = space.results[play]
            row += 1
    return row


def expand(rules: KernelRules, positions: Positions, rolls: Rolls) -> Expansion:
    """As `bots.positions.expand`."""
    children = np.empty((rolls.size * MOST_PLAYS, SLOTS), np.int8)
    results, starts = np.empty(len(children), np.int8), np.empty(rolls.size, np.int64)
    rows = _expand(positions, rolls, rules, Workspace.allocate(), (children, results, starts))
    return children[:rows], results[:rows], starts
