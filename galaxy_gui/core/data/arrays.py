"""Names for the array types that pass between layers."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Codes: TypeAlias = NDArray[np.int32]
Rows: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]
Record: TypeAlias = Any

Scalar = TypeVar("Scalar", bound=np.generic)


def frozen(values: Any, dtype: type[Scalar]) -> NDArray[Scalar]:
    """A contiguous, read-only array, copied only if need be. Kernels given these have one signature."""
    array = np.ascontiguousarray(values, dtype)
    if array.flags.writeable:
        array = array.view()
        array.setflags(write=False)
    return array


def record_type(**fields: str) -> np.dtype[Any]:
    """With np.record, plain Python too reads the fields as attributes."""
    return np.dtype((np.record, list(fields.items())), align=True)


def ratio(part: Array | float, whole: Array | float) -> Floats:
    """NaN where the whole is 0: undefined, not zero."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.equal(whole, 0), np.nan, np.divide(part, whole))


def code_totals(codes: Array, count: int, weights: Floats | None = None) -> Array:
    """The rows, or the weight, of each code below `count`. Missing values, coded -1, are left out."""
    return np.bincount(codes + 1, weights, count + 1)[1:]


def numbered(values: Floats) -> tuple[Floats, Rows]:
    """The distinct values in order, and each value's place among them, or -1 for NaN."""
    distinct = np.unique(values)
    distinct = distinct[~np.isnan(distinct)]
    if (
        len(distinct)
        and float(distinct[-1]) - float(distinct[0]) < len(values)
        and (distinct == np.floor(distinct)).all()
    ):
        # Whole numbers that lie close together are looked up, which is several times quicker than searching.
        span = int(distinct[-1] - distinct[0]) + 1
        places = np.full(span + 1, -1)
        places[(distinct - distinct[0]).astype(np.int64)] = np.arange(len(distinct))
        return distinct, places.take(np.fmin(values - distinct[0], span).astype(np.int64))
    return distinct, np.where(np.isnan(values), -1, np.searchsorted(distinct, values))
