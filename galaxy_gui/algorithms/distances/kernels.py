"""The one distance formula, and the loops that run it over all pairs or to the nearest centre.

Points lie in blocks, indexed [block, attribute, lane]. A "sum" adds up the attributes' gaps, squared for the
Euclidean distance, whose root is taken last. For the Chebyshev distance it is the largest gap.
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
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows

NUMBER, NUMBER_WITH_HOLES, LABEL = 0, 1, 2
# Sums this close are tied. Rounding alone would part 0.3 - 0.2 from 0.2 - 0.1.
TIED = 1 + 1e-9
# Picking more points than this out of a block costs more than measuring all of it.
_MOST_PICKED = 13
# So many attributes of two blocks stay in the nearest cache.
_STRETCH = 64

inlined = kernel(forceinline=True)
# Given a bare 0, a kernel is compiled once more, for that constant.
ZERO: Any = np.int64(0)


class DistanceMetric(NamedTuple):
    """For each attribute, its kind and the ends of its range. `plain` is squared, with every kind a NUMBER."""

    kinds: Array
    lows: Floats
    highs: Floats
    squared: bool
    plain: bool
    largest: bool


class Assignments(NamedTuple):
    """Each point's nearest centre, the distance to it when last measured, and at least how far it leads the next."""

    nearest: Codes
    distances: Floats
    leads: Floats


class PendingBatch(NamedTuple):
    """Where single points are gathered until they fill a block. `source` has them one a row, to be quick to pick."""

    source: Floats
    points: Rows
    block: Floats
    verdicts: Assignments


@inlined
def with_gap(total: Lanes, gap: Lanes, metric: DistanceMetric) -> Lanes:
    if metric.squared:
        return total + gap * gap
    return larger(absolute(gap), total) if metric.largest else total + absolute(gap)


@inlined
def with_gaps(
    total: Lanes, blocks: Floats, block: int, points: Floats, point: int, first: int, last: int, metric: DistanceMetric
) -> Lanes:
    """Add those from one point to each of a block's, for the attributes `first` to `last`."""
    width = len(metric.kinds)
    here, there = block * width * LANES, point // LANES * width * LANES + point % LANES
    if metric.plain:
        # The commonest case runs twice as fast without the branches below.
        for step in range(first * LANES, last * LANES, LANES):
            gap = load(blocks, here + step) - cell(points, there + step)
            total = total + gap * gap
        return total
    for column in range(first, last):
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
        total = with_gap(total, gap, metric)
    return total


@inlined
def start_sums(
    blocks: Floats, block: int, points: Floats, group: int, lanes: int, metric: DistanceMetric, tile: Floats
) -> int:
    """Of wide points, sum all but the last stretch of attributes, and give the first that is left.

    For each bit set in `lanes`, that row of `tile` gets the sums from that point of a group to each of a block's.
    """
    first = ZERO
    while first + _STRETCH < len(metric.kinds):
        left = lanes
        while left:
            point = group * LANES + lowest_bit(left)
            left &= left - 1
            total = with_gaps(so_far(tile, point, first), blocks, block, points, point, first, first + _STRETCH, metric)
            store(tile, point % LANES * LANES, total)
        first += _STRETCH
    return int(first)


@inlined
def so_far(tile: Floats, point: int, first: int) -> Lanes:
    return load(tile, point % LANES * LANES) if first else spread(0.0)


@kernel
def add_distances(
    blocks: Floats,
    first: int,
    last: int,
    others: Floats,
    groups: Codes,
    weights: Floats,
    metric: DistanceMetric,
    tile: Floats,
    out: Floats,
) -> None:
    """Add each of the others' weighted distance to `out[its group, point]`."""
    width = len(metric.kinds)
    for block in range(first, last):
        for start in range(0, len(groups), LANES):
            count = min(len(groups) - start, LANES)
            done = start_sums(blocks, block, others, start // LANES, (1 << count) - 1, metric, tile)
            for other in range(start, start + count):
                sums = with_gaps(so_far(tile, other, done), blocks, block, others, other, done, width, metric)
                position = groups[other] * out.shape[1] + block * LANES
                store(out, position, load(out, position) + weights[other] * (root(sums) if metric.squared else sums))


@kernel
def _judge(
    blocks: Floats, block: int, centres: Floats, count: int, metric: DistanceMetric, verdicts: Assignments
) -> None:
    best, second, winner = spread(np.inf), spread(np.inf), spread(0.0)
    for centre in range(count):
        found = with_gaps(spread(0.0), blocks, block, centres, centre, ZERO, len(metric.kinds), metric)
        winner = where_less(found, best, centre, winner)
        second, best = smaller(larger(found, best), second), smaller(found, best)
    if metric.squared:
        second, best = root(second), root(best)
    store(verdicts.nearest, block * LANES, winner)
    store(verdicts.distances, block * LANES, best)
    store(verdicts.leads, block * LANES, second - TIED * best)


@kernel
def _judge_tray(
    tray: PendingBatch, held: int, centres: Floats, count: int, metric: DistanceMetric, verdicts: Assignments
) -> None:
    width = len(metric.kinds)
    for slot in range(held):
        start = tray.points[slot] * width
        for column in range(width):
            tray.block[0, column, slot] = cell(tray.source, start + column)
    if held:
        _judge(tray.block, ZERO, centres, count, metric, tray.verdicts)
    for slot in range(held):
        point = tray.points[slot]
        verdicts.nearest[point], verdicts.leads[point] = tray.verdicts.nearest[slot], tray.verdicts.leads[slot]


@kernel
def find_nearest(
    blocks: Floats,
    first: int,
    last: int,
    centres: Floats,
    count: int,
    metric: DistanceMetric,
    shrink: float,
    verdicts: Assignments,
    tray: PendingBatch,
) -> None:
    """Shrink every lead, and find the first nearest centre of the points whose lead is gone."""
    width, held = len(metric.kinds), ZERO
    for block in range(first, last):
        leads = load(verdicts.leads, block * LANES) - shrink
        store(verdicts.leads, block * LANES, leads)
        doubtful = at_most(leads, 0.0)
        if bit_count(doubtful) > _MOST_PICKED:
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


@inlined
def bit_count(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count
