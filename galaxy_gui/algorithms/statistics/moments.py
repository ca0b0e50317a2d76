"""A column's centre and spread."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.sparse import weighted_values
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.parallel import column_blocks, parallel_map

Statistic = TypeVar("Statistic", float, Floats)


class Moments(NamedTuple, Generic[Statistic]):
    """Of the finite values; all 0 if there are none. `deviation` is the sample's, with weights as counts."""

    weight: Statistic
    low: Statistic
    high: Statistic
    mean: Statistic
    deviation: Statistic


def moments(column: Floats, weights: Floats) -> Moments[float]:
    return Moments(*_moments(column, weights))


def column_moments(data: Dataset, positions: Rows) -> Moments[Floats]:
    """Of many numeric columns, with each figure as an array."""
    weights = data.weights

    def of_block(some: Rows) -> Floats:
        figures = np.empty((len(Moments._fields), len(some)))
        _moments_by_line(data.block(some), weights, figures)
        return figures

    is_sparse, found = data.is_sparse[positions], np.empty((len(Moments._fields), len(positions)))
    found[:, ~is_sparse] = np.hstack(
        [found[:, :0], *parallel_map(of_block, column_blocks(positions[~is_sparse], len(data)))]
    )
    if is_sparse.any():
        entries = weighted_values(data.sparse_columns(positions[is_sparse]), weights)
        found[:, is_sparse] = np.transpose([_moments(*pair) for pair in entries])
    return Moments(*found)


def usable_moments(data: Dataset, positions: Rows) -> Moments[Floats]:
    """Refuses numbers so large or small that their spread cannot be worked out."""
    found = column_moments(data, positions)
    # Squares leave the range of a float, one way or the other.
    is_tiny = (found.low < found.high) & (np.maximum(found.high, -found.low) < 1e-140)
    is_usable = np.isfinite(found.mean) & np.isfinite(found.deviation) & ~is_tiny
    if not is_usable.all():
        raise out_of_range(data.schema[int(positions[is_usable.argmin()])].name)
    return found


def out_of_range(name: str) -> DataError:
    return DataError(tr("The values of “{name}” are too large or too small to work with. Use other units.", name=name))


@kernel
def _moments_by_line(block: Floats, weights: Floats, figures: Floats) -> None:
    for line in range(len(block)):
        for place, figure in enumerate(_moments(block[line], weights)):
            figures[place, line] = figure


@kernel
def _moments(column: Floats, weights: Floats) -> tuple[float, float, float, float, float]:
    weight, total, low, high = 0.0, 0.0, np.inf, -np.inf
    for row in range(len(column)):
        value = column[row]
        if np.isfinite(value) and weights[row] > 0:
            weight += weights[row]
            total += weights[row] * value
            low, high = min(low, value), max(high, value)
    if weight == 0:
        return 0.0, 0.0, 0.0, 0.0, 0.0
    if low == high:
        return weight, low, high, low, 0.0
    # The second pass corrects the mean, which matters for values such as 1e9 + 0.1.
    mean, drift, squares = total / weight, 0.0, 0.0
    for row in range(len(column)):
        if np.isfinite(column[row]):
            gap = column[row] - mean
            drift += weights[row] * gap
            squares += weights[row] * gap * gap
    squares = max(squares - drift * drift / weight, 0.0)
    return weight, low, high, mean + drift / weight, np.sqrt(squares / (weight - 1 if weight > 1 else weight))
