"""Growing trees, depth first. The rows of the nodes that wait lie on a stack, with the next node's on top."""

import numpy as np

from galaxy_gui.algorithms.classify.trees.impurity.choosing import choose
from galaxy_gui.algorithms.classify.trees.impurity.layout import (
    NO_ROOM,
    SQUARES,
    STOPPED,
    SUM,
    WEIGHT,
    Growth,
    Rules,
    Sample,
    Scoring,
    Sorting,
    Variant,
    midpoint,
)
from galaxy_gui.algorithms.classify.trees.impurity.sorting import look_up, ranks_of
from galaxy_gui.algorithms.classify.trees.impurity.tallies import squared_error, tally_rows, weight_of
from galaxy_gui.algorithms.classify.trees.kernels.layout import CLASS_MASK, CLASS_SHIFT, NONE, PLACE_MASK, TOLERANCE
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Floats, Record, Rows
from galaxy_gui.core.spans import flag, int64, plain_loops, span, spans

# Heavier rows are not summed as whole numbers, which might overflow.
_HEAVIEST = 2.0**26


@kernel
def grow(
    table: Sample, lists: Sorting, scores: Scoring, trees: Growth, style: Rules, bags: Floats, seeds: Rows,
    weka: Variant, binary: Variant,
) -> int:  # fmt: skip
    """Grow a tree for each line of weights in `bags`. Gives the number of nodes, which are in the order of the text.

    `seeds` has the state of each tree's random numbers.
    """
    plain_loops()
    sample, sorting, room, growth = spans(table), spans(lists), spans(scores), spans(trees)
    rules = spans(style)
    in_parts, grown, least_variance = weka is not None, int64(0), 0.0
    for tree in range(len(seeds)):
        waiting = _plant(sample, growth, span(bags)[tree])
        while waiting:
            node, waiting, grown = grown, waiting - 1, grown + 1
            task, tally = growth.pending[waiting], growth.tallies[node * (sample.classes or 3) :]
            if node >= growth.most_nodes:
                return NO_ROOM
            growth.parents[node], growth.branches[node], growth.shares[node] = task.parent, task.branch, task.share
            growth.tested[node] = growth.missing[node] = growth.labels[node] = NONE
            width, is_whole, is_pure = _load(sample, sorting, room, growth, task, tally)
            weight = task.weight if in_parts and task.depth else weight_of(room, room.sums, width)
            if not in_parts and not task.branch and growth.missing[task.parent] == NONE:
                # No training row missed the parent's value, so missing values take its larger branch.
                growth.missing[task.parent] = 2 * weight <= task.weight
            if room.is_numeric:
                own = room.sums
                total, size = (task.total, weight) if rules.recounts and task.depth else (own[SUM], own[WEIGHT])
                tally[SUM], tally[SQUARES], tally[WEIGHT] = total / size, squared_error(own), size
                least_variance = least_variance if task.depth else rules.min_variance * (tally[SQUARES] / weight)
                is_pure |= rules.min_variance > 0 and tally[SQUARES] / weight < least_variance
            if is_pure or weight < 2 * rules.min_leaf or task.depth >= rules.max_depth:
                continue
            growth.path[task.depth] = node << CLASS_SHIFT | task.depth
            random, count = span(seeds)[tree:], task.end - task.begin
            test = choose(
                sample, sorting, room, growth, rules, random, count, width, is_whole, task.depth, weka, binary
            )
            column, gain, low, high, side, ways = test
            if sorting.stop[0]:
                return STOPPED
            large = 0 if in_parts and not rules.tried else 2
            for way in range(ways * (large < 2)):
                large += growth.best[way].weight >= rules.min_leaf
            if column == NONE or large < 2:
                continue
            growth.tested[node], growth.missing[node] = column, side
            growth.gains[2 * column] += gain if room.is_numeric else gain * weight
            growth.gains[2 * column + 1] += gain
            growth.labels[node], growth.highs[node] = low, high
            if in_parts and not sample.numeric[column]:
                growth.spent[column] = growth.path[task.depth]
            waiting = _branch_out(sample, sorting, room, growth, flag(in_parts), node, weight, ways, waiting)
            if waiting == NO_ROOM:
                return NO_ROOM
    _name_tests(sample, growth, grown, flag(in_parts))
    return grown


@kernel
def _name_tests(sample: Sample, growth: Growth, count: int, is_strict: bool) -> None:
    """Turn ranks into thresholds and labels. Done together, the waits for the values overlap."""
    plain_loops()
    for node in range(count):
        column, low, high = growth.tested[node], growth.labels[node], growth.highs[node]
        growth.thresholds[node] = np.nan
        if column != NONE and sample.numeric[column]:
            values = sample.values[sample.offsets[column] :]
            above = values[high] if high < sample.sizes[column] else np.inf
            growth.thresholds[node], growth.labels[node] = midpoint(values[low], above, is_strict), NONE
        elif column != NONE and low == sample.sizes[column]:
            growth.labels[node] = PLACE_MASK


@kernel
def _plant(sample: Sample, growth: Growth, weights: Floats) -> int:
    """Put a root on the stack, with the rows that have weight. Gives the number of nodes that wait."""
    plain_loops()
    count, root = 0, growth.pending[0]
    for row in range(sample.rows):
        growth.items[count], growth.weights[count] = sample.items[row], weights[row]
        count += weights[row] > 0
    for column in range(sample.columns):
        growth.columns[column] = column
    root.begin, root.end, root.parent, root.branch, root.depth, root.share = 0, count, NONE, NONE, 0, 1.0
    return min(count, 1)


@kernel
def _load(
    sample: Sample, sorting: Sorting, room: Scoring, growth: Growth, task: Record, tally: Floats
) -> tuple[int, bool, bool]:
    """Take a node's rows off the stack and tally them. Gives the width of its tallies, and if it is whole and pure.

    Its classes are numbered anew, so that absent ones cost nothing.
    """
    plain_loops()
    items, weights, count = growth.items[task.begin :], growth.weights[task.begin :], task.end - task.begin
    listed, kinds, is_whole, is_pure = sorting.listed, growth.numbers, True, True
    if room.is_numeric:
        first = sample.targets[items[0] & PLACE_MASK]
        for index in range(count):
            target = room.targets[index] = sample.targets[items[index] & PLACE_MASK]
            sorting.items[index], room.weights[index], listed[index] = items[index], weights[index], index
            is_pure &= target == first
        tally_rows(room, room.sums, int64(3), listed, count)
        return 3, False, is_pure
    counts = room.counts
    for label in range(sample.classes):
        tally[label] = counts[label] = 0
    for index in range(count):
        item, weight = items[index], weights[index]
        label, whole = item >> CLASS_SHIFT & CLASS_MASK, int(weight if weight < _HEAVIEST else _HEAVIEST)
        sorting.items[index], room.weights[index], listed[index] = item, weight, label << CLASS_SHIFT | index
        counts[label] += whole
        is_whole &= whole == weight
    if not is_whole:
        tally_rows(room, tally, sample.classes, listed, count)
    width, total, most = 0, 0.0, 0.0
    for label in range(sample.classes):
        weight = tally[label] = room.sums[width] = tally[label] + is_whole * counts[label]
        kinds[label], width, total, most = width << CLASS_SHIFT, width + (weight > 0), total + weight, max(most, weight)
    for index in range(count if 1 < width < sample.classes else 0):
        listed[index] = kinds[listed[index] >> CLASS_SHIFT] | index
    return width, is_whole and total < room.known_logs, width < 2 or total - most < TOLERANCE * min(total, 1.0)


@kernel
def _branch_out(
    sample: Sample, sorting: Sorting, room: Scoring, growth: Growth, in_parts: bool, node: int, weight: float,
    ways: int, waiting: int,
) -> int:  # fmt: skip
    """Put each branch's rows on the stack, in their present order. Gives the number of nodes that then wait."""
    plain_loops()
    task, column, best, taken = (
        growth.pending[waiting],
        int64(growth.tested[node]),
        growth.best,
        sorting.keys,
    )
    count, top, depth = task.end - task.begin, task.begin, task.depth + 1
    size, is_cut, low = sample.sizes[column], sample.numeric[column], growth.labels[node]
    for way in range(ways + 1):
        branch = best[way]
        branch.end = 0
        if not in_parts:
            # The one label comes before the rest.
            branch.label, branch.weight = way if is_cut else 1 - way, weight
        elif way < ways and not is_cut:
            growth.numbers[branch.label] = way
    # The way of a missing value. The one after the last stands for all.
    side = ways if in_parts else best[max(growth.missing[node], 0)].label
    look_up(sorting, sorting.listed, count, ranks_of(sample, column, count))
    seconds = missing = 0
    for index in range(count):
        rank = taken[index]
        # A label has no branch if its rows' weights have shrunk to nothing.
        own = int64(rank > low) if is_cut else min(growth.numbers[rank], ways - 1) if in_parts else int64(rank != low)
        own = taken[index] = side if rank == size else own
        seconds, missing = seconds + (own == 1), missing + (own == ways)
    # Two ends fit in registers, which is twice as fast.
    if ways == 2:
        best[0].end, best[1].end = count - seconds - missing, seconds
    for index in range(count * (ways > 2)):
        best[taken[index]].end += 1
    if top + count + (ways - 1) * missing > growth.most_items or waiting + ways > growth.most_nodes:
        return NO_ROOM
    for way in range(ways - 1, -1, -1):
        branch, child = best[way], growth.pending[waiting]
        length = branch.end + (missing if branch.share > 0 else 0)
        child.begin, child.end, child.parent, child.depth, child.branch = top, top + length, node, depth, branch.label
        child.weight, child.total, child.share = branch.weight, branch.total, branch.share
        branch.end, top, waiting = top, top + length, waiting + (length > 0)
    if ways == 2 and not missing:
        first, second = best[0].end, best[1].end
        for index in range(count):
            place, own = sorting.listed[index] & PLACE_MASK, int64(taken[index])
            end, first, second = first + own * (second - first), first + 1 - own, second + own
            growth.items[end], growth.weights[end] = sorting.items[place], room.weights[place]
        return waiting
    for index in range(count):
        place, own = sorting.listed[index] & PLACE_MASK, taken[index]
        if own < ways:
            _push(growth, best[own], sorting.items[place], room.weights[place])
            continue
        for way in range(ways):
            branch = best[way]
            if branch.share > 0:
                _push(growth, branch, sorting.items[place], room.weights[place] * branch.share)
    return waiting


@kernel(forceinline=True)
def _push(growth: Growth, branch: Record, item: int, weight: float) -> None:
    end = branch.end
    growth.items[end], growth.weights[end], branch.end = item, weight, end + 1
