import numpy as np
import pandas as pd

import galaxy_gui as gx
from galaxy_gui.api.data import as_steps
from galaxy_gui.workspace import history
from galaxy_gui.workspace.runs import Run
from galaxy_gui.workspace.state import DataState
from galaxy_gui.workspace.work import Work


def undo_depth(states):
    past, depth = history.History(), 0
    past.start(Work(state=states[0]))
    for state in states[1:]:
        past.edit(state=state)
    while past.can_undo:
        past.undo()
        depth += 1
    return depth


def test_undo_keeps_only_so_much_data_that_nothing_else_needs(monkeypatch):
    start = DataState(source=gx.sample("iris"))
    steps = as_steps([f"discretize bins={count}" for count in range(2, 10)])
    replaced = [start.with_steps((step,)) for step in steps]
    assert undo_depth(replaced) == 7
    monkeypatch.setattr(history, "_MOST_CELLS", 3 * 150 * 5)
    assert undo_depth(replaced) == 3
    monkeypatch.setattr(history, "_MOST_CELLS", 0)
    assert undo_depth(replaced) == 1


def test_steps_that_build_on_each_other_can_all_be_undone(monkeypatch):
    monkeypatch.setattr(history, "_MOST_CELLS", 0)
    states = [DataState(source=gx.sample("iris"))]
    for _ in range(8):
        states.append(states[-1].with_step("normalize"))
    assert undo_depth(states) == 8


def test_a_run_knows_its_data_by_the_values():
    def opened(first):
        return DataState(source=gx.load(pd.DataFrame({"x": [first, np.nan, 3, 4], "y": list("abab")})))

    state = opened(1.5)
    run = Run(1, gx.evaluate(state.source, "zeror", test="train"), 0, state=state)
    assert run.difference_from(state) == run.difference_from(opened(1.5)) == ""
    assert "changed since this run" in run.difference_from(opened(2.5))
