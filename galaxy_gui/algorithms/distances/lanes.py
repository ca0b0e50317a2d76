"""A kernel value that holds 32 numbers in the processor's vector registers.

Numba vectorises a plain loop through memory, at a third of the speed. Every operation here is the ordinary
IEEE one on each lane, so results are the same on every processor. A plain number stands for 32 of itself.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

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
            number = context.cast(builder, value, kind, types.float64)
            first = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

        return build(builder, *map(as_vector, arguments, signature.args))

    return lower


def _operation(build: Callable[..., Any], result: Any = _LANES) -> Any:
    """A function for kernels, from one that writes its LLVM instructions."""

    def function(*operands: Lanes) -> Lanes:
        raise TypeError("lanes exist only inside kernels")

    type_callable(function)(lambda context: lambda a, b=None, c=None, d=None: result)
    lower_builtin(function, types.VarArg(types.Any))(_lowering(build))
    return function


def _overload(function: Callable[..., Any], instruction: str) -> None:
    type_callable(function)(lambda context: lambda a, b: _LANES if _LANES in (a, b) else None)
    for operands in ((_LANES, _LANES), (_LANES, types.Float), (types.Float, _LANES)):
        lower_builtin(function, *operands)(_lowering(lambda builder, a, b: getattr(builder, instruction)(a, b)))


def _call(builder: Any, name: str, vector: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f64"), [vector])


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
spread = _operation(lambda builder, a: a)
absolute = _operation(lambda builder, a: _call(builder, "fabs", a))
root = _operation(lambda builder, a: _call(builder, "sqrt", a))
where_less = _operation(_where_less)
# These two give their second operand where either is NaN.
smaller = _operation(_smaller)
larger = _operation(_larger)
known_or = _operation(lambda builder, a, b: builder.select(builder.fcmp_ordered("ord", a, a), a, b))
# 1 where the two differ or either is NaN, and 0 elsewhere.
differ = _operation(_differ)
# A whole number with bit i set if a <= b in lane i.
at_most = _operation(_at_most, types.int64)
lowest_bit: Any = trailing_zeros


def _across(choose: Callable[..., Any]) -> Any:
    """One number from all the lanes, by folding them in half again and again."""

    def fold(builder: Any, vector: Any) -> Any:
        while (half := vector.type.count // 2) > 0:
            picks = (ir.VectorType(ir.IntType(32), half)([*range(start, start + half)]) for start in (0, half))
            vector = choose(builder, *(builder.shuffle_vector(vector, vector, pick) for pick in picks))
        return builder.extract_element(vector, ir.IntType(32)(0))

    return _operation(fold, types.float64)


# Of lanes that hold no NaN.
least, greatest = _across(_smaller), _across(_larger)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [arguments[1]])


@intrinsic
def _load(typing: Any, array: Any, position: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, arguments), _VECTOR.as_pointer())
        return builder.load(address, align=8)

    return _LANES(array, types.int64), lower


@intrinsic
def _store(typing: Any, array: Any, position: Any, value: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = arguments[2]
        if array.dtype == types.int32:
            vector = builder.fptosi(vector, ir.VectorType(ir.IntType(32), LANES))
        address = builder.bitcast(_address(context, builder, signature, arguments), vector.type.as_pointer())
        builder.store(vector, address, align=4)

    return types.none(array, types.int64, _LANES), lower


@intrinsic
def _cell(typing: Any, array: Any, position: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments))

    return array.dtype(array, types.int64), lower


@intrinsic
def _prefetch(typing: Any, array: Any, position: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
        # For reading, into the nearest cache, as data.
        how = [ir.IntType(32)(flag) for flag in (0, 3, 1)]
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in how)])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), [address, *how])

    return types.none(array, types.int64), lower


# These take a position in a contiguous array as if it were flat. `cell` reads one number.
load: Any = _load
store: Any = _store
cell: Any = _cell
prefetch: Any = _prefetch
