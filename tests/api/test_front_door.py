import pickle
import subprocess
import sys

import numpy as np
import pytest

import galaxy_gui as gx
from tests.helpers import table


def modules_after(code):
    listing = subprocess.run(
        [sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"], capture_output=True, check=True
    )
    return set(listing.stdout.decode().split())


def test_opening_data_loads_no_qt_numba_or_scikit_learn():
    assert not modules_after("import galaxy_gui as gx; gx.sample('iris')") & {"PySide6", "numba", "sklearn"}


def test_the_windows_frame_loads_nothing_slow():
    assert not modules_after("import galaxy_gui.gui.app") & {"numba", "pandas", "pyarrow", "pyqtgraph", "scipy"}


def test_finding_the_algorithms_loads_no_library_learner():
    assert not modules_after("from galaxy_gui import registry; registry.algorithms()") & {
        "PySide6",
        "sklearn",
        "pandas",
    }


def test_the_main_job():
    result = gx.evaluate(gx.sample("credit-g"), "c45", test="cv:10", seed=1)
    figures = result.to_dict()
    assert (figures["accuracy"], round(figures["kappa"], 4)) == (0.705, 0.2467)
    assert figures["confusion"] == [[588, 112], [183, 117]]
    assert (figures["model"]["leaves"], figures["model"]["size"]) == (103, 140)
    # WEKA prints these too.
    for figure in ("0.3467", "0.4796", "82.5233%", "104.6565%", "588  112  |  a = good"):
        assert figure in str(result)


def test_target_and_ignore():
    iris = gx.sample("iris")
    roles = [
        attribute["role"]
        for attribute in gx.load(iris, target="sepallength", ignore=["petalwidth"]).to_dict()["attributes"]
    ]
    assert roles == ["class", "input", "input", "ignored", "input"]
    assert gx.evaluate(gx.load(iris, ignore="class"), "zeror").predictions.target.name == "petalwidth"
    with pytest.raises(gx.GalaxyError, match="Did you mean “petalwidth”"):
        gx.load(iris, target="petal_width")


def test_a_column_of_two_numbers_that_stands_in_for_the_class_is_labels():
    data = gx.load(table(x=range(10), ill=[0] * 5 + [1] * 5, remark=range(10)), ignore="remark")
    assert gx.evaluate(data, "c45", test="train").to_dict()["confusion"] == [[5, 0], [0, 5]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda data: gx.sample(3), "name as str, not as int"),
        (lambda data: gx.load(data, ignore=3), "ignore"),
        (lambda data: gx.load(data, targte="class"), "targte"),
        (lambda data: gx.save(data, None), "path"),
        (lambda data: gx.save(data, "a\0.csv"), "Cannot write"),
        (lambda data: gx.evaluate(data), "learner"),
        (lambda data: gx.evaluate(data, "c45", folds=5), "folds"),
        (lambda data: gx.evaluate(data, "c45", filters=3), "filters"),
        (lambda data: gx.evaluate(data, "c45", fit_once="no"), "fit_once"),
        (lambda data: gx.evaluate(data, "c45").view(3), "key"),
        (lambda data: gx.train(data, "zeror").save(3), "path"),
        (lambda data: gx.importance(data), "Evaluation, not as Dataset"),
        (lambda data: gx.generate("xor", rows=2.5), "rows"),
        (lambda data: gx.neighbourhoods(rows=0), "rows"),
        (lambda data: gx.bias_and_variance(seed=-1), "seed"),
    ],
)
def test_a_wrong_argument_is_a_galaxy_error(call, message):
    with pytest.raises(gx.GalaxyError, match=message):
        call(gx.sample("iris"))


def test_numpy_values_and_pickling_pass_the_door():
    assert len(gx.generate("xor", rows=np.int64(8), noise=0)) == 8
    assert pickle.loads(pickle.dumps(gx.evaluate)) is gx.evaluate


def test_a_run_with_no_inputs_says_so():
    assert "no inputs" in gx.evaluate(table(y=["a", "b"]), "naive-bayes", test="train").to_dict()["notes"][0]


def test_numbers_past_what_can_be_worked_with_get_a_reason():
    data = table(x=[1e200, 86_400], y=[1e200, 2e200])
    with pytest.raises(gx.GalaxyError, match="too large"):
        gx.evaluate(data, "linear", test="train")
    dated = gx.apply_filters(data, "set-type attributes=x type=date")
    assert (dated.missing("x").tolist(), len(dated.notes)) == ([True, False], 1)
