"""Growing a whole tree."""

from galaxy_gui.algorithms.classify.trees.kernels.choosing import choose_test, inherit_lists, is_settled
from galaxy_gui.algorithms.classify.trees.kernels.layout import (
    DONE,
    NONE,
    PAUSED,
    Bench,
    Criteria,
    Table,
    Walk,
    rows_of,
)
from galaxy_gui.algorithms.classify.trees.kernels.routing import adopt, branch_out, gather, recount, shortage
from galaxy_gui.core.arrays import Array
from galaxy_gui.core.compiled import entry_point, helper

# The largest branch is grown last, in its parent's room, so that even a chain takes little memory.
_LAST = 1


@entry_point
def grow(table: Table, walk: Walk, bench: Bench, criteria: Criteria, most_branches: int) -> int:
    state = walk.state[0]
    while state.tasks:
        task = walk.tasks[state.tasks - 1]
        begin = task.first if task.stage == _LAST or task.branch == NONE else task.top
        lacking = shortage(walk, begin + rows_of(task), most_branches)
        if lacking:
            return lacking
        if state.budget <= 0 or walk.stop[0]:
            return PAUSED
        state.tasks -= 1
        index, end = task.node, gather(walk.rows, walk.weights, task, begin)
        node, rows = walk.nodes[index], walk.rows[begin:end]
        recount(table.classes, rows, walk.weights[begin:end], walk.counts[index], node)
        state.budget -= end - begin
        if not is_settled(node, criteria):
            inherit_lists(bench, state, rows, task, begin)
            choose_test(table, walk, bench, criteria, index, begin, end)
        if node.column == NONE or walk.stop[0]:
            state.finished += node.weight
            continue
        first = state.tasks
        # Picking from a sorted list writes one entry past its end.
        branch_out(table, walk, index, begin, end, end + 1)
        adopt(walk.nodes, walk.tasks[first : state.tasks], state, index)
        _put_off_largest(walk.tasks[first : state.tasks + 1])
    return DONE


@helper
def _put_off_largest(tasks: Array) -> None:
    """The last element is free, for the swap."""
    largest, free = 0, len(tasks) - 1
    for index in range(free):
        if rows_of(tasks[index]) > rows_of(tasks[largest]):
            largest = index
    tasks[free] = tasks[largest]
    tasks[largest] = tasks[0]
    tasks[0] = tasks[free]
    tasks[0].stage = _LAST
