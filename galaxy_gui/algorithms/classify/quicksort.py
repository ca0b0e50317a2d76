"""The textbook's quicksort, with the median of three as pivot. It leaves equal values in the order that WEKA's does."""

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Rows
from galaxy_gui.core.jobs import checkpoint, stop_flag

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
    """Sort one or more entries in place, by their bits from `shift` up. `waiting` and `places` are room.

    The textbook's two scans would have the processor guess at each entry. So the places at which they would stop are
    listed first, in the two lines of `places`, which leads to the same swaps.
    """
    ups, downs, one = places[0], places[1], np.uint64(1)
    low, high, depth, unread = 0, len(entries) - 1, 0, (1 << shift) - 1
    while not stop[0]:
        middle = (low + high) >> 1
        # Unsigned indices spare the tests for negative ones.
        first, centre, last = np.uint32(low), np.uint32(middle), np.uint32(high)
        entries[first], entries[centre] = _in_order(entries[first], entries[centre], unread)
        entries[first], entries[last] = _in_order(entries[first], entries[last], unread)
        entries[centre], entries[last] = _in_order(entries[centre], entries[last], unread)
        if high - low <= 2:
            if not depth:
                return
            depth -= 1
            low, high = waiting[depth] >> _HALF, waiting[depth] & _LOW_HALF
            continue
        pivot = entries[centre]
        entries[centre], entries[high - 1] = entries[high - 1], pivot
        not_below, not_above, downs[0] = np.uint64(0), one, low
        for place in range(np.uint64(low + 1), np.uint64(high - 1)):
            entry, ups[not_below], downs[not_above] = entries[place], place, place
            not_below += np.uint64(entry >= pivot & ~unread)
            not_above += np.uint64(entry <= pivot | unread)
        ups[not_below], swaps, down = high - 1, np.uint64(0), last
        while ups[swaps] < downs[not_above - one - swaps]:
            down = downs[not_above - one - swaps]
            entries[ups[swaps]], entries[down] = entries[down], entries[ups[swaps]]
            swaps += one
        up = int(np.int64(min(ups[swaps], down)))
        entries[high - 1], entries[up] = entries[up], pivot
        waiting[depth] = up + 1 << _HALF | high
        high, depth = up - 1, depth + 1


@kernel
def _in_order(one: int, other: int, unread: int) -> tuple[int, int]:
    return (other, one) if one > other | unread else (one, other)
