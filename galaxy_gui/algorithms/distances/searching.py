"""The compiled walk through a k-d tree."""

from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.distances.kernels import (
    LABEL,
    NUMBER_WITH_HOLES,
    ZERO,
    DistanceMetric,
    bit_count,
    inlined,
    so_far,
    start_sums,
    with_gap,
    with_gaps,
)
from galaxy_gui.algorithms.distances.lanes import (
    LANES,
    Lanes,
    at_most,
    cell,
    differ,
    known_or,
    larger,
    load,
    lowest_bit,
    smaller,
    spread,
    store,
)
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows


class Tree(NamedTuple):
    """The node over blocks `first` to `last` parts them in the middle, by `columns` and `cuts` at that position.

    `boxes` has each node's lowest and highest values: block b's at 2b, and those of the node parted at m at 2m - 1.
    Boxes of no attributes rule nothing out. A sum up to `tied` times another is tied with it.
    """

    blocks: Floats
    size: int
    boxes: Floats
    columns: Codes
    cuts: Floats
    tied: float


class Hits(NamedTuple):
    queries: Codes
    rows: Codes
    sums: Floats


@inlined
def _box_sums(blocks: Floats, block: int, boxes: Floats, node: int, metric: DistanceMetric) -> Lanes:
    """No point in the node's box is nearer than this to each of a block's."""
    width = len(metric.kinds)
    total = spread(0.0)
    for column in range(boxes.shape[2]):
        values = load(blocks, (block * width + column) * LANES)
        low, high = cell(boxes, 2 * node * width + column), cell(boxes, (2 * node + 1) * width + column)
        gap = values - larger(low, smaller(high, values))
        kind = cell(metric.kinds, column)
        if kind == LABEL:
            gap = differ(gap, 0.0)
        elif kind == NUMBER_WITH_HOLES:
            gap = known_or(gap, (cell(metric.highs, column) - cell(metric.lows, column)) / 2)
        total = with_gap(total, gap, metric)
    return total


@inlined
def _replace_largest(heaps: Floats, lane: int, value: float) -> None:
    size, position = heaps.shape[1], 0
    heap = lane * size
    while 2 * position + 1 < size:
        child = 2 * position + 1
        child += cell(heaps, heap + min(child + 1, size - 1)) > cell(heaps, heap + child)
        if cell(heaps, heap + child) <= value:
            break
        heaps[lane, position], position = cell(heaps, heap + child), child
    heaps[lane, position] = value


@inlined
def _scan(tree: Tree, block: int, sums: Lanes, query: int, heaps: Floats, limits: Floats, hits: Hits, used: int) -> int:
    """Note the block's points within the query's limit, which shrinks to the k-th smallest sum so far."""
    lane = query % LANES
    near = at_most(sums, limits[lane]) & ((1 << min(tree.size - block * LANES, LANES)) - 1)
    if near:
        start = used
        store(hits.sums, start, sums)
        while near:
            position = lowest_bit(near)
            near &= near - 1
            found = hits.sums[start + position]
            if found <= limits[lane]:
                hits.queries[used], hits.rows[used], hits.sums[used] = query, block * LANES + position, found
                used += 1
                if heaps.shape[1] and found < heaps[lane, 0]:
                    _replace_largest(heaps, lane, found)
                    limits[lane] = heaps[lane, 0] * tree.tied
    return used


@inlined
def _at_home(homes: Rows, first: int, end: int, block: int) -> int:
    """A bit for the lane of each of these queries whose home is this block."""
    lanes = 0
    for query in range(first, end):
        lanes |= int(homes[query] == block) << (query % LANES)
    return lanes


@kernel
def search(
    tree: Tree,
    queries: Floats,
    homes: Rows,
    first: int,
    last: int,
    metric: DistanceMetric,
    limit: float,
    heaps: Floats,
    limits: Floats,
    stack: Rows,
    tile: Floats,
    hits: Hits,
    stop: Array,
) -> tuple[int, int]:
    """The neighbours of queries `first` to `last`: the k nearest and their ties, or with k = 0 all within `limit`.

    k is the width of `heaps`. A block of queries walks the tree together, each starting from its home; `homes` rise.
    It returns the first query left undone, which is before `last` if `hits` filled up, and the number of hits.
    """
    kept, width = ZERO, len(metric.kinds)
    while first < last:
        block = first // LANES
        end, used, depth = min(last, (block + 1) * LANES), kept, 1
        for lane in range(LANES):
            limits[lane] = limit if first <= block * LANES + lane < end else -1.0
            for slot in range(heaps.shape[1]):
                heaps[lane, slot] = np.inf
        guide, homeless = (first + end) // 2 % LANES, first
        stack[0, 0], stack[0, 1] = 0, len(tree.blocks)
        while depth:
            if homeless < end:
                low = homes[homeless]
                near = _at_home(homes, first, end, low)
                homeless += bit_count(near)
            else:
                depth -= 1
                low, high = stack[depth, 0], stack[depth, 1]
                middle = (low + high) // 2
                node = 2 * middle - (high - low > 1)
                near = at_most(_box_sums(queries, block, tree.boxes, node, metric), load(limits, 0))
                if near and high - low > 1:
                    right_first = int(queries[block, tree.columns[middle], guide] >= tree.cuts[middle])
                    stack[depth + 1 - right_first, 0], stack[depth + 1 - right_first, 1] = low, middle
                    stack[depth + right_first, 0], stack[depth + right_first, 1] = middle, high
                    depth += 2
                    continue
                if near and homes[first] <= low <= homes[end - 1]:
                    near &= ~_at_home(homes, first, end, low)
            if stop[0] or used + LANES * LANES > len(hits.sums):
                return first, kept
            done = start_sums(tree.blocks, low, queries, block, near, metric, tile)
            while near:
                query = block * LANES + lowest_bit(near)
                near &= near - 1
                sums = with_gaps(so_far(tile, query, done), tree.blocks, low, queries, query, done, width, metric)
                used = _scan(tree, low, sums, query, heaps, limits, hits, used)
        for hit in range(kept, used):
            hits.queries[kept], hits.rows[kept], hits.sums[kept] = hits.queries[hit], hits.rows[hit], hits.sums[hit]
            kept += hits.sums[hit] <= limits[hits.queries[hit] % LANES]
        first = end
    return first, kept
