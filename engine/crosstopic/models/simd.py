"""Vectors of eight float32 lanes for numba kernels.

LLVM does not vectorise a loop over ten topics, so the kernels say it outright: they pad topics to a multiple
of `LANES` and work on one vector at a time. LLVM maps a vector to the machine's registers, of any width. Sums
have a fixed order, and no fast-math flag is set.

Offsets count elements from the start of a C-contiguous float32 array of any shape, and are not checked.
numba's cache does not notice edits to this file: delete the `__pycache__` folders after changing it.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

# Callers leave out an intrinsic's first parameter, which a type checker cannot know.
intrinsic: Callable[[Any], Any] = extending.intrinsic

LANES = 8
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)
_CACHE_LINE = 64


def padded(size: int) -> int:
    """The first multiple of `LANES` that holds `size`."""
    return -(-size // LANES) * LANES


def zeros(*shape: int) -> np.ndarray:
    """A float32 array that starts on a cache line, so that no vector straddles two."""
    raw = np.zeros(math.prod(shape) + _CACHE_LINE // 4, np.float32)
    skip = -raw.ctypes.data % _CACHE_LINE // 4
    return raw[skip : skip + math.prod(shape)].reshape(shape)


def pad(values: np.ndarray, fill: float = 0.0) -> np.ndarray:
    """`values` as float32, with the last axis filled up to a multiple of `LANES`."""
    wide = zeros(*values.shape[:-1], padded(values.shape[-1]))
    wide[..., : values.shape[-1]] = values
    wide[..., values.shape[-1] :] = fill
    return wide


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="float32x8")


_VECTOR = _VectorType()


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), _FLOATS.as_pointer())


def _is_floats(array: Any) -> bool:
    return isinstance(array, types.Array) and array.dtype == types.float32 and array.layout == "C"


def _widen(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """A vector as it is; a number in every lane."""
    if kind == _VECTOR:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_FLOATS(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS([0] * LANES))


def _lanewise(build: Callable[..., Any], *kinds: Any) -> Any:
    """The signature and code of an operation on vectors, for which numbers may stand in."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return build(builder, *(_widen(context, builder, *pair) for pair in zip(args, signature.args, strict=True)))

    return _VECTOR(*kinds), code


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return (_VECTOR(array, types.intp), code) if _is_floats(array) else None


@intrinsic
def store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return (types.void(array, types.intp, _VECTOR), code) if _is_floats(array) else None


@intrinsic
def add_to(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, signature, args)
        builder.store(builder.fadd(builder.load(address, align=4), args[2]), address, align=4)

    return (types.void(array, types.intp, _VECTOR), code) if _is_floats(array) else None


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Ask for this element to be brought into the cache. An offset past the end does no harm."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address, flag = builder.bitcast(_address(context, builder, signature, args), cgutils.voidptr_t), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, flag(0), flag(3), flag(1)])  # to read; keep it near; it is data

    return (types.void(array, types.intp), code) if _is_floats(array) else None


@intrinsic
def splat(_: Any, number: Any) -> Any:
    return _lanewise(lambda builder, vector: vector, number)


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of the lanes."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = args[0]
        for step in (4, 2, 1):
            swapped = builder.shuffle_vector(value, value, _INTEGERS([lane ^ step for lane in range(LANES)]))
            value = builder.fadd(value, swapped)
        return builder.extract_element(value, ir.IntType(32)(0))

    return types.float32(_VECTOR), code


@intrinsic
def maximum(_: Any, a: Any, b: Any) -> Any:
    return _lanewise(lambda builder, x, y: builder.select(builder.fcmp_ordered(">", x, y), x, y), a, b)


@intrinsic
def minimum(_: Any, a: Any, b: Any) -> Any:
    return _lanewise(lambda builder, x, y: builder.select(builder.fcmp_ordered("<", x, y), x, y), a, b)


@intrinsic
def at_least(_: Any, a: Any, b: Any) -> Any:
    """1 in the lanes where a >= b, else 0."""
    return _lanewise(lambda builder, x, y: builder.uitofp(builder.fcmp_ordered(">=", x, y), _FLOATS), a, b)


def _call(builder: Any, name: str, vector: Any) -> Any:
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_FLOATS, [_FLOATS]), f"llvm.{name}.v8f32")
    return builder.call(function, [vector])


@intrinsic
def sqrt(_: Any, a: Any) -> Any:
    return _lanewise(lambda builder, x: _call(builder, "sqrt", x), a)


@intrinsic
def exp(_: Any, a: Any) -> Any:
    """e to the power of each lane, which must lie within ±80. Good to 1e-5, relative."""

    def build(builder: Any, x: Any) -> Any:
        # e^x = 2^n · e^r with |r| <= ln(2) / 2: a short series gives e^r, and n goes into the exponent bits.
        n = _call(builder, "floor", builder.fadd(builder.fmul(x, _constant(1 / math.log(2))), _constant(0.5)))
        r = builder.fsub(x, builder.fmul(n, _constant(math.log(2))))
        series = _constant(1 / math.factorial(6))
        for power in range(5, -1, -1):
            series = builder.fadd(builder.fmul(series, r), _constant(1 / math.factorial(power)))
        exponent = builder.shl(builder.fptosi(n, _INTEGERS), _INTEGERS([23] * LANES))
        return builder.bitcast(builder.add(builder.bitcast(series, _INTEGERS), exponent), _FLOATS)

    return _lanewise(build, a)


def _constant(number: float) -> Any:
    return _FLOATS([float(np.float32(number))] * LANES)


def _define(operation: Any, instruction: str) -> None:
    """Give vectors an arithmetic operator."""

    @type_callable(operation)
    def typing(_: Any) -> Any:
        return lambda a, b: _VECTOR if _VECTOR in (a, b) else None

    code = _lanewise(lambda builder, x, y: getattr(builder, instruction)(x, y))[1]
    for kinds in ((_VectorType, _VectorType), (_VectorType, types.Number), (types.Number, _VectorType)):
        lower_builtin(operation, *kinds)(code)


for _name, _instruction in (("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv")):
    _define(getattr(operator, _name), _instruction)
    _define(getattr(operator, f"i{_name}"), _instruction)
