"""The one distance formula, and every loop that runs it.

Points lie in blocks, indexed [block, attribute, lane]. A "sum" adds up the attributes' gaps, squared for the
Euclidean distance, whose root is taken last.
"""

from typing import Any, NamedTuple

import numpy as np

from galaxy_gui.algorithms.distances.lanes import (
    LANES,
    Lanes,
    absolute,
    at_most,
    cell,
    differ,
    known_or,
    larger,
    load,
    lowest_bit,
    prefetch,
    root,
    smaller,
    spread,
    store,
    where_less,
)
from galaxy_gui.core.arrays import Array, Codes, Floats, Rows
from galaxy_gui.core.compiled import entry_point, helper, helper_with

NUMBER, NUMBER_WITH_HOLES, LABEL = 0, 1, 2
# Sums this close are tied. Rounding alone would part 0.3 - 0.2 from 0.2 - 0.1.
TIED = 1 + 1e-9
# Picking more points than this out of a block costs more than measuring all of it.
_MOST_PICKED = 13

_inlined = helper_with(forceinline=True)
# Given a bare 0, a kernel is compiled once more, for that constant.
_ZERO: Any = np.int64(0)


class Metric(NamedTuple):
    """For each attribute, its kind and the ends of its range. `plain` is squared, with every kind a NUMBER."""

    kinds: Array
    lows: Floats
    highs: Floats
    squared: bool
    plain: bool


class Tree(NamedTuple):
    """The node over blocks `first` to `last` parts them in the middle, by `columns` and `cuts` at that position.

    `boxes` has each node's lowest and highest values: block b's at 2b, and those of the node parted at m at 2m - 1.
    Boxes of no attributes rule nothing out.
    """

    blocks: Floats
    size: int
    boxes: Floats
    columns: Codes
    cuts: Floats


class Verdicts(NamedTuple):
    """Each point's nearest centre, the distance to it when last measured, and at least how far it leads the next."""

    nearest: Codes
    distances: Floats
    leads: Floats


class Tray(NamedTuple):
    """Where single points are gathered until they fill a block. `source` has them one a row, to be quick to pick."""

    source: Floats
    points: Rows
    block: Floats
    verdicts: Verdicts


class Hits(NamedTuple):
    queries: Codes
    rows: Codes
    sums: Floats


@_inlined
def _block_sums(blocks: Floats, block: int, points: Floats, point: int, metric: Metric) -> Lanes:
    """From one point to each of a block's."""
    width = len(metric.kinds)
    here, there = block * width * LANES, point // LANES * width * LANES + point % LANES
    total = spread(0.0)
    if metric.plain:
        # The commonest case runs twice as fast without the branches below.
        for step in range(0, width * LANES, LANES):
            gap = load(blocks, here + step) - cell(points, there + step)
            total = total + gap * gap
        return total
    for column in range(width):
        values, value = load(blocks, here + column * LANES), cell(points, there + column * LANES)
        kind = cell(metric.kinds, column)
        if kind == NUMBER:
            gap = values - value
        elif kind == LABEL:
            gap = differ(values, value)
        else:
            # A missing number is as far away as its range allows.
            low, high = cell(metric.lows, column), cell(metric.highs, column)
            if value == value:
                gap = known_or(values - value, max(value - low, high - value))
            else:
                gap = known_or(larger(values - low, high - values), high - low)
        total = total + (gap * gap if metric.squared else absolute(gap))
    return total


@_inlined
def _box_sums(blocks: Floats, block: int, boxes: Floats, node: int, metric: Metric) -> Lanes:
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
        total = total + (gap * gap if metric.squared else absolute(gap))
    return total


@entry_point
def add_distances(
    blocks: Floats, first: int, last: int, others: Floats, groups: Codes, weights: Floats, metric: Metric, out: Floats
) -> None:
    """Add each of the others' weighted distance to `out[its group, point]`."""
    for block in range(first, last):
        for other in range(len(groups)):
            sums = _block_sums(blocks, block, others, other, metric)
            position = groups[other] * out.shape[1] + block * LANES
            store(out, position, load(out, position) + weights[other] * (root(sums) if metric.squared else sums))


@helper
def _judge(blocks: Floats, block: int, centres: Floats, count: int, metric: Metric, verdicts: Verdicts) -> None:
    best, second, winner = spread(np.inf), spread(np.inf), spread(0.0)
    for centre in range(count):
        found = _block_sums(blocks, block, centres, centre, metric)
        winner = where_less(found, best, centre, winner)
        second, best = smaller(larger(found, best), second), smaller(found, best)
    if metric.squared:
        second, best = root(second), root(best)
    store(verdicts.nearest, block * LANES, winner)
    store(verdicts.distances, block * LANES, best)
    store(verdicts.leads, block * LANES, second - TIED * best)


@helper
def _judge_tray(tray: Tray, held: int, centres: Floats, count: int, metric: Metric, verdicts: Verdicts) -> None:
    width = len(metric.kinds)
    for slot in range(held):
        start = tray.points[slot] * width
        for column in range(width):
            tray.block[0, column, slot] = cell(tray.source, start + column)
    if held:
        _judge(tray.block, _ZERO, centres, count, metric, tray.verdicts)
    for slot in range(held):
        point = tray.points[slot]
        verdicts.nearest[point], verdicts.leads[point] = tray.verdicts.nearest[slot], tray.verdicts.leads[slot]


@entry_point
def find_nearest(
    blocks: Floats,
    first: int,
    last: int,
    centres: Floats,
    count: int,
    metric: Metric,
    shrink: float,
    verdicts: Verdicts,
    tray: Tray,
) -> None:
    """Shrink every lead, and find the first nearest centre of the points whose lead is gone."""
    width, held = len(metric.kinds), _ZERO
    for block in range(first, last):
        leads = load(verdicts.leads, block * LANES) - shrink
        store(verdicts.leads, block * LANES, leads)
        doubtful = at_most(leads, 0.0)
        if _bit_count(doubtful) > _MOST_PICKED:
            _judge(blocks, block, centres, count, metric, verdicts)
            doubtful = 0
        while doubtful:
            tray.points[held] = block * LANES + lowest_bit(doubtful)
            for column in range(0, min(width, 32) + 7, 8):
                prefetch(tray.source, tray.points[held] * width + column)
            doubtful &= doubtful - 1
            held += 1
            if held == LANES:
                _judge_tray(tray, held, centres, count, metric, verdicts)
                held = 0
    _judge_tray(tray, held, centres, count, metric, verdicts)


@_inlined
def _bit_count(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@_inlined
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


@_inlined
def _scan(
    tree: Tree,
    block: int,
    queries: Floats,
    query: int,
    metric: Metric,
    heaps: Floats,
    limits: Floats,
    hits: Hits,
    used: int,
) -> int:
    """Note the block's points within the query's limit, which shrinks to the k-th smallest sum so far."""
    lane, sums = query % LANES, _block_sums(tree.blocks, block, queries, query, metric)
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
                    limits[lane] = heaps[lane, 0] * TIED
    return used


@entry_point
def search(
    tree: Tree,
    queries: Floats,
    homes: Rows,
    first: int,
    last: int,
    metric: Metric,
    limit: float,
    heaps: Floats,
    limits: Floats,
    stack: Rows,
    hits: Hits,
    stop: Array,
) -> tuple[int, int]:
    """The neighbours of queries `first` to `last`: the k nearest and their ties, or with k = 0 all within `limit`.

    k is the width of `heaps`. A block of queries walks the tree together, each starting from its home block.
    It returns the first query left undone, which is before `last` if `hits` filled up, and the number of hits.
    """
    kept = _ZERO
    while first < last:
        block = first // LANES
        end, used, depth = min(last, (block + 1) * LANES), kept, 1
        for lane in range(LANES):
            limits[lane] = limit if first <= block * LANES + lane < end else -1.0
            for slot in range(heaps.shape[1]):
                heaps[lane, slot] = np.inf
        if used + LANES * LANES > len(hits.sums):
            return first, kept
        for query in range(first, end):
            used = _scan(tree, homes[query], queries, query, metric, heaps, limits, hits, used)
        guide = (first + end) // 2 % LANES
        stack[0, 0], stack[0, 1] = 0, len(tree.blocks)
        while depth:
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
            if stop[0] or used + LANES * LANES > len(hits.sums):
                return first, kept
            while near:
                query = block * LANES + lowest_bit(near)
                near &= near - 1
                if homes[query] != low:
                    used = _scan(tree, low, queries, query, metric, heaps, limits, hits, used)
        for hit in range(kept, used):
            hits.queries[kept], hits.rows[kept], hits.sums[kept] = hits.queries[hit], hits.rows[hit], hits.sums[hit]
            kept += hits.sums[hit] <= limits[hits.queries[hit] % LANES]
        first = end
    return first, kept
