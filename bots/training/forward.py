"""The network's forward pass for self-play, where most inputs repeat and most hidden units are zero."""

import numpy as np
from numpy.typing import NDArray

from bots.network import COUNT_INPUTS, SLOTS, Floats, Network, Positions, sigmoid
from bots.training.compiling import add_rows, compiled
from bots.training.kernel import HEIGHTS

_CHECKER_INPUTS = np.diff(COUNT_INPUTS, axis=0, prepend=np.float32(0))
_CACHE_LINE = 64


def _aligned(array: Floats) -> Floats:
    """A copy that starts on a cache line, so that no vector load straddles two."""
    spare = np.empty(array.size + _CACHE_LINE, np.float32)
    skip = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
    copy = spare[skip : skip + array.size].reshape(array.shape)
    copy[...] = array
    return copy


def checker_table(network: Network) -> Floats:
    """What each checker adds to the first layer, by `slot * 16 + height`. Row 0, no checker, is the bias."""
    first = network.layers[0]
    table = (_CHECKER_INPUTS @ first[:-1].reshape(SLOTS, -1, first.shape[1])).reshape(SLOTS * HEIGHTS, -1)
    table[0] = first[-1]
    return _aligned(table)


@compiled
def _evaluate(
    positions: Positions,
    table: Floats,
    middle: tuple[Floats, ...],
    scratch: tuple[Floats, NDArray[np.int64], Floats],
    last_hidden: Floats,
) -> None:
    sums, rows, scales = scratch
    add_rows(table[0], table, rows, scales, 0, sums[0])
    for index in range(len(positions)):
        # Neighbouring positions differ by a few checkers, so the first layer is only updated.
        count = 0
        for slot in range(SLOTS):
            before, now = positions[index - 1, slot] if index else 0, positions[index, slot]
            if before != now:
                for height in range(min(before, now), max(before, now)):
                    rows[count], scales[count] = slot * HEIGHTS + height + 1, 1 if now > before else -1
                    count += 1
        add_rows(sums[0], table, rows, scales, count, sums[0])
        for depth in range(len(middle)):
            layer, inputs, active = middle[depth], sums[depth], np.uint64(0)
            for unit in range(len(layer) - 1):
                rows[active], scales[active] = unit, inputs[unit]
                active += np.uint64(inputs[unit] > 0)
            add_rows(layer[-1], layer, rows, scales, active, sums[depth + 1])
        for unit in range(last_hidden.shape[1]):
            last_hidden[index, unit] = max(sums[len(middle), unit], np.float32(0))


class Forward:
    """Gives the same chances as a network of two or more hidden layers, as it stood when this was made."""

    def __init__(self, network: Network) -> None:
        self.hidden = network.hidden
        self.table = checker_table(network)
        self.middle = tuple(_aligned(layer) for layer in network.layers[1:-1])
        self.head = network.layers[-1].copy()

    def __call__(self, positions: Positions) -> Floats:
        sums = _aligned(np.empty((len(self.hidden), max(self.hidden)), np.float32))
        scratch = sums, np.empty(sums.size, np.int64), np.empty(sums.size, np.float32)
        last_hidden = np.empty((len(positions), self.hidden[-1]), np.float32)
        _evaluate(positions, self.table, self.middle, scratch, last_hidden)
        return sigmoid(last_hidden @ self.head[:-1] + self.head[-1])
