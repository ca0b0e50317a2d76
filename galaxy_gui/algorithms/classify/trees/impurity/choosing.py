"""The best test at a node, among the columns that it tries."""

from galaxy_gui.algorithms.classify.trees.impurity.binning import FEWEST_ROWS, MISSING_BIN, bins_of, exact_cut
from galaxy_gui.algorithms.classify.trees.impurity.layout import (
    ANY_ORDER,
    IN_PARTS,
    KNOWN,
    LAST_SORT,
    ROOT_SORT,
    SQUARES,
    SUM,
    Growth,
    Rules,
    Sample,
    Scoring,
    Sorting,
    Variant,
)
from galaxy_gui.algorithms.classify.trees.impurity.scoring import (
    NO_TEST,
    ROUNDING,
    count_known,
    gain_in_parts,
    one_label,
    scan,
    settle,
    sided_cut,
)
from galaxy_gui.algorithms.classify.trees.impurity.sorting import (
    key_range,
    look_up,
    order_ties,
    ranks_of,
    sort,
    tabulate,
)
from galaxy_gui.algorithms.classify.trees.impurity.tallies import (
    LN2,
    impurity,
    tally_labels,
    tally_rows,
    tally_runs,
    weight_of,
)
from galaxy_gui.algorithms.classify.trees.impurity.vectors import KEYS
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE, PLACE_MASK, RANK_SHIFT, TOLERANCE
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.sampling.java_random import next_int
from galaxy_gui.core.spans import flag, int64, plain_loops

MOST_CELLS = 1 << 18
_FEWEST_BINS, _MOST_BINS = 16, 128
# Labels are counted without sorting unless they outnumber the rows by more than this.
SPARE_LABELS = 8


@kernel
def choose(
    sample: Sample, sorting: Sorting, room: Scoring, growth: Growth, rules: Rules, random: Rows, count: int, width: int,
    is_whole: bool, depth: int, weka: Variant, binary: Variant,
) -> tuple[int, float, int, int, int, int]:  # fmt: skip
    """Gives the test's column or NONE, its gain, its ranks, the side for missing values, and its number of branches.

    A cut lies between the two ranks, and a test of one label has that as the first. Where rows go down in parts, the
    branches are left in `growth.best`. Columns are drawn until enough are tried and one of them gains something.
    """
    plain_loops()
    columns, in_parts, total = growth.columns, rules.missing == IN_PARTS, weight_of(room, room.sums, width)
    unit, error = (1.0, ROUNDING * room.sums[SQUARES]) if room.is_numeric else (total * LN2, ROUNDING * total)
    enough, best, chosen, test = TOLERANCE if in_parts else NO_TEST, NO_TEST, int64(NONE), (NONE, NONE, NONE, 0)
    # The most bins that pay. A test between bins is noted with their width.
    bins, step, chosen_step = min(_MOST_BINS, count // max(4, width // 2)), 0, 0
    bins *= FEWEST_ROWS <= count <= PLACE_MASK - MOST_CELLS and bins >= _FEWEST_BINS
    for turn in range(sample.columns):
        column, last = turn, sample.columns - 1 - turn
        if sorting.stop[0] or (0 < rules.tried <= turn and best > enough):
            break
        if rules.tried:
            drawn = next_int(random, last + 1)
            column = columns[drawn]
            columns[drawn], columns[last] = columns[last], column
        spent = growth.spent[column]
        if spent & PLACE_MASK < depth and growth.path[spent & PLACE_MASK] == spent:
            continue
        size, entries, low, high, side, ways = sample.sizes[column], sorting.entries, NONE, NONE, NONE, 2
        if sample.numeric[column]:
            step = shift = int64(0)
            if binary is not None and bins:
                low, high, shift = bins_of(sample, sorting, column, count, bins)
                step = (high > low) << shift
            if binary is not None and step:
                size = MISSING_BIN
                filled = tabulate(sorting, room, count, width, low, high, int64(MISSING_BIN), shift)
            else:
                filled = _arrange(sample, sorting, room, rules.order, column, count, width, not depth, weka)
            known = count_known(room, entries, filled, width, size)
            if entries[0] >> RANK_SHIFT == entries[max(known - (in_parts or known == filled), 0)] >> RANK_SHIFT:
                # Sorting even equal values changes their order.
                growth.spent[column] = spent if rules.order == LAST_SORT else growth.path[depth]
                continue
            if weka is not None:
                # Missing values can only lessen the gain.
                gain = scan(room, entries, known, width, NO_TEST, is_whole)
                if not (gain + error) / unit >= best:
                    continue
                if not is_whole and rules.order != ANY_ORDER:
                    tally_rows(room, room.sums[KNOWN * width :], width, entries, known)
                _, low, high = settle(room, entries, known, width, rules.missing, gain - error)
                gain = gain_in_parts(room, entries[known:], filled - known, int64(2), width, flag(True))
                room.labels[0], room.labels[1] = 0, 1
            if binary is not None:
                gain, low, high, side = sided_cut(
                    room, entries, filled, known, width, rules.min_leaf, is_whole, best * unit
                )
                gain /= unit
        else:
            listed, ranks = sorting.listed, ranks_of(sample, column, count)
            if size <= count + SPARE_LABELS:
                labels = tally_labels(room, sorting, ranks, count, width, size, is_whole)
            else:
                look_up(sorting, listed, count, ranks)
                sort(sorting, listed, count, int64(0), size - 1)
                labels = tally_runs(room, width, entries, count)
            has_missing, missing = room.labels[labels - 1] == size, int64(0)
            if labels - (in_parts and has_missing) < 2:
                growth.spent[column] = growth.path[depth]
                continue
            if weka is not None:
                look_up(sorting, listed, count * has_missing, ranks)
                for index in range(count * has_missing):
                    entries[missing] = listed[index]
                    missing += (listed[index] >> RANK_SHIFT == size) | (rules.recounts & (missing > 0))
                ways = labels - has_missing
                gain = gain_in_parts(room, entries, missing, labels - has_missing, width, flag(False))
            if binary is not None:
                rest, low = one_label(room, rules, labels, width, size)
                gain = impurity(room, room.sums, int64(1), width) - rest
                side = int(low == size) if has_missing else NONE
        if gain > best or (gain == best and column < chosen and not rules.random_ties):
            best, chosen, test, chosen_step = gain, column, (low, high, side, ways), step * sample.numeric[column]
            for way in range(ways * in_parts):
                branch, tally = growth.best[way], room.table[way * width :]
                branch.label, branch.share = room.labels[way], room.shares[way]
                branch.weight, branch.total = weight_of(room, tally, width), tally[SUM]
    low, high, side, ways = test
    if binary is not None and chosen_step and best > enough:
        window = int64(low), max(high, min(high + chosen_step, MISSING_BIN) - 1), int64(side)
        best, low, high = exact_cut(sample, sorting, room, chosen, count, width, rules.min_leaf, is_whole, window)
        best /= unit
    return chosen if best > enough else NONE, best, low, high, side, ways


@kernel
def _arrange(
    sample: Sample, sorting: Sorting, room: Scoring, order: int, column: int, count: int, width: int, is_root: bool,
    weka: Variant,
) -> int:  # fmt: skip
    """Fill `entries` for a numeric column, and count them. Rows of the same value and class may be one entry."""
    plain_loops()
    listed, entries, size = sorting.listed, sorting.entries, sample.sizes[column]
    ranks = ranks_of(sample, column, count)
    places = sorting.root_places[column * sample.rows * (order == ROOT_SORT) :]
    is_placed = order == ROOT_SORT and not is_root
    look_up(sorting, listed, count, (places, int64(0), int64(1)) if is_placed else ranks)
    low = high = int64(0)
    if count > KEYS:
        low, high = key_range(sorting.keys, count, sample.rows if is_placed else size)
        cells = (high - low + 2) * width
        if order == ANY_ORDER and sample.classes and cells <= min(count, MOST_CELLS, PLACE_MASK - count):
            return tabulate(sorting, room, count, width, low, high, size, int64(0))
    sort(sorting, listed, count, low, high)
    if weka is None:
        return count
    if is_placed:
        look_up(sorting, entries, count, ranks)
    elif order == LAST_SORT:
        order_ties(sorting, count)
        for index in range(count):
            listed[index] = entries[index]
    elif order == ROOT_SORT:
        order_ties(sorting, count)
        for index in range(count):
            place = entries[index] & PLACE_MASK
            places[sorting.items[place] & PLACE_MASK], listed[place] = index, entries[index]
    return count
