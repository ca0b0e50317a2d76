"""Sending rows down a test. Rows that miss its value go down every branch, each with a share of their weight."""

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels.layout import (
    DONE,
    MORE_NODES,
    MORE_ROWS,
    NONE,
    PAUSED,
    PLACE_MASK,
    RADIX_BITS,
    RANK_SHIFT,
    TOLERANCE,
    RankedTable,
    TreeBuffers,
)
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Record, Rows
from galaxy_gui.core.spans import int64, plain_loops

_FEW_ENTRIES = 28


@kernel
def sort_entries(entries: Rows, spare: Rows, digits: Array, highest_rank: int) -> None:
    plain_loops()
    count = len(entries)
    if count <= _FEW_ENTRIES:
        for index in range(1, count):
            entry, place = entries[index], index
            while place > 0 and entries[place - 1] > entry:
                entries[place] = entries[place - 1]
                place -= 1
            entries[place] = entry
        return
    bits, widest = 1, 1
    while highest_rank >> bits:
        bits += 1
    while widest < RADIX_BITS and count >> widest - 1:
        widest += 1
    passes = (bits + widest - 1) // widest
    width = (bits + passes - 1) // passes
    mask = (1 << width) - 1
    source, target = entries, spare
    for shift in range(RANK_SHIFT, RANK_SHIFT + passes * width, width):
        for digit in range(mask + 1):
            digits[digit] = 0
        for index in range(count):
            digits[source[index] >> shift & mask] += 1
        start = 0
        for digit in range(mask + 1):
            digits[digit], start = start, start + digits[digit]
        for index in range(count):
            digit = source[index] >> shift & mask
            target[digits[digit]] = source[index]
            digits[digit] += 1
        source, target = target, source
    for index in range(count * (passes & 1)):
        entries[index] = spare[index]


@kernel
def hindrance(state: Record, is_stopped: bool, room: int, spare_nodes: int) -> int:
    """Why the next task must wait; DONE if it need not. `room` and `spare_nodes` are what it would leave free."""
    if not state.tasks:
        return DONE
    if room <= 0:
        return MORE_ROWS
    if max(state.nodes, state.tasks, state.decisions) + 2 > spare_nodes:
        return MORE_NODES
    return PAUSED if is_stopped else DONE


@kernel
def gather(rows: Array, weights: Floats, task: Record, start: int) -> int:
    """Copy a task's rows to `start`, which may be its parent's own, and give their end."""
    plain_loops()
    place, share = start, task.share
    for index in range(task.begin, task.end):
        rows[place], weights[place], place = rows[index], weights[index], place + 1
    for index in range(task.unknown, task.last):
        rows[place], weights[place], place = rows[index], weights[index] * share, place + 1
    return place


@kernel
def locate(rows: Array, weights: Floats, task: Record) -> tuple[int, int, int]:
    """The begin and end of a task's rows, and the new top. They are copied only if some are shared."""
    if task.unknown == task.last:
        return task.begin, task.end, task.top
    end = gather(rows, weights, task, task.top)
    return task.top, end, end


@kernel
def tally(classes: Array, rows: Array, weights: Floats, counts: Floats, node: Record) -> None:
    """Add the rows to `counts`, and set the node's weight and its errors as a leaf from them."""
    plain_loops()
    for index in range(len(rows)):
        counts[classes[rows[index]]] += weights[index]
    total, most = 0.0, 0.0
    for label in range(len(counts)):
        total += counts[label]
        most = max(most, counts[label])
    node.weight, node.errors = total, total - most


@kernel
def recount(classes: Array, rows: Array, weights: Floats, counts: Floats, node: Record) -> None:
    for label in range(len(counts)):
        counts[label] = 0.0
    tally(classes, rows, weights, counts, node)


@kernel
def branch_out(table: RankedTable, buffers: TreeBuffers, parent: int, begin: int, end: int, top: int) -> None:
    """Group the rows by branch, and push a task for each branch that gets any. A new branch's task has no node."""
    plain_loops()
    nodes, tasks, entries, state = buffers.nodes, buffers.tasks, buffers.entries, buffers.state[0]
    rows, weights, spare = buffers.rows[begin:end], buffers.weights[begin:end], buffers.spare
    spare_weights, digits, node = buffers.spare_weights, buffers.digits, nodes[parent]
    column, ranks = table.columns[node.column], table.ranks[node.column]
    if column.two_way:
        first = int64(0 if column.numeric else node.cut)
        low, known = _group_by_cut(ranks, first, node.cut, column.distinct, rows, weights, spare, spare_weights)
    else:
        low, known = 0, _group_by_label(ranks, column.distinct, rows, weights, spare, spare_weights, entries, digits)
    first_task, child, start, known_weight = state.tasks, node.child, 0, 0.0
    while start < known:
        if column.two_way:
            branch, stop = (0, low) if start < low else (1, known)
        else:
            branch, stop = entries[start] >> RANK_SHIFT, start + 1
            while stop < known and entries[stop] >> RANK_SHIFT == branch:
                stop += 1
        while child != NONE and nodes[child].branch < branch:
            child = nodes[child].sibling
        task = tasks[state.tasks]
        state.tasks += 1
        task.node = child if child != NONE and nodes[child].branch == branch else NONE
        task.branch, task.begin, task.end, task.top = branch, begin + start, begin + stop, top
        task.first, task.unknown, task.last, task.stage = begin, begin + known, end, 0
        weight = 0.0
        if known < len(rows):
            for index in range(start, stop):
                weight += weights[index]
        task.share = weight
        known_weight += weight
        start = stop
    if known < len(rows):
        for index in range(first_task, state.tasks):
            task = tasks[index]
            task.share /= known_weight
            if task.share <= TOLERANCE:
                task.unknown = task.last
    state.budget -= 4 * len(rows) + 16


@kernel
def adopt(nodes: Array, tasks: Array, state: Record, parent: int) -> None:
    """Give each of the tasks a node if it has none, and make these the parent's children."""
    following = NONE
    for index in range(len(tasks) - 1, -1, -1):
        task = tasks[index]
        if task.node == NONE:
            task.node = state.nodes
            state.nodes += 1
            new = nodes[task.node]
            new.branch, new.child, new.column, new.source = task.branch, NONE, NONE, task.node
        nodes[task.node].parent, nodes[task.node].sibling = parent, following
        following = task.node
    nodes[parent].child = following


@kernel
def _group_by_cut(
    ranks: Array, first: int, cut: int, missing: int, rows: Array, weights: Floats, spare: Rows, spare_weights: Floats
) -> tuple[int, int]:
    """Rows of ranks `first` to `cut`, the others, then missing ones. Gives the ends of the first two groups."""
    plain_loops()
    low, high, back = 0, 0, len(rows)
    for index in range(len(rows)):
        row, weight = rows[index], weights[index]
        rank = ranks[row]
        if rank == missing:
            back -= 1
            spare[back], spare_weights[back] = row, weight
            continue
        # Writing to both sides is faster than a jump that cannot be predicted.
        rows[low], weights[low] = row, weight
        spare[high], spare_weights[high] = row, weight
        is_first = (rank >= first) & (rank <= cut)
        low, high = low + is_first, high + 1 - is_first
    for index in range(high):
        rows[low + index], weights[low + index] = spare[index], spare_weights[index]
    for index in range(back, len(rows)):
        mirrored = len(rows) - 1 - index + back
        rows[index], weights[index] = spare[mirrored], spare_weights[mirrored]
    return low, back


@kernel
def _group_by_label(
    ranks: Array,
    missing: int,
    rows: Array,
    weights: Floats,
    spare: Rows,
    spare_weights: Floats,
    entries: Rows,
    digits: Array,
) -> int:
    """Rows by label, with the labels left in `entries`. Gives the start of the missing ones."""
    plain_loops()
    known = 0
    for index in range(len(rows)):
        entries[index] = np.int64(ranks[rows[index]]) << RANK_SHIFT | index
        known += ranks[rows[index]] != missing
    sort_entries(entries[: len(rows)], spare, digits, missing)
    for index in range(len(rows)):
        spare[index], spare_weights[index] = rows[index], weights[index]
    for index in range(len(rows)):
        place = entries[index] & PLACE_MASK
        rows[index], weights[index] = spare[place], spare_weights[place]
    return known


@kernel
def list_nodes(nodes: Array, listed: Array, numbers: Rows) -> int:
    """Copy the tree's nodes in the order of its text, with their parents' places there. Gives their count."""
    count, index, parent = 0, 0, NONE
    while index != NONE:
        listed[count], numbers[count] = nodes[index], index
        listed[count].parent, count = parent, count + 1
        if nodes[index].column != NONE:
            index, parent = nodes[index].child, count - 1
            continue
        index = nodes[index].sibling
        while index == NONE and parent != NONE:
            index, parent = listed[parent].sibling, listed[parent].parent
    return count
