"""How well a table on some attributes predicts each training row from the other rows."""

from typing import Literal, TypeAlias

import numpy as np

from galaxy_gui.algorithms.subset_search import Subset
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Codes, Floats, Rows
from galaxy_gui.core.data.priors import class_weights
from galaxy_gui.core.dataset import Dataset

Measure: TypeAlias = Literal["accuracy", "rmse", "mae"]
# Rows in order of their cell, and where each cell starts and the last one ends.
Cells: TypeAlias = tuple[Rows, Rows]


class TableMerit:
    """The accuracy in percent, or minus the error, by leave-one-out. `codes` has a line for each attribute."""

    def __init__(self, data: Dataset, codes: Codes, measure: Measure, skips_first: bool) -> None:
        self._data, self._codes, self._measure, self._skips_first = data, codes, measure, skips_first
        self._sizes, self._weights = np.zeros(codes.max(initial=0) + 2, np.int64), data.weights
        self._base = self._last = frozenset[int]()
        self._base_cells = self.cells(self._base)
        self._overall = (
            class_weights(data) + 1
            if data.schema.has_classes
            else np.array([np.average(data.target, None, data.weights)])
        )

    def __call__(self, subset: Subset) -> float:
        # A search asks for many subsets in a row that differ from one base by an attribute.
        if not (self._base <= subset and len(subset) <= len(self._base) + 1):
            self._base = subset & self._last
            self._base_cells = self.cells(self._base)
        self._last, cells = subset, self.cells(subset - self._base, self._base_cells)
        data, overall = self._data, self._overall
        if data.schema.has_classes:
            counts = np.empty(len(overall))
            totals = _class_errors(*cells, data.target, self._weights, overall, self._skips_first, counts)
        else:
            totals = _number_errors(*cells, data.target, self._weights, overall[0])
        right, absolute, squared = (total / self._weights.sum() for total in totals)
        merits = {"accuracy": 100 * right, "mae": -absolute / len(overall), "rmse": -((squared / len(overall)) ** 0.5)}
        return float(merits[self._measure])

    def cells(self, subset: Subset, within: Cells | None = None) -> Cells:
        """The rows that agree in these attributes, each cell's in their own order."""
        order, bounds = within or (np.arange(len(self._data)), np.array([0, len(self._data)]))
        for line in subset:
            finer, more = np.empty_like(order), np.empty(len(order) + 1, np.int64)
            order, bounds = finer, more[: _split_cells(order, bounds, self._codes[line], self._sizes, finer, more)]
        return order, bounds


@kernel
def _split_cells(order: Rows, bounds: Rows, codes: Codes, sizes: Rows, finer: Rows, finer_bounds: Rows) -> int:
    """Gives the number of finer bounds. `sizes`, all 0 before and after, holds counts and then minus places."""
    finer_bounds[0], count = 0, 1
    for cell in range(len(bounds) - 1):
        rows, first = order[bounds[cell] : bounds[cell + 1]], count
        for row in rows:
            sizes[np.uint32(codes[np.uint64(row)] + 1)] += 1
        for row in rows:
            code = np.uint32(codes[np.uint64(row)] + 1)
            if sizes[code] > 0:
                finer_bounds[count] = finer_bounds[count - 1] + sizes[code]
                sizes[code], count = -finer_bounds[count - 1], count + 1
            finer[np.uint64(-sizes[code])] = row
            sizes[code] -= 1
        for part in range(first, count):
            sizes[codes[finer[finer_bounds[part - 1]]] + 1] = 0
    return count


@kernel
def _class_errors(
    order: Rows, bounds: Rows, classes: Codes, weights: Floats, overall: Floats, skips_first: bool, counts: Floats
) -> tuple[float, float, float]:
    """The weight of the rows that are right, and the sums of the absolute and squared errors."""
    right = absolute = squared = 0.0
    for cell in range(len(bounds) - 1):
        rows = order[bounds[cell] : bounds[cell + 1]]
        for label in range(len(counts)):
            counts[label] = 1
        counts[classes[rows[0]]] -= skips_first
        for row in rows:
            counts[classes[row]] += weights[row]
        own, wide = _leaders(counts), _leaders(overall)
        for row in rows:
            label, weight = classes[row], weights[row]
            count, (best, second, total, squares) = counts[label] - weight, own
            rival = second if best == label else best
            most = counts[rival]
            # A cell with nothing left in it but the counts that it began with matches no row.
            if count <= 1 and (most <= 1 or rival == label):
                count, (best, second, total, squares) = overall[label] - weight, wide
                rival = second if best == label else best
                most = overall[rival]
            right += weight * (rival == label or count > most or (count == most and label < rival))
            total, squares = total - weight, squares - (count + weight) ** 2
            absolute += weight * 2 * (1 - count / total)
            squared += weight * (squares + (total - count) ** 2) / total**2
    return right, absolute, squared


@kernel
def _leaders(counts: Floats) -> tuple[int, int, float, float]:
    """The first class with the highest count, the first among the others, the sum of counts and that of squares."""
    best, second, total, squares = 0, 0, 0.0, 0.0
    for label in range(len(counts)):
        total, squares = total + counts[label], squares + counts[label] ** 2
        if counts[label] > counts[best]:
            best, second = label, best
        elif second == best or counts[label] > counts[second]:
            second = label
    return best, second, total, squares


@kernel
def _number_errors(
    order: Rows, bounds: Rows, truth: Floats, weights: Floats, mean: float
) -> tuple[float, float, float]:
    absolute = squared = 0.0
    for cell in range(len(bounds) - 1):
        rows, total, weight = order[bounds[cell] : bounds[cell + 1]], 0.0, 0.0
        for row in rows:
            total, weight = total + weights[row] * (truth[row] - mean), weight + weights[row]
        for row in rows:
            own, others = truth[row] - mean, weight - weights[row]
            error = ((total - weights[row] * own) / others if others > 0 else 0.0) - own
            absolute, squared = absolute + weights[row] * abs(error), squared + weights[row] * error**2
    return 0.0, absolute, squared
