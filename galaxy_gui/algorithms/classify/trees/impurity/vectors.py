"""Steps that the processor takes on several numbers at once, which numba does not find by itself."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from galaxy_gui.core.compiled import intrinsic_or

KEYS = 32
_SIGN, _FRACTION = 1 << 63, 52
_ROOT_HALF, _TWO_TO_52 = np.array([math.sqrt(0.5), 2.0**_FRACTION]).view(np.int64).tolist()
_BIAS = 1023


@intrinsic_or(lambda keys, key: sum(1 << int(place) for place in np.flatnonzero(keys[:KEYS] < key)))
def keys_below(typing: Any, keys: Any, key: Any) -> Any:
    """A bit for each of the first `KEYS` keys, set if it is less than this one."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.VectorType(ir.IntType(32), KEYS)
        first = builder.insert_element(kind(None), arguments[1], ir.IntType(32)(0))
        others = builder.load(builder.bitcast(builder.extract_value(arguments[0], 0), kind.as_pointer()), align=4)
        are_below = builder.icmp_signed("<", others, builder.shuffle_vector(first, first, kind(None)))
        return builder.zext(builder.bitcast(are_below, ir.IntType(KEYS)), ir.IntType(64))

    return types.int64(keys, types.int32), generate


def _xlnx_pairs(*numbers: float) -> tuple[float, float]:
    a, b, c, d = (abs(number) * math.log(abs(number) or 1) for number in numbers)
    return a + b, c + d


@intrinsic_or(_xlnx_pairs)
def xlnx_pairs(typing: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """|x| ln |x|, summed over a and b and over c and d. Each logarithm is right to ten decimals."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        reals, wholes = ir.VectorType(ir.DoubleType(), 4), ir.VectorType(ir.IntType(64), 4)
        real, whole = (lambda number: reals([float(number)] * 4)), (lambda number: wholes([number] * 4))
        numbers, fused = reals(None), ["contract"]
        for lane, number in enumerate(arguments):
            numbers = builder.insert_element(numbers, number, ir.IntType(32)(lane))
        bits = builder.and_(builder.bitcast(numbers, wholes), whole(_SIGN - 1))
        # x = m × 2^k, with m between √½ and √2.
        shifted = builder.add(bits, whole((_BIAS << _FRACTION) - _ROOT_HALF))
        m = builder.bitcast(builder.add(builder.and_(shifted, whole((1 << _FRACTION) - 1)), whole(_ROOT_HALF)), reals)
        k = builder.bitcast(builder.or_(builder.lshr(shifted, whole(_FRACTION)), whole(_TWO_TO_52)), reals)
        k = builder.fsub(k, real(2**_FRACTION + _BIAS))
        # ln m = 2 (s + s³/3 + s⁵/5 + …)
        s = builder.fdiv(builder.fsub(m, real(1)), builder.fadd(m, real(1)))
        square, series = builder.fmul(s, s), real(2 / 11)
        for power in (9, 7, 5, 3, 1):
            series = builder.fadd(builder.fmul(series, square, flags=fused), real(2 / power), flags=fused)
        logs = builder.fadd(builder.fmul(series, s, flags=fused), builder.fmul(k, real(math.log(2))), flags=fused)
        terms = builder.fmul(builder.bitcast(bits, reals), logs)
        lanes = [builder.extract_element(terms, ir.IntType(32)(lane)) for lane in range(4)]
        return context.make_tuple(builder, signature.return_type, [builder.fadd(*lanes[:2]), builder.fadd(*lanes[2:])])

    return types.UniTuple(types.float64, 2)(*[types.float64] * 4), generate
