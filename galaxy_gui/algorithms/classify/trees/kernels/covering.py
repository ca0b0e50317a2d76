"""PART's rules: grow only as much of a tree as it takes to find one that pruning keeps, and take its largest leaf.

A finished rule stays at the front of `TreeBuffers.nodes` as its tests, in order, followed by its leaf.
`Builder.rules` reads them from there.
"""

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels.choosing import choose_test, inherit_lists, is_settled
from galaxy_gui.algorithms.classify.trees.kernels.layout import (
    DONE,
    NONE,
    PLACE_MASK,
    RANK_SHIFT,
    TOLERANCE,
    Criteria,
    Pruning,
    RankedTable,
    SplitScratch,
    TreeBuffers,
    branch_of,
    rows_of,
)
from galaxy_gui.algorithms.classify.trees.kernels.pruning import PRUNING_SLACK, estimated_errors
from galaxy_gui.algorithms.classify.trees.kernels.routing import (
    adopt,
    branch_out,
    gather,
    hindrance,
    recount,
    sort_entries,
    tally,
)
from galaxy_gui.algorithms.classify.trees.kernels.scoring import xlogx
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.spans import plain_loops, spans

_JUDGE = 1
# In bits, for up to 1024 classes.
_HIGHEST_ENTROPY = 10


@kernel
def cover(
    data: RankedTable, tree: TreeBuffers, room: SplitScratch, criteria: Criteria, pruning: Pruning, prunes: bool,
    most_branches: int,
) -> int:  # fmt: skip
    plain_loops()
    table, buffers, scratch = spans(data), spans(tree), spans(room)
    state, nodes = buffers.state[0], buffers.nodes
    while True:
        task = buffers.tasks[max(state.tasks - 1, 0)]
        index, is_root = task.node, state.tasks == 1
        node, begin = nodes[index], 0 if is_root else task.top
        free, pauses = len(buffers.rows) - begin - rows_of(task), (state.budget <= 0) | (buffers.stop[0] > 0)
        status = hindrance(state, pauses, free, len(nodes) - 2 * most_branches)
        if status != DONE or not state.tasks:
            return status
        if task.stage == _JUDGE:
            if not (prunes and _is_needless(nodes, index, pruning)):
                _keep_rule(table, buffers, _largest_leaf(nodes, index))
                continue
            node.column = NONE
        else:
            end = gather(buffers.rows, buffers.weights, task, begin)
            recount(table.classes, buffers.rows[begin:end], buffers.weights[begin:end], buffers.counts[index], node)
            node.source = index
            if not is_settled(node, criteria):
                inherit_lists(scratch.lists, scratch.member, state, buffers.rows[begin:end], task, begin)
                choose_test(table, buffers, scratch, criteria, index, begin, end)
            if node.column != NONE:
                task.stage, task.end, first = _JUDGE, end if is_root else task.end, state.tasks
                branch_out(table, buffers, index, begin, end, end + 1)
                adopt(nodes, buffers.tasks[first : state.tasks], state, index)
                _purest_first(table, buffers, first, criteria.min_leaf)
                continue
        state.tasks -= 1
        if is_root:
            state.nodes = index + 1


@kernel
def _purest_first(table: RankedTable, buffers: TreeBuffers, first: int, min_leaf: float) -> None:
    """Count each new branch, and stack by entropy those heavy enough to grow. None has a `source` until it is grown."""
    plain_loops()
    state, count = buffers.state[0], 0
    for place in range(first, state.tasks):
        task = buffers.tasks[place]
        node, counts = buffers.nodes[task.node], buffers.counts[task.node]
        recount(
            table.classes,
            buffers.rows[task.unknown : task.last],
            buffers.weights[task.unknown : task.last],
            counts,
            node,
        )
        for label in range(len(counts)):
            counts[label] *= task.share
        tally(table.classes, buffers.rows[task.begin : task.end], buffers.weights[task.begin : task.end], counts, node)
        node.source = NONE
        if node.weight >= min_leaf - TOLERANCE:
            entropy = xlogx(node.weight)
            for label in range(len(counts)):
                entropy -= xlogx(counts[label])
            buffers.entries[count] = np.int64(entropy / node.weight / TOLERANCE + 0.5) << RANK_SHIFT | count
            buffers.tasks[state.tasks + count] = task
            count += 1
    sort_entries(buffers.entries[:count], buffers.spare, buffers.digits, int(_HIGHEST_ENTROPY / TOLERANCE))
    for place in range(count):
        buffers.tasks[first + count - 1 - place] = buffers.tasks[state.tasks + (buffers.entries[place] & PLACE_MASK)]
    state.tasks = first + count


@kernel
def _is_needless(nodes: Array, index: int, pruning: Pruning) -> bool:
    """For a test whose branches are all leaves."""
    as_tree, child = 0.0, nodes[index].child
    while child != NONE:
        as_tree += estimated_errors(nodes[child].weight, nodes[child].errors, pruning)
        child = nodes[child].sibling
    return estimated_errors(nodes[index].weight, nodes[index].errors, pruning) < as_tree + PRUNING_SLACK + TOLERANCE


@kernel
def _largest_leaf(nodes: Array, deepest_test: int) -> int:
    """The first of the heaviest leaves that were grown. The only tests are this one and those above it."""
    index, leaf = deepest_test, NONE
    while index != NONE:
        best, child = NONE, nodes[index].child
        while child != NONE:
            rival = child if nodes[child].column == NONE else leaf
            if nodes[child].source != NONE and (best == NONE or nodes[rival].weight > nodes[best].weight + TOLERANCE):
                best = rival
            child = nodes[child].sibling
        index, leaf = nodes[index].parent, best
    return leaf


@kernel
def _keep_rule(table: RankedTable, buffers: TreeBuffers, leaf: int) -> None:
    """Keep the nodes that lead to the leaf, and start a new tree on the rows that they leave uncovered."""
    plain_loops()
    state, nodes, task = buffers.state[0], buffers.nodes, buffers.tasks[0]
    state.finished += nodes[leaf].weight
    index, nodes[leaf].child = leaf, NONE
    while nodes[index].parent != NONE:
        nodes[nodes[index].parent].child, index = index, nodes[index].parent
    root = place = index
    while index != NONE:
        nodes[place] = nodes[index]
        for label in range(buffers.counts.shape[1]):
            buffers.counts[place, label] = buffers.counts[index, label]
        index, place = nodes[place].child, place + 1
    kept = 0
    for position in range(task.end):
        covered = _part_covered(table.ranks, table.columns, nodes[root:place], buffers.rows[position])
        if covered < 1 - TOLERANCE:
            buffers.rows[kept], buffers.weights[kept] = (
                buffers.rows[position],
                buffers.weights[position] * (1 - covered),
            )
            kept += 1
    nodes[place].parent = nodes[place].column = nodes[place].child = NONE
    # As a branch of the last root, the new one picks its rows from that root's sorted lists.
    task.node, task.branch, task.stage, task.unknown, task.last, task.end = place, 0, 0, task.end, task.end, kept
    state.nodes, state.tasks = place + 1, 1


@kernel
def _part_covered(ranks: Array, columns: Array, rule: Array, row: int) -> float:
    part = 1.0
    for step in range(len(rule) - 1):
        test, taken = rule[step], rule[step + 1]
        rank, column = ranks[test.column, row], columns[test.column]
        if rank == column.distinct:
            part *= taken.weight / test.weight
        elif branch_of(column, test.cut, rank) != taken.branch:
            return 0.0
    return part
