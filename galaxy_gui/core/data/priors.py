"""What can be said of the class without looking at any input."""

import numpy as np

from galaxy_gui.core.data.arrays import Array, Codes, Floats, ratio
from galaxy_gui.core.dataset import Dataset, is_missing


def class_weights(data: Dataset) -> Floats:
    return data.label_weights(data.schema.target.name)


def class_prior(data: Dataset) -> Floats:
    """Each class's share, counted from 1; or the mean of a numeric class, as an array of one."""
    return priors_without(data, np.full(len(data), -1, np.int32), 1)[0]


def priors_without(data: Dataset, groups: Codes, count: int) -> Floats:
    """For each of `count` groups, the `class_prior` of the rows outside it. Rows of group -1 are outside them all."""
    known, target = ~is_missing(data.target), data.schema.target
    weights, lines = data.weights * known, groups.astype(np.int64) + 1
    if target.is_categorical:
        width = len(target.labels)
        table = np.bincount(lines * width + data.target * known, weights, (count + 1) * width).reshape(-1, width)
        counts = _sums_without(table) + 1
        return counts / counts.sum(axis=1, keepdims=True)
    totals = (np.bincount(lines, each, count + 1) for each in (weights * np.where(known, data.target, 0), weights))
    return ratio(*map(_sums_without, totals))[:, np.newaxis]


def _sums_without(table: Array) -> Floats:
    """For each line but the first, the sum of the others. Subtracting it from the total would lose digits."""
    sums = np.cumsum(table[:-1], axis=0, dtype=float)
    sums[:-1] += np.cumsum(table[:1:-1], axis=0)[::-1]
    return sums
