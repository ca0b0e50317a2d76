import json
import os
from dataclasses import replace

import pytest

import galaxy_gui as gx
from galaxy_gui.algorithms.filters.delete_rows import DeleteRows
from galaxy_gui.cli.app import run_command
from galaxy_gui.workspace.runs import Run
from galaxy_gui.workspace.scripts import SourceMissing, command_script, python_script, saved_as
from galaxy_gui.workspace.state import DataState, Origin
from tests.system import split_by_the_shell

ODD = """-it's "$HOME" \\ `ż`"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "moje dane 'a' $HOME ż.csv"
    header = ["id", ODD, "two, words", "passed", "x", "last"]
    rows = [[f"P{n}", "abc"[n % 3], f"{n * 7 % 11},5", n * n % 7 // 3, n * 5 % 13, n % 5 // 3] for n in range(60)]
    rows = [[*row[:3], min(row[3], 1), *row[4:]] for row in rows]
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in [header, *rows]), encoding="cp1250")
    return path


def opened(path, **overrides):
    return DataState.opened(Origin(path, overrides={"encoding": "cp1250", "separator": "\t", "quote": ""} | overrides))


def sample(name):
    return DataState(source=gx.sample(name), sample=name)


def run_of(state, entry="evaluate", spec="naive-bayes", **arguments):
    result = getattr(gx, entry)(state.source, spec, filters=state.steps, **arguments)
    test = arguments.get("test")
    return Run(1, result, 0.0, state=state, test_file=test if isinstance(test, os.PathLike) else None)


def figures(content):
    return {key: value for key, value in json.loads(json.dumps(content)).items() if key not in ("filters", "notes")}


@pytest.fixture
def repeat(capsys):
    def check(run):
        names = {}
        exec(python_script([run]), names)
        assert figures(names["result"].to_dict()) == figures(run.result.to_dict())
        words = split_by_the_shell(command_script([run]).removeprefix("galaxy "))
        capsys.readouterr()
        assert run_command([*words, "--json"]) == 0
        assert figures(json.loads(capsys.readouterr().out)) == figures(run.result.to_dict())

    return check


def test_the_measure_the_costs_and_the_order_are_repeated_and_kept(repeat, tmp_path):
    chosen = {"measure": "f1", "label": "bad", "costs": [[-1, 1], [5, 0]]}
    run = run_of(sample("credit-g"), spec="threshold", test="time:2", order="age", **chosen)
    repeat(run)
    gx.save_project(tmp_path / "p.gxproject", run.state.source, [run.result])
    (kept,) = gx.load_project(tmp_path / "p.gxproject").results.values()
    assert (kept.to_dict(), str(gx.learning_curve(kept))) == (run.result.to_dict(), str(gx.learning_curve(run.result)))


def test_a_simple_run_reads_simply():
    run = run_of(sample("iris").with_step("discretize bins=4"), spec="J48 -M 5", seed=3)
    assert command_script([run]).replace('"', "'") == (
        "galaxy classify sample:iris --filter 'discretize bins=4' --learner 'c45 min_leaf=5' --test cv:10 --seed 3"
    )
    assert "data = gx.sample('iris')" in python_script([run, run])
    assert python_script([run, run]).count("gx.sample") == 1


def test_every_family_repeats(repeat):
    iris = sample("iris").with_step("discretize bins=4")
    repeat(run_of(iris, test="split:50", seed=-9))
    repeat(run_of(iris, spec="c45", fit_once=True))
    repeat(run_of(sample("iris").with_class(None), "cluster", "kmeans k=2 seed=4"))
    repeat(run_of(iris.with_class("petalwidth"), "associate", "apriori min_support=0.2"))


@pytest.mark.parametrize("classes", [(), (ODD,), ("passed",), ("x",), ("id", "two, words")])
def test_a_file_repeats_with_its_reading_and_class(repeat, file, classes):
    state = opened(file, decimal=",", header=True, last_row=55, types=(("x", "nominal"), (ODD, "ordinal")))
    for name in classes:
        state = state.with_class(name)
    repeat(run_of(state, spec="knn k=3", seed=5))


def test_long_steps_and_a_test_file_repeat(repeat, file, tmp_path):
    state = sample("diabetes").with_step(DeleteRows.of(range(0, 760, 2)))
    gx.save(state.source.take(range(100)), tmp_path / "test it's.arff")
    run = run_of(state, test=tmp_path / "test it's.arff")
    repeat(run)
    run.test_file.unlink()
    with pytest.raises(gx.GalaxyError, match=r"test it's\.arff, which is gone"):
        python_script([run])


@pytest.mark.parametrize("loss", ["pasted", "gone", "no longer holds"])
def test_data_with_no_file_says_so_and_repeats_once_saved(repeat, file, tmp_path, loss):
    state = opened(file).with_class(ODD)
    if loss == "pasted":
        state = DataState.opened(Origin(text=file.read_text(encoding="cp1250"))).with_class("x")
    run = run_of(state, spec="knn")
    if loss == "gone":
        file.unlink()
    else:
        file.write_bytes(file.read_bytes().replace(b"\t7,5", b"\t8,5"))
    with pytest.raises(SourceMissing, match=loss) as refusal:
        python_script([run])
    repeat(replace(run, state=saved_as(refusal.value.state, tmp_path / "kept.arff")))
