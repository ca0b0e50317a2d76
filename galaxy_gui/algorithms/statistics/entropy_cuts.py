"""Cuts where the class changes."""

import numpy as np

from galaxy_gui.algorithms.statistics.cuts import Cuts, between, each_sorted, weighted_whole
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows
from galaxy_gui.core.dataset import Dataset

# Side by side, so that a row costs one miss of the cache.
_ROW = np.dtype((np.record, [("weight", np.float64), ("code", np.int32), ("copies", np.int32)]), align=True)
_ROWS_AHEAD = 256


def entropy_cuts(data: Dataset, positions: Rows, by_distinct_values: bool = False) -> Cuts:
    """Fayyad and Irani's: halve at the cut that gains most, for as long as the gain pays for describing the cut.

    That cost grows with the number of rows, or with `by_distinct_values` the number of places to cut at.
    """
    whole, weights, copies = weighted_whole(data)
    class_count, stop, rows = len(data.schema.target.labels), jobs.stop_flag(), np.empty(len(whole), _ROW)
    rows["weight"], rows["code"], rows["copies"] = np.where(whole.target < 0, 0, weights), whole.target, copies
    terms = np.arange(0.0 if data.is_weighted else len(data) + 1.0)
    terms[1:] *= np.log2(terms[1:])

    def cut(values: Floats, order: Codes) -> Cuts:
        table, counts, gains = np.empty(values.shape), np.empty(len(values), np.int64), np.empty(len(values))
        _entropy_cuts_by_line(values, order, rows, class_count, by_distinct_values, terms, stop, table, counts, gains)
        places = np.arange(counts.max())
        return Cuts(np.where(places < counts[:, np.newaxis], table[:, : len(places)], np.nan), gains)

    return each_sorted(cut, data, whole, positions, with_order=True)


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
            cuts[made] = between(values[end - 1], values[end])
            made += 1
        start, waiting = end, waiting - 1
    return made, best_gain
