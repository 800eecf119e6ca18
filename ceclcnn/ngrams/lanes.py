"""A short row of float32 as one SIMD value, for compiled loops.

Numba vectorises long loops only, so it would add a row of 16 weights one number at a time.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

_CACHE_LINE = 64
_intrinsic: Any = extending.intrinsic  # its own type would have callers pass the first argument


class _Lanes(types.Type):
    def __init__(self, width: int) -> None:
        self.vector = ir.VectorType(ir.FloatType(), width)
        super().__init__(f"Lanes({width})")


@extending.register_model(_Lanes)
class _LanesModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, lanes.vector)


def aligned_zeros(rows: int, width: int) -> np.ndarray:
    """A matrix that begins a cache line, so that no row of 16 lies across two."""
    buffer = np.zeros(rows * width + _CACHE_LINE, dtype=np.float32)
    first = -buffer.ctypes.data % _CACHE_LINE // buffer.itemsize
    return buffer[first : first + rows * width].reshape(rows, width)


@_intrinsic
def load(_: Any, matrix: Any, row: Any, width: Any) -> Any:
    """`matrix[row]`. `width` is a tuple as long as a row: its length is known when compiling."""
    lanes = _Lanes(len(width))

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, lanes)
        return builder.load(address, typ=lanes.vector, align=4)

    return lanes(matrix, types.intp, width), code


@_intrinsic
def store(_: Any, matrix: Any, row: Any, lanes: Any) -> Any:
    """`matrix[row] = lanes`"""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, lanes)
        builder.store(arguments[2], address, align=4)

    return types.void(matrix, types.intp, lanes), code


@_intrinsic
def add_scaled(_: Any, total: Any, factor: Any, lanes: Any) -> Any:
    """`total + factor * lanes`"""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        factors = lanes.vector(None)
        for lane in range(lanes.vector.count):
            factors = builder.insert_element(factors, arguments[1], cgutils.int32_t(lane))
        return builder.fadd(arguments[0], builder.fmul(factors, arguments[2]))

    return lanes(total, types.float32, lanes), code


@_intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to fetch `array[index]` into the cache. The index need not be within the array."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        own = context.make_array(array)(context, builder, arguments[0])
        offset = builder.mul(arguments[1], builder.extract_value(own.strides, 0))
        address = cgutils.pointer_add(builder, own.data, offset, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        for_reading, into_every_level, as_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(function, [address, for_reading, into_every_level, as_data])

    return types.void(array, types.intp), code


def _address(context: Any, builder: Any, signature: Any, arguments: Any, lanes: _Lanes) -> Any:
    matrix = context.make_array(signature.args[0])(context, builder, arguments[0])
    offset = builder.mul(arguments[1], cgutils.intp_t(lanes.vector.count))
    return builder.bitcast(builder.gep(matrix.data, [offset]), lanes.vector.as_pointer())
