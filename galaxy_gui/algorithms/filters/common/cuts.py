"""Finding where to cut numbers into intervals."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Array, Codes, Floats, Rows, frozen
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.parallel import column_blocks, parallel_map

# Side by side, so that a row costs one miss of the cache.
_ROW = np.dtype([("weight", np.float64), ("code", np.int32), ("copies", np.int32)], align=True)
_ROWS_AHEAD = 256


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


def equal_frequency_cuts(data: Dataset, positions: Rows, bins: int) -> Cuts:
    whole, weights, _ = _weighted_whole(data)
    # Where every row counts once, the values alone will do, and sorting them is several times quicker.
    plain = whole is data and not data.is_weighted

    def cut(values: Floats, order: Codes) -> Cuts:
        table = np.full((len(values), min(bins - 1, len(whole))), np.nan)
        _even_cuts_by_line(values, order, weights, bins, table)
        return Cuts(table, np.zeros(len(values)))

    return _each_sorted(cut, data, whole, positions, with_order=not plain)


def entropy_cuts(data: Dataset, positions: Rows, by_distinct_values: bool = False) -> Cuts:
    """Fayyad and Irani's: halve at the cut that gains most, for as long as the gain pays for describing the cut.

    That cost grows with the number of rows, or with `by_distinct_values` the number of places to cut at.
    """
    whole, weights, copies = _weighted_whole(data)
    class_count, stop, rows = len(data.schema.target.labels), jobs.stop_flag(), np.empty(len(whole), _ROW)
    rows["weight"], rows["code"], rows["copies"] = np.where(whole.target < 0, 0, weights), whole.target, copies
    terms = np.arange(0.0 if data.is_weighted else len(data) + 1.0)
    terms[1:] *= np.log2(terms[1:])

    def cut(values: Floats, order: Codes) -> Cuts:
        table, counts, gains = np.empty(values.shape), np.empty(len(values), np.int64), np.empty(len(values))
        _entropy_cuts_by_line(values, order, rows, class_count, by_distinct_values, terms, stop, table, counts, gains)
        places = np.arange(counts.max())
        return Cuts(np.where(places < counts[:, np.newaxis], table[:, : len(places)], np.nan), gains)

    return _each_sorted(cut, data, whole, positions, with_order=True)


def _weighted_whole(data: Dataset) -> tuple[Dataset, Floats, Codes]:
    """The rows that a fold was taken from, with the weight and the number of copies that each has in the fold."""
    whole, rows = data.origin
    if len(data) * 4 < len(whole):
        whole, rows = data, np.arange(len(data))
    weights = np.bincount(rows, data.weights, len(whole))
    return whole, frozen(weights, np.float64), frozen(np.bincount(rows, minlength=len(whole)), np.int32)


def _each_sorted(
    work: Callable[[Floats, Codes], Cuts], data: Dataset, whole: Dataset, positions: Rows, with_order: bool
) -> Cuts:
    """`work` gets columns of `whole` in order, missing values last, and the row of each value. Folds sort once."""
    if whole is data:
        found = parallel_map(lambda some: work(*_sorted(data, some, with_order)), column_blocks(positions, len(data)))
    else:
        found = parallel_map(lambda block: work(*block), whole.derived(_sorted_blocks, positions.tobytes()))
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
def _between(lower: float, upper: float) -> float:
    middle = lower / 2 + upper / 2
    return middle if middle < upper else lower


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
                gaps[count], below[count] = _between(previous, value), total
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


@kernel
def _n_log_n(n: float) -> float:
    return n * np.log2(n) if n > 0 else 0.0


@kernel
def _entropy(counts: Floats) -> tuple[float, int, float]:
    """The total weight, how many classes are present, and their entropy in bits."""
    total, present, terms = 0.0, 0, 0.0
    for count in counts:
        total, present, terms = total + count, present + (count > 0), terms + _n_log_n(count)
    return total, present, (_n_log_n(total) - terms) / total


@kernel
def _tally(classes: Codes, weights: Floats, start: int, end: int, counts: Floats) -> None:
    for code in range(len(counts)):
        counts[code] = 0
    for row in range(start, end):
        counts[classes[row]] += weights[row]


@kernel
def _best_cut(
    values: Floats, classes: Codes, weights: Floats, left: Floats, right: Floats, table: Floats
) -> tuple[int, int]:
    """How many rows lie before the first best cut (0 if none gains), and how many places there are to cut at.

    `right` comes in with the class counts of all the rows. `table` has n log n, or nothing if rows have weights.
    """
    total, terms, class_terms = 0.0, 0.0, np.empty(len(right))
    for code in range(len(right)):
        left[code], class_terms[code] = 0, _n_log_n(right[code])
        total, terms = total + right[code], terms + class_terms[code]
    best, places, passed = 0, 0, 0.0
    least, slack = _n_log_n(total) - terms, 1e-12 * total
    for row in range(len(values) - 1):
        code, weight = classes[row], weights[row]
        a, b = left[code] + weight, right[code] - weight
        own = table[int(a)] + table[int(b)] if len(table) else _n_log_n(a) + _n_log_n(b)
        terms += own - class_terms[code]
        left[code], right[code], class_terms[code] = a, b, own
        passed += weight
        if values[row] < values[row + 1]:
            places += 1
            a, b = passed, total - passed
            bits = (table[int(a)] + table[int(b)] if len(table) else _n_log_n(a) + _n_log_n(b)) - terms
            if bits < least - slack:
                best, least = row + 1, bits
    return best, places


@kernel
def _merge_alike(
    sorted_values: Floats,
    order: Codes,
    rows: Array,
    class_count: int,
    values: Floats,
    weights: Floats,
    classes: Codes,
    rows_before: Codes,
) -> int:
    """One entry for the rows that share a value and a class. Gives the number of entries."""
    # Reading scattered rows in a loop of its own lets the processor wait for many at once.
    ahead = np.empty(_ROWS_AHEAD, rows.dtype)
    latest, count, first_of_value, previous = np.full(class_count, -1), 0, 0, np.nan
    for start in range(0, len(order), _ROWS_AHEAD):
        size = min(_ROWS_AHEAD, len(order) - start)
        for place in range(size):
            ahead[place] = rows[order[start + place]]
        for place in range(size):
            value, row = sorted_values[start + place], ahead[place]
            if row.weight > 0 and not np.isnan(value):
                first_of_value = first_of_value if value == previous else count
                is_new, previous = latest[row.code] < first_of_value, value
                values[count], weights[count], classes[count] = value, 0.0, row.code
                entry = latest[row.code] = count if is_new else latest[row.code]
                weights[entry] += row.weight
                copied = rows_before[count] + row.copies
                count += is_new
                rows_before[count] = copied
    return count


@kernel
def _entropy_cuts_by_line(
    block: Floats,
    orders: Codes,
    rows: Array,
    class_count: int,
    by_distinct_values: bool,
    table: Floats,
    stop: Array,
    cuts: Floats,
    counts: Rows,
    best_gains: Floats,
) -> None:
    for line in range(len(block)):
        counts[line], best_gains[line] = _entropy_cuts(
            block[line], orders[line], rows, class_count, by_distinct_values, table, stop, cuts[line]
        )


@kernel
def _entropy_cuts(
    sorted_values: Floats,
    order: Codes,
    rows: Array,
    class_count: int,
    by_distinct_values: bool,
    table: Floats,
    stop: Array,
    cuts: Floats,
) -> tuple[int, float]:
    size = len(order)
    values, weights, classes = np.empty(size), np.empty(size), np.empty(size, np.int32)
    rows_before = np.zeros(size + 1, np.int32)
    count = _merge_alike(sorted_values, order, rows, class_count, values, weights, classes, rows_before)
    left, right = np.empty(class_count), np.empty(class_count)
    # The ends of the parts still to be looked at, the leftmost on top, so that the cuts come out in order.
    ends = np.empty(count + 1, np.int32)
    ends[0], waiting, start, made, best_gain = count, int(count > 0), 0, 0, 0.0
    while waiting and not stop[0]:
        end = int(ends[waiting - 1])
        _tally(classes, weights, start, end, right)
        total, present, entropy = _entropy(right)
        before, places = _best_cut(values[start:end], classes[start:end], weights[start:end], left, right, table)
        if before:
            _tally(classes, weights, start, start + before, left)
            _tally(classes, weights, start + before, end, right)
            left_total, left_present, left_entropy = _entropy(left)
            right_total, right_present, right_entropy = _entropy(right)
            gain = entropy - (left_total * left_entropy + right_total * right_entropy) / total
            if end - start == count:
                best_gain = gain
            choices = places if by_distinct_values else rows_before[end] - rows_before[start] - 1
            naming = np.log2(3.0**present - 2) if present < 100 else present * np.log2(3.0)
            saved = present * entropy - left_present * left_entropy - right_present * right_entropy
            if gain > (np.log2(choices) + naming - saved) / total:
                ends[waiting] = start + before
                waiting += 1
                continue
        if end < count:
            cuts[made] = _between(values[end - 1], values[end])
            made += 1
        start, waiting = end, waiting - 1
    return made, best_gain
