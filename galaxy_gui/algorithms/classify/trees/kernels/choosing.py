"""Choosing a node's test.

A column with few values is counted into a table of value by class. Any other is sorted, and a node hands its sorted
lists down to its branches. Either way the column reaches `scoring` as entries in order of rank.
"""

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels.layout import (
    CLASS_SHIFT,
    LIST_ROOM,
    NONE,
    PLACE_MASK,
    RANK_SHIFT,
    TOLERANCE,
    Criteria,
    RankedTable,
    SplitScratch,
    TreeBuffers,
)
from galaxy_gui.algorithms.classify.trees.kernels.routing import sort_entries
from galaxy_gui.algorithms.classify.trees.kernels.scoring import score
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Record, Rows
from galaxy_gui.core.spans import plain_loops

AVERAGE_SLACK = 1e-3
# A branch this many times smaller than its parent sorts its rows faster than it picks them from the parent's lists.
_SORTING_COST = 8


@kernel
def is_settled(node: Record, criteria: Criteria) -> bool:
    """Whether a node is a leaf whatever its columns hold."""
    return node.weight < 2 * criteria.min_leaf - TOLERANCE or node.errors < TOLERANCE


@kernel
def _has_lists(room: int, state: Record, begin: int, end: int) -> bool:
    return (end - begin) * LIST_ROOM <= room and end - state.list_start < room


@kernel
def inherit_lists(lists: Rows, member: Array, state: Record, rows: Array, task: Record, start: int) -> None:
    """Make the sorted lists of a task's rows, which are now at `start`. One that begins with NONE is not sorted yet."""
    inherited = task.last - task.first
    if inherited * LIST_ROOM > lists.shape[1]:
        state.list_start = start
    if not _has_lists(lists.shape[1], state, start, start + len(rows)):
        return
    picks = task.branch != NONE and _has_lists(lists.shape[1], state, task.first, task.last)
    picks &= inherited < _SORTING_COST * len(rows)
    marked = False
    for slot in range(len(lists)):
        own = lists[slot]
        source, target = own[task.first - state.list_start :], own[start - state.list_start :]
        if not picks or source[0] == NONE:
            target[0] = NONE
            continue
        if not marked:
            marked = True
            for index in range(len(rows)):
                member[rows[index]] = 1
        place = 0
        for index in range(inherited):
            entry = source[index]
            target[place] = entry
            place += member[entry & PLACE_MASK]
    for index in range(len(rows) * marked):
        member[rows[index]] = 0


@kernel
def choose_test(
    table: RankedTable,
    buffers: TreeBuffers,
    scratch: SplitScratch,
    criteria: Criteria,
    index: int,
    begin: int,
    end: int,
) -> None:
    """Give the node the best test on its rows, if any will do. `scratch.candidates` keeps each column's."""
    plain_loops()
    classes, columns, values, candidates = table.classes, table.columns, table.values, scratch.candidates
    lists, cells, kinds, sums = scratch.lists, scratch.cells, scratch.kinds, scratch.sums
    rows, weights, counts = buffers.rows[begin:end], buffers.weights[begin:end], buffers.counts[index]
    node, state, listed = buffers.nodes[index], buffers.state[0], buffers.entries
    present = scratch.present[: _number_classes(classes, rows, counts, scratch.present, kinds, sums[0])]
    unit, whole = _note_weights(rows, weights, scratch.row_weights)
    row_weights = scratch.row_weights[: 0 if unit else len(classes)]
    lookup = scratch.xlogx[: len(scratch.xlogx) if whole and node.weight < len(scratch.xlogx) else 0]
    has_lists, base = _has_lists(lists.shape[1], state, begin, end), state.list_start
    for place in range(len(columns)):
        column, ranks, candidate = columns[place], table.ranks[place], candidates[place]
        candidate.valid = False
        if buffers.stop[0]:
            continue
        has_list = has_lists and column.slot != NONE
        entries = lists[column.slot][begin - base : end - base] if has_list else listed[: len(rows)]
        size, entry_weights = (column.distinct + 1) * len(present), row_weights
        if size <= min(len(rows) * (1 if has_list else 8) + 64, len(cells)):
            entries[0], entry_weights = NONE, cells[:size]
            entries = listed[: tabulate(ranks, rows, weights, kinds, present, entry_weights, listed)]
        elif not has_list or entries[0] == NONE:
            _list_entries(ranks, classes, rows, entries)
            sort_entries(entries, buffers.spare, buffers.digits, column.distinct)
        score(
            entries, entry_weights, counts, node.weight, present, sums, scratch.tallies, lookup, column, values,
            criteria, candidate,
        )  # fmt: skip
        if candidate.valid and column.numeric and not unit:
            candidate.valid = _has_known_rows(ranks, rows, column.distinct, 2 * candidate.least - TOLERANCE)
    state.budget -= (end - begin + 16) * len(columns)
    _pick_column(candidates, columns, criteria, state, node)
    if node.column != NONE and columns[node.column].two_way:
        node.cut = cut_rank(values, table.seen, columns[node.column], candidates[node.column])


@kernel
def _pick_column(candidates: Array, columns: Array, criteria: Criteria, state: Record, node: Record) -> None:
    plain_loops()
    summed, counted = 0.0, 0
    for column in range(len(columns)):
        if candidates[column].valid and columns[column].averaged:
            summed += candidates[column].gain
            counted += 1
    state.average = summed / np.float64(counted)
    best = 0.0
    for column in range(len(columns)):
        candidate = candidates[column]
        merit = candidate.gain if candidate.valid else 0.0
        if criteria.by_ratio:
            competes = candidate.gain >= state.average - AVERAGE_SLACK and candidate.split * node.weight >= TOLERANCE
            merit = merit / candidate.split if competes else 0.0
        if merit > best + TOLERANCE:
            best, node.column = merit, column


@kernel
def cut_rank(values: Floats, seen: Array, column: Record, candidate: Record) -> int:
    """The rank of the largest training value that is not above the midpoint; or the one label."""
    if not column.numeric:
        return int(candidate.low)
    low, high = column.offset + candidate.low, column.offset + candidate.high
    midpoint = values[low] / 2 + values[high] / 2
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if values[middle] <= midpoint else (low, middle)
    while not seen[low]:
        low -= 1
    return low - column.offset


@kernel
def _note_weights(rows: Array, weights: Floats, by_row: Floats) -> tuple[bool, bool]:
    """Whether all weights are 1, and whether all are whole. Unless they are 1, they are put in `by_row`."""
    plain_loops()
    unit = whole = True
    for index in range(len(rows)):
        unit &= weights[index] == 1.0
    for index in range(0 if unit else len(rows)):
        whole &= weights[index] == np.floor(weights[index])
        by_row[rows[index]] = weights[index]
    return unit, whole


@kernel
def _number_classes(classes: Array, rows: Array, counts: Floats, present: Array, kinds: Array, numbers: Floats) -> int:
    """List the classes that are `present`, and put each row's place in that list in `kinds`."""
    plain_loops()
    count = 0
    for label in range(len(counts)):
        present[count], numbers[label] = label, count
        count += counts[label] > 0
    for index in range(len(rows)):
        kinds[index] = numbers[classes[rows[index]]]
    return count


@kernel
def tabulate(
    ranks: Array, rows: Array, weights: Floats, kinds: Array, present: Array, cells: Floats, entries: Rows
) -> int:
    """Sum the weights by rank and class, and make an entry of each cell that has any."""
    plain_loops()
    width = len(present)
    for cell in range(len(cells)):
        cells[cell] = 0.0
    for index in range(len(rows)):
        cells[ranks[rows[index]] * width + kinds[index]] += weights[index]
    count = place = 0
    for rank in range(len(cells) // len(present)):
        for kind in range(len(present)):
            entries[count] = rank << RANK_SHIFT | np.int64(present[kind]) << CLASS_SHIFT | place
            count += cells[place] > 0
            place += 1
    return count


@kernel
def _list_entries(ranks: Array, classes: Array, rows: Array, entries: Rows) -> None:
    plain_loops()
    for index in range(len(rows)):
        row = rows[index]
        entries[index] = np.int64(ranks[row]) << RANK_SHIFT | np.int64(classes[row]) << CLASS_SHIFT | np.int64(row)


@kernel
def _has_known_rows(ranks: Array, rows: Array, missing: int, wanted: float) -> bool:
    """WEKA cuts a column only if it has enough rows for both sides, however heavy they are."""
    for index in range(len(rows)):
        wanted -= ranks[rows[index]] != missing
        if wanted <= 0:
            return True
    return False
