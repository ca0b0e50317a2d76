"""Growing a whole tree.

Branches wait their turn on the stack `TreeBuffers.tasks`, so growth can pause between any two nodes.
"""

from galaxy_gui.algorithms.classify.trees.kernels.choosing import choose_test, inherit_lists, is_settled
from galaxy_gui.algorithms.classify.trees.kernels.layout import (
    DONE,
    NONE,
    Criteria,
    RankedTable,
    SplitScratch,
    TreeBuffers,
    rows_of,
)
from galaxy_gui.algorithms.classify.trees.kernels.routing import adopt, branch_out, gather, hindrance, recount
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.spans import plain_loops, spans

# The largest branch is grown last, in its parent's room, so that even a chain takes little memory.
_LAST = 1


@kernel
def grow(data: RankedTable, tree: TreeBuffers, room: SplitScratch, criteria: Criteria, most_branches: int) -> int:
    plain_loops()
    table, buffers, scratch = spans(data), spans(tree), spans(room)
    state = buffers.state[0]
    while True:
        task = buffers.tasks[max(state.tasks - 1, 0)]
        begin = task.first if task.stage == _LAST or task.branch == NONE else task.top
        free, pauses = len(buffers.rows) - begin - rows_of(task), (state.budget <= 0) | (buffers.stop[0] > 0)
        status = hindrance(state, pauses, free, len(buffers.nodes) - most_branches)
        if status != DONE or not state.tasks:
            return status
        state.tasks -= 1
        index, end = task.node, gather(buffers.rows, buffers.weights, task, begin)
        node, rows = buffers.nodes[index], buffers.rows[begin:end]
        recount(table.classes, rows, buffers.weights[begin:end], buffers.counts[index], node)
        state.budget -= end - begin
        if not is_settled(node, criteria):
            inherit_lists(scratch.lists, scratch.member, state, rows, task, begin)
            choose_test(table, buffers, scratch, criteria, index, begin, end)
        if node.column == NONE or buffers.stop[0]:
            state.finished += node.weight
            continue
        first = state.tasks
        # Picking from a sorted list writes one entry past its end.
        branch_out(table, buffers, index, begin, end, end + 1)
        adopt(buffers.nodes, buffers.tasks[first : state.tasks], state, index)
        _put_off_largest(buffers.tasks[first : state.tasks + 1])


@kernel
def _put_off_largest(tasks: Array) -> None:
    """The last element is free, for the swap."""
    plain_loops()
    largest, free = 0, len(tasks) - 1
    for index in range(free):
        if rows_of(tasks[index]) > rows_of(tasks[largest]):
            largest = index
    tasks[free] = tasks[largest]
    tasks[largest] = tasks[0]
    tasks[0] = tasks[free]
    tasks[0].stage = _LAST
