"""Putting labels in order of their mean class. Where they tie, their order changes the terms, so it is WEKA's."""

import numpy as np

from galaxy_gui.algorithms.classify.quicksort import quicksort_order
from galaxy_gui.core.data.arrays import Floats, Rows, ratio


def order_by_mean(sums: Floats, weights: Floats) -> Rows:
    """Each line's labels in order of their mean class. A label without rows gets the mean of the whole line."""
    overall = np.nan_to_num(ratio(sums.sum(axis=1, keepdims=True), weights.sum(axis=1, keepdims=True)))
    means = np.where(weights > 0, ratio(sums, weights), overall)
    orders = means.argsort(axis=1, kind="stable")
    if means.shape[1] > 2:
        for line in np.flatnonzero((np.diff(np.sort(means)) == 0).any(axis=1)):
            orders[line] = quicksort_order(means[line])
    return orders
