"""Cuts that give each interval the same weight of rows."""

import numpy as np

from galaxy_gui.algorithms.statistics.cuts import Cuts, between, each_sorted, weighted_whole
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Codes, Floats, Rows
from galaxy_gui.core.dataset import Dataset


def equal_frequency_cuts(data: Dataset, positions: Rows, bins: int) -> Cuts:
    whole, weights, _ = weighted_whole(data)
    # Where every row counts once, the values alone will do, and sorting them is several times quicker.
    plain = whole is data and not data.is_weighted

    def cut(values: Floats, order: Codes) -> Cuts:
        table = np.full((len(values), min(bins - 1, len(whole))), np.nan)
        _even_cuts_by_line(values, order, weights, bins, table)
        return Cuts(table, np.zeros(len(values)))

    return each_sorted(cut, data, whole, positions, with_order=not plain)


@kernel
def _even_cuts_by_line(block: Floats, orders: Codes, weights: Floats, bins: int, table: Floats) -> None:
    for line in range(len(block)):
        _even_cuts(block[line], orders[line], weights, bins, table[line])


@kernel
def _even_cuts(values: Floats, order: Codes, weights: Floats, bins: int, cuts: Floats) -> None:
    """Each interval ends at the gap between values that is nearest to an equal share of the weight still left."""
    gaps, below = np.empty(len(values)), np.empty(len(values))
    count, total, previous = 0, 0.0, np.nan
    for position in range(len(values)):
        value, weight = values[position], weights[order[position]]
        if weight > 0 and not np.isnan(value):
            if previous < value:
                gaps[count], below[count] = between(previous, value), total
                count += 1
            total, previous = total + weight, value
    made, used, taken = 0, 0.0, -1
    for gap in range(count):
        share = (total - used) / (bins - made)
        if below[gap] - used >= share and made < len(cuts):
            earlier = gap - 1 > taken and share - (below[gap - 1] - used) < below[gap] - used - share
            taken = gap - 1 if earlier else gap
            cuts[made], used = gaps[taken], below[taken]
            made += 1
    if made < len(cuts) and taken < count - 1:
        cuts[made] = gaps[count - 1]
