import subprocess
import sys

import pytest

import galaxy_gui as gx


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
