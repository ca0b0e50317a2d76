"""A kernel value that holds 32 numbers in the processor's vector registers.

Numba vectorises a plain loop through memory, at a third of the speed. Every operation here is the ordinary
IEEE one on each lane, so results are the same on every processor. A plain number stands for 32 of itself.
In plain Python, lanes are an array of 32 numbers.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from galaxy_gui.core.compiled import intrinsic_or
from galaxy_gui.core.data.arrays import Array

LANES = 32
Lanes: TypeAlias = Any

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_LANES = _LanesType()


def _lowering(build: Callable[..., Any]) -> Callable[..., Any]:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def as_vector(value: Any, kind: Any) -> Any:
            if kind == _LANES:
                return value
            if kind not in (types.float64, types.int64) and not isinstance(kind, types.IntegerLiteral):
                raise TypeError(f"lanes take float64 or int64, not {kind}")
            number = value if kind == types.float64 else builder.sitofp(value, ir.DoubleType())
            first = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

        return build(builder, *map(as_vector, arguments, signature.args))

    return lower


def _operation(in_python: Callable[..., Any], build: Callable[..., Any], result: Any = _LANES) -> Any:
    """A function of lanes, from one over arrays and one that writes the same as LLVM instructions."""

    def function(*operands: Lanes) -> Lanes:
        return in_python(*(np.full(LANES, operand, np.float64) for operand in operands))

    type_callable(function)(lambda context: lambda a, b=None, c=None, d=None: result)
    lower_builtin(function, types.VarArg(types.Any))(_lowering(build))
    return function


def _overload(function: Callable[..., Any], instruction: str) -> None:
    type_callable(function)(lambda context: lambda a, b: _LANES if _LANES in (a, b) else None)
    for operands in ((_LANES, _LANES), (_LANES, types.Float), (types.Float, _LANES)):
        lower_builtin(function, *operands)(_lowering(lambda builder, a, b: getattr(builder, instruction)(a, b)))


def _call(builder: Any, name: str, vector: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR])
    return builder.call(builder.module.declare_intrinsic(f"llvm.{name}.v{LANES}f64", fnty=kind), [vector])


def _where_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


def _smaller(builder: Any, a: Any, b: Any) -> Any:
    return _where_less(builder, a, b, a, b)


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return _where_less(builder, b, a, a, b)


def _at_most(builder: Any, a: Any, b: Any) -> Any:
    return builder.zext(builder.bitcast(builder.fcmp_ordered("<=", a, b), ir.IntType(LANES)), ir.IntType(64))


def _differ(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_unordered("!=", a, b), _VECTOR([1.0] * LANES), _VECTOR(None))


_overload(operator.add, "fadd")
_overload(operator.sub, "fsub")
_overload(operator.mul, "fmul")
_overload(operator.truediv, "fdiv")
spread = _operation(lambda a: a, lambda builder, a: a)
absolute = _operation(np.abs, lambda builder, a: _call(builder, "fabs", a))
root = _operation(np.sqrt, lambda builder, a: _call(builder, "sqrt", a))
where_less = _operation(lambda a, b, then, otherwise: np.where(a < b, then, otherwise), _where_less)
# These two give their second operand where either is NaN.
smaller = _operation(lambda a, b: np.where(a < b, a, b), _smaller)
larger = _operation(lambda a, b: np.where(b < a, a, b), _larger)
known_or = _operation(
    lambda a, b: np.where(np.isnan(a), b, a),
    lambda builder, a, b: builder.select(builder.fcmp_ordered("ord", a, a), a, b),
)
# 1 where the two differ or either is NaN, and 0 elsewhere.
differ = _operation(lambda a, b: (a != b) * 1.0, _differ)
# A whole number with bit i set if a <= b in lane i.
at_most = _operation(lambda a, b: sum(1 << int(lane) for lane in np.flatnonzero(a <= b)), _at_most, types.int64)


@intrinsic_or(lambda bits: (int(bits) & -int(bits)).bit_length() - 1)
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), lower


def _across(in_python: Callable[..., Any], choose: Callable[..., Any]) -> Any:
    """One number from all the lanes, by folding them in half again and again."""

    def fold(builder: Any, vector: Any) -> Any:
        while (half := vector.type.count // 2) > 0:
            picks = (ir.VectorType(ir.IntType(32), half)([*range(start, start + half)]) for start in (0, half))
            vector = choose(builder, *(builder.shuffle_vector(vector, vector, pick) for pick in picks))
        return builder.extract_element(vector, ir.IntType(32)(0))

    return _operation(in_python, fold, types.float64)


# Of lanes that hold no NaN.
least, greatest = _across(np.min, _smaller), _across(np.max, _larger)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = cgutils.create_struct_proxy(signature.args[0])(context, builder, value=arguments[0])
    return builder.gep(array.data, [arguments[1]])


def _stretch(array: Array, position: int) -> Array:
    return array.reshape(-1)[position : position + LANES]


# These take a position in a contiguous array as if it were flat.
@intrinsic_or(lambda array, position: _stretch(array, position).copy())
def load(typing: Any, array: Any, position: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, arguments), _VECTOR.as_pointer())
        return builder.load(address, align=8)

    return _LANES(array, types.int64), lower


@intrinsic_or(lambda array, position, value: np.copyto(_stretch(array, position), value, "unsafe"))
def store(typing: Any, array: Any, position: Any, value: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = arguments[2]
        if array.dtype == types.int32:
            vector = builder.fptosi(vector, ir.VectorType(ir.IntType(32), LANES))
        address = builder.bitcast(_address(context, builder, signature, arguments), vector.type.as_pointer())
        builder.store(vector, address, align=4)

    return types.none(array, types.int64, _LANES), lower


@intrinsic_or(lambda array, position: array.flat[position])
def cell(typing: Any, array: Any, position: Any) -> Any:
    """One number."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments))

    return array.dtype(array, types.int64), lower


@intrinsic_or(lambda array, position: None)
def prefetch(typing: Any, array: Any, position: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, arguments), ir.IntType(8).as_pointer())
        # For reading, into the nearest cache, as data.
        how = [ir.IntType(32)(flag) for flag in (0, 3, 1)]
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in how)])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind), [address, *how])

    return types.none(array, types.int64), lower
