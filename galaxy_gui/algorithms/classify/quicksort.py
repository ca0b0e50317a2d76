"""The textbook's quicksort, with the median of three as pivot. It leaves equal values in the order that WEKA's does."""

from functools import cache

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Rows
from galaxy_gui.core.jobs import checkpoint, stop_flag
from galaxy_gui.core.spans import int64, span

# What `partition` returns for so few entries that it has sorted them.
SORTED = -1
MOST_EQUAL = 256
_HALF = 32
_LOW_HALF = (1 << _HALF) - 1


def quicksort_order(values: Array) -> Rows:
    """The positions of the values from the least up. NaN comes last."""
    ranks = values if values.dtype.kind == "u" else np.unique(values, return_inverse=True)[1]
    entries = ranks.astype(np.int64) << _HALF | np.arange(len(values))
    if len(entries):
        quicksort(entries, _HALF, np.empty_like(entries), np.empty((2, len(entries)), np.uint32), stop_flag())
    checkpoint()
    return entries & _LOW_HALF


@kernel
def quicksort(entries: Rows, shift: int, waiting: Rows, places: Array, stop: Array) -> None:
    """Sort one or more entries in place, by their bits from `shift` up. `waiting` and `places` are room."""
    items, ups, downs = span(entries), span(places[0]), span(places[1])
    low, high, depth, unread = int64(0), len(entries) - 1, 0, (1 << shift) - 1
    while not stop[0]:
        pivot = partition(items, low, high, unread, ups, downs)
        if pivot != SORTED:
            waiting[depth] = pivot + 1 << _HALF | high
            high, depth = pivot - 1, depth + 1
        elif depth:
            depth -= 1
            low, high = waiting[depth] >> _HALF, waiting[depth] & _LOW_HALF
        else:
            return


@kernel(forceinline=True)
def partition(entries: Rows, low: int, high: int, unread: int, ups: Array, downs: Array) -> int:
    """Part the entries from `low` to `high` about a pivot, whatever their `unread` bits. Gives the pivot's place.

    The textbook's two scans would have the processor guess at each entry. So the places at which they would stop are
    listed first, in `ups` and `downs`, which leads to the same swaps.
    """
    middle = (low + high) >> 1
    first, pivot, last = entries[low], entries[middle], entries[high]
    first, pivot = _in_order(first, pivot, unread)
    first, last = _in_order(first, last, unread)
    # Of two entries, the middle one is the first.
    pivot, last = _in_order(pivot if middle > low else first, last, unread)
    if high - low <= 2:
        entries[middle] = pivot
        entries[low], entries[high] = first if middle > low else pivot, last
        return SORTED
    entries[low], entries[high], entries[middle] = first, last, entries[high - 1]
    not_below, not_above, downs[0], least, most = 0, 1, low, pivot & ~unread, pivot | unread
    for place in range(low + 1, high - 1):
        entry, ups[not_below], downs[not_above] = entries[place], place, place
        not_below += entry >= least
        not_above += entry <= most
    ups[not_below], swaps, down = high - 1, 0, high
    while ups[swaps] < downs[not_above - 1 - swaps]:
        up, down = int(ups[swaps]), int64(downs[not_above - 1 - swaps])
        entries[up], entries[down], swaps = entries[down], entries[up], swaps + 1
    end = min(int64(ups[swaps]), down)
    entries[high - 1] = entries[end]
    entries[end] = pivot
    return end


@kernel(forceinline=True)
def _in_order(one: int, other: int, unread: int) -> tuple[int, int]:
    return (other, one) if one > other | unread else (one, other)


@cache
def equal_orders() -> Array:
    """The order in which n equal values are left, from place n × `MOST_EQUAL` on, for each n below that."""
    orders = np.tile(np.arange(MOST_EQUAL, dtype=np.uint8), (MOST_EQUAL, 1))
    for count in range(4, MOST_EQUAL):
        # Both scans stop at every value, so they reverse all between the first and the pivot.
        order, middle = orders[count], (count - 1) // 2
        order[[middle, count - 2]] = count - 2, middle
        order[1 : count - 2] = order[count - 3 : 0 : -1]
        order[[middle, count - 2]] = order[[count - 2, middle]]
        for part in order[:middle], order[middle + 1 : count]:
            part[:] = part[orders[len(part), : len(part)]]
    return orders.ravel()
