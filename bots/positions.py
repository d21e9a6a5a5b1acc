"""Between the engine's boards and plays and the network's rows of counts."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from bots.network import MODE, MOST_CHECKERS, ROLLS, SIDE, SLOTS, Positions
from games.engine import Board, Play, Result, State, Variant
from games.engine.referee import win_level
from games.engine.variant import BORE_OFF

Results = NDArray[np.int8]
"""Per play, the points that it wins for the mover at once: negative for a loss, 0 if the game goes on."""

Rolls = NDArray[np.int64]
"""For each position, a row of indexes into ROLLS."""

Expansion = tuple[Positions, Results, NDArray[np.int64]]
"""Where plays lead, grouped by position and then roll; their results; and the row where each group starts."""

MOST_MODES = MOST_CHECKERS + 1


@cache
def modes(variant: Variant) -> tuple[State, ...]:
    """The states that rolls can lead to, first the opening one; one more than MOST_MODES if it never ends."""
    found = [variant.initial_state]
    if variant.forces_cube:  # A debt to the cube changes the stakes, not the game.
        return tuple(found)
    for state in found:
        for roll in ROLLS:
            if (after := variant.after_roll(state, roll)) not in found and len(found) <= MOST_MODES:
                found.append(after)
    return tuple(found)


def _rows(variant: Variant, sides: Iterable[tuple[int, ...]], states: Sequence[State]) -> Positions:
    rows = np.empty((len(states), SLOTS), np.int8)
    counts = np.frombuffer(b"".join(map(bytes, sides)), np.int8).reshape(-1, 2, SIDE)
    rows[:, :MODE] = counts.reshape(-1, MODE)
    rows[:, :MODE:SIDE] = variant.checker_count - counts.sum(axis=2)
    index = {state: mode for mode, state in enumerate(modes(variant))}
    rows[:, MODE] = [index.get(state, 0) for state in states] if len(index) > 1 else 0
    return rows


def before_roll(variant: Variant, board: Board, state: State) -> Positions:
    """One row, with the owner of `board.mine` about to roll."""
    return _rows(variant, board, [state])


def after_plays(
    variant: Variant, plays: Sequence[Play], states: Sequence[State]
) -> tuple[Positions, Results]:
    """A row for each play, with the opponent about to roll, and the plays' results."""
    sides = [side for (mine, theirs), _, _ in plays for side in (theirs, mine)]
    results = [points_won(variant, play) if play.verdict else 0 for play in plays]
    return _rows(variant, sides, states), np.array(results, np.int8)


def board_of(row: Sequence[int]) -> Board:
    return Board((0, *row[1:SIDE]), (0, *row[SIDE + 1 : MODE]))


def rearmost(positions: Positions) -> Positions:
    """Two rows: the highest point held by each player about to roll, and by each opponent."""
    held = positions[:, :MODE].reshape(-1, 2, SIDE) > 0
    return np.array(SIDE - 1 - held[:, :, ::-1].argmax(axis=2).T, np.int8)


def points_won(variant: Variant, play: Play) -> int:
    """By a play that ends the game; negative if it loses."""
    if variant.gammons and play.verdict == BORE_OFF:
        return win_level(play.board, variant.checker_count)
    return 1 if play.result is Result.WIN else -1


def every_roll(positions: Positions) -> Rolls:
    return np.tile(np.arange(len(ROLLS)), (len(positions), 1))


def expand(variant: Variant, positions: Positions, rolls: Rolls) -> Expansion:
    """Every play of the given rolls, by the engine. A turn that passes counts as one play."""
    plays: list[Play] = []
    states: list[State] = []
    sizes = []
    for row, indexes in zip(positions.tolist(), rolls.tolist(), strict=True):
        board = board_of(row)
        for roll in (ROLLS[index] for index in indexes):
            state = variant.after_roll(modes(variant)[row[MODE]], roll)
            found = variant.legal_plays(board, roll, state) or [Play(board, ())]
            plays += found
            states += [state] * len(found)
            sizes.append(len(found))
    return *after_plays(variant, plays, states), np.array([0, *accumulate(sizes[:-1])])


def best_of_groups(values: NDArray[np.floating], starts: NDArray[np.int64]) -> NDArray[np.int64]:
    """The row of each group's highest value."""
    sizes = np.diff(starts, append=len(values))
    winners = np.flatnonzero(values == np.repeat(np.maximum.reduceat(values, starts), sizes))
    return winners[np.searchsorted(winners, starts)]
