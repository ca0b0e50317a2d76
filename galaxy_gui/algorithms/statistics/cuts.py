"""Tables of cuts, the intervals that they make, and the sorted columns in which they are found."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows, frozen
from galaxy_gui.core.data.fold_cache import FoldCache
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime.parallel import column_blocks, parallel_map


class Cuts(NamedTuple):
    """A line of `table` has a column's cuts, and then NaN. `best_gains` are those of each best single cut."""

    table: Floats
    best_gains: Floats

    def listed(self) -> list[tuple[float, ...]]:
        counts = np.count_nonzero(~np.isnan(self.table), axis=1).tolist()
        return [tuple(line[:count]) for line, count in zip(self.table.tolist(), counts, strict=True)]


def cut_table(cuts: Sequence[Sequence[float]]) -> Floats:
    counts = np.fromiter(map(len, cuts), np.int64, len(cuts))
    table = np.full((len(cuts), counts.max(initial=0)), np.nan)
    table[np.arange(table.shape[1]) < counts[:, np.newaxis]] = list(chain.from_iterable(cuts))
    return table


def interval_codes(values: Floats, cuts: Floats, closed_left: bool = False) -> Codes:
    """For a column and its cuts, or a block and its table of cuts."""
    codes, lines = np.empty(values.shape, np.int32), frozen(np.atleast_2d(values), np.float64)
    _count_cuts_below(lines, frozen(np.atleast_2d(cuts), np.float64), closed_left, np.atleast_2d(codes))
    return codes


def weighted_whole(data: Dataset) -> tuple[Dataset, Floats, Codes]:
    """The rows that a fold was taken from, with the weight and the number of copies that each has in the fold."""
    fold = FoldCache.of(data)
    whole, rows = fold.whole, fold.rows
    if len(data) * 4 < len(whole):
        whole, rows = data, np.arange(len(data))
    weights = np.bincount(rows, data.weights, len(whole))
    return whole, frozen(weights, np.float64), frozen(np.bincount(rows, minlength=len(whole)), np.int32)


def each_sorted(
    work: Callable[[Floats, Codes], Cuts], data: Dataset, whole: Dataset, positions: Rows, with_order: bool
) -> Cuts:
    """`work` gets columns of `whole` in order, missing values last, and the row of each value. Folds sort once."""
    if whole is data:
        found = parallel_map(lambda some: work(*_sorted(data, some, with_order)), column_blocks(positions, len(data)))
    else:
        found = parallel_map(lambda block: work(*block), FoldCache.of(data).get(_sorted_blocks, positions.tobytes()))
    table = np.full((len(positions), max((part.table.shape[1] for part in found), default=0)), np.nan)
    start = 0
    for part, _ in found:
        table[start : start + len(part), : part.shape[1]] = part
        start += len(part)
    return Cuts(table, np.concatenate([np.empty(0), *(part.best_gains for part in found)]))


def _sorted_blocks(whole: Dataset, positions: bytes) -> list[tuple[Array, Array]]:
    batches = column_blocks(np.frombuffer(positions, np.int64), len(whole))
    with jobs.stage(0, 0):
        return parallel_map(lambda some: _sorted(whole, some, with_order=True), batches)


def _sorted(data: Dataset, positions: Rows, with_order: bool) -> tuple[Array, Array]:
    values = data.block(positions)
    if not with_order:
        return np.sort(values, axis=1), np.zeros(values.shape, np.int32)
    # numpy's quick argsort is not used where there are NaNs, so they go in as infinities and are moved last.
    missing = np.isnan(values)
    keys = np.where(missing, np.inf, values) if missing.any() and not np.isposinf(values).any() else values
    order = keys.argsort(axis=1)
    narrow = order.astype(np.int32)
    order += np.arange(len(values))[:, np.newaxis] * len(data)
    return values.take(order), narrow


@kernel
def _count_cuts_below(block: Floats, table: Floats, closed_left: bool, codes: Codes) -> None:
    """A binary search that takes each step for many rows at once, so that no jump depends on a value."""
    for line in range(len(block)):
        for start in range(0, block.shape[1], 2048):
            values, counts = block[line, start : start + 2048], codes[line, start : start + 2048]
            for row in range(len(values)):
                counts[row] = 0
            left = table.shape[1]
            while left:
                half = (left + 1) // 2
                left -= half
                pivots = table[line, half - 1 :]
                for row in range(len(values)):
                    cut = pivots[np.uint32(counts[row])]
                    counts[row] += half * (values[row] >= cut if closed_left else values[row] > cut)
            for row in range(len(values)):
                counts[row] = -1 if np.isnan(values[row]) else counts[row]


@kernel
def between(lower: float, upper: float) -> float:
    middle = lower / 2 + upper / 2
    return middle if middle < upper else lower
