from numba import typeof

import galaxy_gui as gx
from galaxy_gui.algorithms.classify.trees import builder, traversal
from galaxy_gui.api import first_run


def test_only_one_run_is_the_first(tmp_path, monkeypatch):
    monkeypatch.setattr(first_run, "cache_folder", lambda: tmp_path)
    assert [first_run.is_first_run() for _ in range(2)] == [True, False]


def test_the_worker_compiles_the_very_kernels_that_follow_growth(monkeypatch):
    calls = []
    for module, name in ((builder, "grow"), (builder, "prune"), (traversal, "_add_answers")):
        kernel = getattr(module, name)

        def noted(*values, kernel=kernel, name=name):
            calls.append((name, *map(typeof, values)))
            return kernel(*values)

        monkeypatch.setattr(module, name, noted)
    first_run.compile_later_stages()
    ahead = set(calls)
    gx.evaluate(gx.sample("credit-g"), "c45")
    assert {call[0] for call in set(calls) - ahead} == {"grow"}
