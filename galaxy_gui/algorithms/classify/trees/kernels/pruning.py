"""Cutting a grown tree back.

Each test is compared with a leaf and, if subtrees may be raised, with its largest branch.
"""

import math

from galaxy_gui.algorithms.classify.trees.kernels.layout import (
    COLLAPSE_SLACK,
    COLLAPSED,
    DONE,
    KEPT,
    NONE,
    PRUNED,
    RAISED,
    TOLERANCE,
    Pruning,
    RankedTable,
    TreeBuffers,
    branch_of,
    rows_of,
)
from galaxy_gui.algorithms.classify.trees.kernels.routing import (
    adopt,
    branch_out,
    hindrance,
    locate,
    recount,
    tally,
)
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Record
from galaxy_gui.core.spans import int64, plain_loops, span, spans

# The simpler tree wins unless it is expected to make this many more errors.
PRUNING_SLACK = 0.1

# A node is visited on the way down, where its counts may be stale after raising, and judged on the way up.
_VISIT, _REFILL, _JUDGE = range(3)


@kernel
def collapse(nodes: Array, decisions: Array) -> int:
    """Make a leaf of each subtree that is no better on the training rows. Gives the number of decisions."""
    plain_loops()
    count = 0
    for index in range(len(nodes)):
        nodes[index].estimate = nodes[index].errors if nodes[index].column == NONE else 0.0
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        if index:
            nodes[node.parent].estimate += node.estimate
        if node.column != NONE and node.estimate >= node.errors - COLLAPSE_SLACK:
            _cut(node, index, node.errors, node.estimate, int64(COLLAPSED), decisions[count])
            count += 1
    return count


@kernel
def prune_against(nodes: Array, as_leaf: Floats, as_tree: Floats, decisions: Array) -> int:
    """Reduced-error pruning, by the errors of the held-out rows that reach each node, and of those that end there."""
    count = 0
    for index in range(len(nodes) - 1, -1, -1):
        node, is_needless = nodes[index], as_leaf[index] < as_tree[index] + TOLERANCE
        if index:
            as_tree[node.parent] += as_leaf[index] if is_needless else as_tree[index]
        if node.column != NONE:
            _cut(node, index, as_leaf[index], as_tree[index], PRUNED if is_needless else KEPT, decisions[count])
            count += 1
    return count


@kernel
def _cut(node: Record, index: int, as_leaf: float, as_tree: float, verdict: int, decision: Record) -> None:
    decision.node, decision.source, decision.weight, decision.errors = index, index, node.weight, node.errors
    decision.verdict, decision.leaf, decision.tree, decision.branch = verdict, as_leaf, as_tree, math.inf
    node.column = node.column if verdict == KEPT else NONE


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
def prune(data: RankedTable, tree: TreeBuffers, decisions: Array, pruning: Pruning, most_branches: int) -> int:
    """Error-based pruning, from the leaves up. Every decision is noted."""
    plain_loops()
    table, buffers = spans(data), spans(tree)
    nodes, state, status = buffers.nodes, buffers.state[0], DONE
    while True:
        task = buffers.tasks[max(state.tasks - 1, 0)]
        room, pauses = len(buffers.rows) - task.top - rows_of(task), (state.budget <= 0) | (buffers.stop[0] > 0)
        status = status or hindrance(state, pauses, room, len(nodes) - most_branches)
        if status != DONE or not state.tasks:
            return status
        if task.stage == _JUDGE:
            decision = span(decisions)[state.decisions]
            largest = _weigh(nodes, table.columns, task.node, decision, pruning)
            if pruning.raising and nodes[largest].column != NONE:
                status = _try_branch(table, buffers, task, largest, decision, pruning, most_branches)
            if status == DONE:
                _decide(nodes, state, task, largest, decision)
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


@kernel
def _weigh(nodes: Array, columns: Array, index: int, decision: Record, pruning: Pruning) -> int:
    """Note the errors expected of a node whose branches are pruned, and give its largest branch."""
    node = nodes[index]
    as_tree, largest, child = 0.0, node.child, node.child
    node.incomplete = columns[node.column].incomplete
    while child != NONE:
        as_tree += nodes[child].estimate
        node.incomplete |= nodes[child].incomplete
        if nodes[child].weight > nodes[largest].weight - TOLERANCE:
            largest = child
        child = nodes[child].sibling
    decision.node, decision.source, decision.weight, decision.errors = index, node.source, node.weight, node.errors
    decision.leaf, decision.tree = estimated_errors(node.weight, node.errors, pruning), as_tree
    decision.branch = decision.leaf if pruning.raising else math.inf
    return int64(largest)


@kernel
def _decide(nodes: Array, state: Record, task: Record, largest: int, decision: Record) -> None:
    """Keep the node, make it a leaf, or raise its largest branch, which is then pruned again."""
    node, as_leaf, as_tree = nodes[task.node], decision.leaf, decision.tree
    state.decisions += 1
    if as_leaf < min(as_tree, decision.branch) + PRUNING_SLACK + TOLERANCE:
        decision.verdict, node.estimate, node.column, node.incomplete = PRUNED, as_leaf, NONE, False
    elif decision.branch < as_tree + PRUNING_SLACK + TOLERANCE:
        decision.verdict, task.stage = RAISED, _REFILL
        raised = nodes[largest]
        node.column, node.cut, node.child, node.source = raised.column, raised.cut, raised.child, raised.source
        return
    else:
        decision.verdict, node.estimate = KEPT, as_tree
    state.tasks -= 1


@kernel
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
    plain_loops()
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
    branch_out(table, buffers, largest, parent.top, end, end)
    trial, counts = nodes[state.nodes], buffers.counts[state.nodes]
    while True:
        task = buffers.tasks[state.tasks - 1]
        room = len(buffers.rows) - task.top - rows_of(task)
        status = hindrance(state, buffers.stop[0] > 0, room, len(nodes) - most_branches)
        if status != DONE or state.tasks == waiting:
            state.tasks = waiting
            return status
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
