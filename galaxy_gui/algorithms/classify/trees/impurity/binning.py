"""A forest's large nodes compare columns by cuts between bins, and make only the winner's exact."""

import numpy as np

from galaxy_gui.algorithms.classify.trees.impurity.layout import KNOWN, LEFT, WHOLE, Sample, Scoring, Sorting
from galaxy_gui.algorithms.classify.trees.impurity.scoring import ranks_beside, scan
from galaxy_gui.algorithms.classify.trees.impurity.sorting import key_range, look_up, ranks_of, sort
from galaxy_gui.algorithms.classify.trees.impurity.tallies import tally_rows
from galaxy_gui.algorithms.classify.trees.kernels.layout import PLACE_MASK
from galaxy_gui.algorithms.classify.trees.training import Ranked
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.runtime.parallel import each_column
from galaxy_gui.core.spans import int64, plain_loops

FEWEST_ROWS = 256
MISSING_BIN = 255


def binned(ranked: Ranked, lines: Array) -> Array:
    """These lines' bins in each numeric column. Bins hold about equally many of them, whatever the other lines."""
    bins = np.empty((len(ranked.ranks), len(lines)), np.uint8)

    def fill(column: int) -> None:
        ranks = ranked.ranks[column].take(lines).astype(np.intp)
        counts = np.bincount(ranks, minlength=ranked.columns["distinct"][column] + 1)[:-1]
        if np.count_nonzero(counts) < MISSING_BIN:
            own = np.cumsum(counts > 0)
        else:
            # By its middle, a common value keeps apart from rare ones on both sides.
            own = (np.cumsum(counts) - counts / 2) * (MISSING_BIN / (counts.sum() + 1))
        bins[column] = np.append(own, MISSING_BIN).astype(np.uint8).take(ranks)

    each_column(fill, np.flatnonzero(ranked.columns["numeric"]).tolist(), len(lines))
    return bins.reshape(-1)


@kernel
def bins_of(sample: Sample, room: Sorting, column: int, count: int, most: int) -> tuple[int, int, int]:
    """Put the rows' bins in `keys`. Gives the first and last, and how many bits to drop to leave at `most` so many."""
    bins, items, keys, shift = sample.bins[column * sample.rows :], room.items, room.keys, 0
    for index in range(count):
        keys[index] = bins[items[index] & PLACE_MASK]
    low, high = key_range(keys, count, int64(MISSING_BIN))
    while (high - low) >> shift >= most:
        shift += 1
    return low, high, shift


@kernel
def exact_cut(
    sample: Sample, sorting: Sorting, room: Scoring, column: int, count: int, width: int, least: float, is_whole: bool,
    window: tuple[int, int, int],
) -> tuple[float, int, int]:  # fmt: skip
    """The best cut within some bins: its gain, and the ranks beside it.

    The `window` has the first and last of them, and the side for missing values.
    """
    plain_loops()
    bins, items, listed = sample.bins[column * sample.rows :], sorting.items, sorting.listed
    first, last, side = window
    within, before, inside, below = sorting.spare, sorting.entries, int64(0), int64(0)
    for index in range(count):
        own = int64(bins[items[index] & PLACE_MASK])
        within[inside] = before[below] = listed[index]
        inside += (first <= own) & (own <= last)
        below += (own < first) | ((own == MISSING_BIN) & (side == 0))
    tally_rows(room, room.sums[LEFT * width :], width, before, below)
    for place in range(width):
        room.sums[KNOWN * width + place] = room.sums[WHOLE * width + place]
    look_up(sorting, within, inside, ranks_of(sample, column, inside))
    low, high = key_range(sorting.keys, inside, sample.sizes[column])
    sort(sorting, within, inside, low, high)
    gain = scan(room, sorting.entries, inside, width, least, is_whole)
    low, high = ranks_beside(room, sorting.entries, gain)
    return gain, low, high
