"""How the fast path is compiled, and the one inner loop that numba cannot be talked into writing."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

BLOCK = 64  # floats that fit in vector registers at once; hidden layers are whole blocks wide


def compiled(function: Function) -> Function:
    """Compile on first use. With reference counting off, calls are cheap but the caller must allocate."""
    options: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "_nrt": False}
    return cast(Function, numba.njit(function, **options))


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


add_rows: Callable[..., None] = intrinsic(_add_rows)
