"""Cutting a grown tree back.

Each test is compared with a leaf and, if subtrees may be raised, with its largest branch.
"""

import math

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels.layout import (
    DONE,
    KEPT,
    NONE,
    PAUSED,
    PRUNED,
    RAISED,
    TOLERANCE,
    Pruning,
    RankedTable,
    Record,
    TreeBuffers,
    branch_of,
    rows_of,
)
from galaxy_gui.algorithms.classify.trees.kernels.routing import (
    adopt,
    branch_out,
    locate,
    recount,
    shortage,
    tally,
)
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats

# The simpler tree wins unless it is expected to make this many more errors.
PRUNING_SLACK = 0.1

# A node is visited on the way down, where its counts may be stale after raising, and judged on the way up.
_VISIT, _REFILL, _JUDGE = range(3)


@kernel
def sum_errors(parents: Array, as_leaf: Floats, as_tree: Floats, prunes: bool) -> None:
    """From the leaves up, add `as_tree` to the parent's; or `as_leaf`, if it `prunes` and that is no worse."""
    for node in range(len(parents) - 1, 0, -1):
        replaced = prunes and as_leaf[node] < as_tree[node] + TOLERANCE
        as_tree[parents[node]] += as_leaf[node] if replaced else as_tree[node]


@kernel
def estimated_errors(weight: float, errors: float, pruning: Pruning) -> float:
    """The upper end of the confidence interval for a leaf's errors."""
    if weight < TOLERANCE:
        return 0.0
    counted, z = max(errors, 1.0), pruning.z
    if counted + 0.5 >= weight:
        bound = max(weight, counted)
    else:
        rate = (counted + 0.5) / weight
        spread = z * math.sqrt(rate / weight - rate * rate / weight + z * z / (4 * weight * weight))
        bound = weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight)
    if errors >= 1.0:
        return bound
    flawless = weight * (1 - math.pow(pruning.confidence, 1 / weight))
    return flawless + errors * (bound - flawless)


@kernel
def prune(table: RankedTable, buffers: TreeBuffers, decisions: Array, pruning: Pruning, most_branches: int) -> int:
    """Error-based pruning, from the leaves up. Every decision is noted."""
    state = buffers.state[0]
    while state.tasks:
        task = buffers.tasks[state.tasks - 1]
        lacking = shortage(buffers, task.top + rows_of(task), most_branches)
        if lacking:
            return lacking
        if state.budget <= 0 or buffers.stop[0]:
            return PAUSED
        if task.stage == _JUDGE:
            lacking = _judge(table, buffers, task, decisions[state.decisions], pruning, most_branches)
            if lacking:
                return lacking
            continue
        node, stage = buffers.nodes[task.node], task.stage
        if stage == _REFILL or node.column != NONE:
            task.begin, task.end, task.top = locate(buffers.rows, buffers.weights, task)
            task.unknown, task.stage = task.last, _JUDGE
        if stage == _REFILL:
            rows, weights = buffers.rows[task.begin : task.end], buffers.weights[task.begin : task.end]
            recount(table.classes, rows, weights, buffers.counts[task.node], node)
        if node.column == NONE:
            node.estimate, node.incomplete = estimated_errors(node.weight, node.errors, pruning), False
            state.finished += node.weight if stage == _VISIT else 0.0
            state.tasks -= 1
            continue
        first = state.tasks
        branch_out(table, buffers, task.node, task.begin, task.end, task.top)
        adopt(buffers.nodes, buffers.tasks[first : state.tasks], state, task.node)
        for index in range(first, state.tasks):
            buffers.tasks[index].stage = stage
    return DONE


@kernel(inline="always")
def _judge(
    table: RankedTable, buffers: TreeBuffers, task: Record, decision: Record, pruning: Pruning, most_branches: int
) -> int:
    """Keep a node whose branches are pruned, make it a leaf, or raise its largest branch and prune that again."""
    nodes, state = buffers.nodes, buffers.state[0]
    node = nodes[task.node]
    as_tree, largest, child = 0.0, node.child, node.child
    node.incomplete = table.columns[node.column].incomplete
    while child != NONE:
        as_tree += nodes[child].estimate
        node.incomplete |= nodes[child].incomplete
        if nodes[child].weight > nodes[largest].weight - TOLERANCE:
            largest = child
        child = nodes[child].sibling
    as_leaf = estimated_errors(node.weight, node.errors, pruning)
    decision.branch = as_leaf if pruning.raising else math.inf
    if pruning.raising and nodes[largest].column != NONE:
        waiting = state.tasks
        lacking = _try_branch(table, buffers, task, largest, decision, pruning, most_branches)
        state.tasks = waiting
        if lacking:
            return lacking
    decision.node, decision.source, decision.weight, decision.errors = task.node, node.source, node.weight, node.errors
    decision.leaf, decision.tree = as_leaf, as_tree
    state.decisions += 1
    if as_leaf < min(as_tree, decision.branch) + PRUNING_SLACK + TOLERANCE:
        decision.verdict, node.estimate, node.column, node.incomplete = PRUNED, as_leaf, NONE, False
    elif decision.branch < as_tree + PRUNING_SLACK + TOLERANCE:
        decision.verdict, task.stage = RAISED, _REFILL
        child, raised = node.child, nodes[largest]
        while child != NONE:
            nodes[child].parent, child = NONE, nodes[child].sibling
        node.column, node.cut, node.child, node.source = raised.column, raised.cut, raised.child, raised.source
        return DONE
    else:
        decision.verdict, node.estimate = KEPT, as_tree
    state.tasks -= 1
    return DONE


@kernel(inline="always")
def _try_branch(
    table: RankedTable,
    buffers: TreeBuffers,
    parent: Record,
    largest: int,
    decision: Record,
    pruning: Pruning,
    most_branches: int,
) -> int:
    """Set `decision.branch` to the errors expected if all the parent's rows went down its largest branch.

    With no missing values in play the branch's own rows stay where they are, so only the others are sent.
    """
    nodes, state = buffers.nodes, buffers.state[0]
    node, waiting = nodes[parent.node], state.tasks
    adds = not node.incomplete
    ranks, column, end = table.ranks[node.column], table.columns[node.column], parent.top
    for index in range(parent.begin, parent.end):
        rank = ranks[buffers.rows[index]]
        if not adds or branch_of(column, node.cut, rank) != nodes[largest].branch:
            buffers.rows[end], buffers.weights[end] = buffers.rows[index], buffers.weights[index]
            end += 1
    state.budget -= parent.end - parent.begin
    decision.branch = nodes[largest].estimate if adds else 0.0
    # With its other callers' types, or it would be compiled twice.
    branch_out(table, buffers, np.int64(largest), parent.top, end, end)  # type: ignore[arg-type]
    trial, counts = nodes[state.nodes], buffers.counts[state.nodes]
    while state.tasks > waiting:
        task = buffers.tasks[state.tasks - 1]
        lacking = PAUSED if buffers.stop[0] else shortage(buffers, task.top + rows_of(task), most_branches)
        if lacking:
            return lacking
        state.tasks -= 1
        index = task.node
        begin, end, top = locate(buffers.rows, buffers.weights, task)
        if index != NONE and nodes[index].column != NONE:
            branch_out(table, buffers, index, begin, end, top)
            continue
        keeps = adds and index != NONE
        for label in range(len(counts)):
            counts[label] = buffers.counts[index, label] if keeps else 0.0
        tally(table.classes, buffers.rows[begin:end], buffers.weights[begin:end], counts, trial)
        decision.branch += estimated_errors(trial.weight, trial.errors, pruning)
        decision.branch -= nodes[index].estimate if keeps else 0.0
    return DONE
