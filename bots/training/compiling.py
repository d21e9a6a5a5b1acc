"""How the fast path is compiled, and the inner loops that numba cannot be talked into writing."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from bots.network import Floats
from bots.training.recipe import BLOCK

Function = TypeVar("Function", bound=Callable[..., Any])

_CACHE_LINE = 64
_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "_nrt": False}

# Never beside the source, which may be read-only. Numba notices a change only in a function's own file,
# and not in what it calls, so each state of the sources has a folder of its own.
_config: Any = numba.config
if _kept_in := _config.CACHE_DIR:
    _root = Path(__file__).parents[2]
    _sources = sorted([*_root.glob("bots/**/*.py"), *_root.glob("games/engine/**/*.py")])
    _digest = hashlib.sha256(b"".join(source.read_bytes() for source in _sources)).hexdigest()
    _config.CACHE_DIR, _OPTIONS["cache"] = str(Path(_kept_in, _digest[:16])), True


def aligned(*shape: int) -> Floats:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    size = int(np.prod(shape))
    spare = np.zeros(size + _CACHE_LINE, np.float32)
    skip = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
    return spare[skip : skip + size].reshape(shape)


def aligned_copy(array: Floats) -> Floats:
    copy = aligned(*array.shape)
    copy[...] = array
    return copy


def compiled(function: Function) -> Function:
    """Compile on first use. With reference counting off, calls are cheap but the caller must allocate."""
    return cast(Function, numba.njit(function, **_OPTIONS))


def inlined(function: Function) -> Function:
    """For the small steps of a hot loop, where passing the arrays would cost more than the work."""
    return cast(Function, numba.njit(function, forceinline=True, **_OPTIONS))


def _add_rows(_: Any, base: Any, matrix: Any, rows: Any, scales: Any, count: Any, out: Any) -> Any:
    """`out = base + scales[:count] @ matrix[rows[:count]]` for contiguous arrays, summed in registers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        base, matrix, rows, scales, out = (
            context.make_array(signature.args[index])(context, builder, arguments[index])
            for index in (0, 1, 2, 3, 5)
        )
        block = ir.VectorType(ir.FloatType(), BLOCK)
        lanes = ir.Constant(ir.VectorType(ir.IntType(32), BLOCK), None)
        width = builder.extract_value(matrix.shape, 1)
        total = cgutils.alloca_once(builder, block)

        def block_at(array: Any, offset: Any) -> Any:
            return builder.bitcast(builder.gep(array.data, [offset]), block.as_pointer())

        with cgutils.for_range_slice(builder, width.type(0), width, width.type(BLOCK)) as (column, _):
            builder.store(builder.load(block_at(base, column), align=4, typ=block), total)
            with cgutils.for_range(builder, arguments[4]) as loop:
                row, scale = (builder.load(builder.gep(array.data, [loop.index])) for array in (rows, scales))
                scale = builder.insert_element(block(None), scale, ir.IntType(32)(0))
                offset = builder.add(builder.mul(row, width), column)
                values = builder.load(block_at(matrix, offset), align=4, typ=block)
                product = builder.fmul(values, builder.shuffle_vector(scale, scale, lanes), flags=["fast"])
                builder.store(builder.fadd(builder.load(total), product, flags=["fast"]), total)
            builder.store(builder.load(total), block_at(out, column), align=4)

    return numba.void(base, matrix, rows, scales, numba.int64, out), generate


def _nonzero_bits(_: Any, values: Any, start: Any) -> Any:
    """A bit for each of the BLOCK numbers from `start` on, set unless that number is zero."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        block = ir.VectorType(ir.IntType(values.dtype.bitwidth), BLOCK)
        address = builder.bitcast(builder.gep(array.data, [arguments[1]]), block.as_pointer())
        flags = builder.icmp_signed("!=", builder.load(address, align=1, typ=block), block(None))
        return builder.bitcast(flags, ir.IntType(BLOCK))

    return numba.int64(values, numba.int64), generate


def _lowest_bit(_: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return numba.uint64(numba.int64), generate


def _highest_bit(_: Any, bits: Any) -> Any:
    """0 if no bit is set."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = arguments[0].type
        return builder.sub(word(63), builder.ctlz(builder.or_(arguments[0], word(1)), cgutils.true_bit))

    return numba.int64(numba.int64), generate


add_rows: Callable[..., None] = intrinsic(_add_rows)
nonzero_bits: Callable[..., int] = intrinsic(_nonzero_bits)
lowest_bit: Callable[..., int] = intrinsic(_lowest_bit)
highest_bit: Callable[..., int] = intrinsic(_highest_bit)


@inlined
def add_product(
    base: Floats,
    inputs: Floats,
    width: int,
    matrix: Floats,
    rows: NDArray[np.int64],
    scales: Floats,
    out: Floats,
) -> None:
    """`out = base + inputs[:width] @ matrix`, skipping zero inputs. `rows` and `scales` are scratch."""
    count = np.uint64(0)
    for start in range(0, width, BLOCK):
        bits = nonzero_bits(inputs, start)
        while bits:
            unit = np.uint64(start) + lowest_bit(bits)
            rows[count], scales[count] = unit, inputs[unit]
            count += np.uint64(1)
            bits &= bits - 1
    add_rows(base, matrix, rows, scales, count, out)


@inlined
def rectify(sums: Floats, width: int, out: Floats) -> None:
    for unit in range(width):
        out[unit] = sums[unit] if sums[unit] > 0 else np.float32(0)
