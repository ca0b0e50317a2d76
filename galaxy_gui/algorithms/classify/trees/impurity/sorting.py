"""A node's rows as entries in order of one column's ranks, with missing values last."""

import numpy as np

from galaxy_gui.algorithms.classify.quicksort import MOST_EQUAL, SORTED, partition
from galaxy_gui.algorithms.classify.trees.impurity.layout import Sample, Scoring, Sorting, Source
from galaxy_gui.algorithms.classify.trees.impurity.vectors import KEYS, keys_below
from galaxy_gui.algorithms.classify.trees.kernels.layout import CLASS_MASK, CLASS_SHIFT, PLACE_MASK, RANK_SHIFT
from galaxy_gui.core.compiled import count_bits, kernel
from galaxy_gui.core.data.arrays import Codes, Rows
from galaxy_gui.core.spans import int64, plain_loops

_BELOW_RANK = (1 << RANK_SHIFT) - 1
_LEAST_KEY = -(1 << 31)
_HALF = 32
_LOW_HALF = (1 << _HALF) - 1


@kernel(forceinline=True)
def ranks_of(sample: Sample, column: int, count: int) -> Source:
    """Where a node of `count` rows should `look_up` a column."""
    if count <= sample.few_rows:
        return sample.ranks_by_row[column:], 0, sample.columns
    return sample.ranks[column * sample.lines :], RANK_SHIFT, 1


@kernel
def look_up(room: Sorting, entries: Rows, count: int, source: Source) -> None:
    """Give the entries their ranks, and copy those to `keys`."""
    items, keys, (ranks, shift, step) = room.items, room.keys, source
    for index in range(count):
        entry = entries[index]
        key = keys[index] = ranks[(items[entry & PLACE_MASK] >> shift & PLACE_MASK) * step]
        entries[index] = int64(key) << RANK_SHIFT | entry & _BELOW_RANK


@kernel
def key_range(keys: Codes, count: int, size: int) -> tuple[int, int]:
    """The least and the greatest key below `size`; or `size` twice."""
    low, high, missing, none = np.int32(size), np.int32(0), np.int32(size), np.int32(0)
    for index in range(count):
        key = keys[index]
        low, high = min(low, key), max(high, key if key < missing else none)
    return int64(low), int64(max(low, high))


@kernel
def sort(room: Sorting, listed: Rows, count: int, low: int, high: int) -> None:
    """From `listed` into `entries`, by `keys`. Equal ones keep their order, and so do those above `high`.

    No pass has a turning for the processor to guess. A few keys are placed by counting those below each.
    """
    plain_loops()
    entries, keys, starts, bits = room.entries, room.keys, room.starts, room.bits
    if count <= KEYS:
        for index in range(count):
            keys[index] = (listed[index] >> RANK_SHIFT) * KEYS + index + _LEAST_KEY
        used = (1 << count) - 1
        for index in range(count):
            entries[count_bits(keys_below(keys, keys[index]) & used)] = listed[index]
        return
    shift, distinct = 0, high - low + 2
    if distinct <= count:
        for index in range(count):
            keys[index] = min(keys[index] - low, distinct - 1)
    else:
        # Number the keys anew: set a bit for each, and count the bits below it. Far-flung keys lose their last bits.
        while (high - low) >> shift > 64 * count:
            shift += 1
        last = ((high - low) >> shift) + 1
        top, words, distinct = low + (last << shift), (last >> 6) + 1, 0
        for word in range(words):
            bits[word] = 0
        for index in range(count):
            key = keys[index] = ((top if keys[index] > high else keys[index]) - low) >> shift
            bits[key >> 6] |= int64(1) << (key & 63)
        for word in range(words):
            starts[word], distinct = distinct, distinct + count_bits(bits[word])
        for index in range(count):
            key = int64(keys[index])
            keys[index] = starts[key >> 6] + count_bits(bits[key >> 6] & ~(-1 << (key & 63)))
    if distinct == count and high - low + 2 > count:
        for index in range(count):
            entries[keys[index]] = listed[index]
        return
    # Each entry notes how many of its key came before, so that placing it need not wait for the last.
    earlier, start = room.ups, 0
    for key in range(distinct):
        starts[key] = 0
    for index in range(count):
        key = keys[index]
        seen = earlier[index] = starts[key]
        starts[key] = seen + 1
    for key in range(distinct):
        starts[key], start = start, start + starts[key]
    for index in range(count):
        entries[starts[keys[index]] + earlier[index]] = listed[index]
    for index in range(1, count if shift else 0):
        entry, place = entries[index], index
        while place and entries[place - 1] > entry | _BELOW_RANK:
            entries[place], place = entries[place - 1], place - 1
        entries[place] = entry


@kernel
def order_ties(room: Sorting, count: int) -> None:
    """Put equal ranks among the sorted `entries` in the order that quicksort gives them. It spoils `listed`.

    Quicksort is followed only into the parts that have ties. `ties[n]` counts the equal neighbours before place n.
    """
    plain_loops()
    listed, entries, ties, waiting = room.listed, room.entries, room.starts, room.bits
    ties[0] = ties[1] = found = 0
    for index in range(1, count):
        found += entries[index] ^ entries[index - 1] <= _BELOW_RANK
        ties[index + 1] = found
    ties[count + 1], waiting[0], depth, unread = found, count - 1, int64(found > 0), int64(_BELOW_RANK)
    while depth and not room.stop[0]:
        depth -= 1
        low, high = waiting[depth] >> _HALF, waiting[depth] & _LOW_HALF
        length = high - low + 1
        if (ties[high + 1] - ties[low + 1] == high - low) & (3 < length < MOST_EQUAL):
            order = room.equal_orders[length * MOST_EQUAL :]
            for index in range(length):
                entries[low + index] = listed[low + order[index]]
            continue
        pivot = partition(listed, low, high, unread, room.ups, room.downs)
        if pivot == SORTED:
            middle = (low + high) >> 1
            entries[low], entries[middle], entries[high] = listed[low], listed[middle], listed[high]
            continue
        entries[pivot], waiting[depth] = listed[pivot], pivot + 1 << _HALF | high
        depth += ties[high + 2] > ties[pivot + 1]
        waiting[depth] = low << _HALF | pivot - 1
        depth += ties[pivot + 1] > ties[low]


@kernel
def tabulate(
    room: Sorting, scoring: Scoring, count: int, width: int, low: int, high: int, size: int, shift: int
) -> int:
    """Make an entry of the rows of each class whose `keys` differ only below bit `shift`, and give their number.

    Their weights, and their means for a numeric class, come after the rows' own. Rows must have whole weights, and be
    in their first order.
    """
    plain_loops()
    listed, entries, keys, weights, targets = room.listed, room.entries, room.keys, scoring.weights, scoring.targets
    last, kinds = ((high - low) >> shift) + 1, 1 if scoring.is_numeric else width
    cells, sums, counts, top = weights[count:], targets[count:], scoring.counts, low + (last << shift)
    if scoring.is_numeric:
        for cell in range(last + 1):
            cells[cell] = sums[cell] = 0.0
        for index in range(count):
            cell = ((top if keys[index] == size else keys[index]) - low) >> shift
            cells[cell], sums[cell] = cells[cell] + weights[index], sums[cell] + weights[index] * targets[index]
        for cell in range(last + 1):
            sums[cell], counts[cell] = sums[cell] / max(cells[cell], 1.0), cells[cell]
    else:
        for cell in range((last + 1) * width):
            counts[cell] = 0
        for index in range(count):
            key = ((top if keys[index] == size else keys[index]) - low) >> shift
            counts[key * width + (listed[index] >> CLASS_SHIFT & CLASS_MASK)] += int(weights[index])
    filled = cell = 0
    for key in range(last + 1):
        rank = (low + (key << shift) if key < last else size) << RANK_SHIFT
        for kind in range(kinds):
            entries[filled], cells[cell] = rank | kind << CLASS_SHIFT | count + cell, counts[cell]
            filled, cell = filled + (counts[cell] > 0), cell + 1
    return filled
