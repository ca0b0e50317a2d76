"""Saved models need no library to predict, and those of version 1 are migrated to that.

Galaxy wrote version-1-models/ at version 1, from 60 rows of `mixed(80, missing=0.15)`. A name ends in its count of
classes. expected.json has that Galaxy's answers for rows.csv.
"""

import io
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import galaxy_gui as gx
from tests.archives import rewrite
from tests.helpers import mixed

OLD = Path(__file__).parent / "version-1-models"
ROWS = OLD / "rows.csv"
EXPECTED = json.loads((OLD / "expected.json").read_text(encoding="utf-8"))
SPECS = {"logistic": 3, "svm": 3, "regression-tree": 0, "random-forest trees=3": 3, "boosting rounds=3": 3}
WITHOUT_LIBRARIES = """
import json, sys
from pathlib import Path
sys.modules.update(sklearn=None, skops=None, lightgbm=None)
import galaxy_gui as gx
rows, project, *paths = map(Path, sys.argv[1:])
assert all(str(result) for result in gx.load_project(project).results.values())
found = {}
for path in paths:
    model = gx.load_model(path)
    frame = model.predict(rows).iloc[:, 5:]
    assert str(model) and model.explain(rows, 1) is not None
    found[path.stem] = {"predicted": frame.iloc[:, 0].tolist(), "shares": frame.iloc[:, 1:].to_numpy().ravel().tolist()}
print(json.dumps(found))
"""


def answers(model):
    frame = model.predict(ROWS).iloc[:, 5:]
    return {"predicted": frame.iloc[:, 0].tolist(), "shares": frame.iloc[:, 1:].to_numpy().ravel().tolist()}


def nearly(expected):
    return {key: pytest.approx(values, abs=1e-10) for key, values in expected.items()}


def test_old_and_new_models_predict_in_a_process_that_cannot_import_the_libraries(tmp_path):
    models = {spec.split()[0]: gx.train(mixed(classes=classes, missing=0.1), spec) for spec, classes in SPECS.items()}
    models["em"] = gx.cluster(mixed(), "em k=2").model
    for name, model in models.items():
        model.save(tmp_path / f"{name}.gxmodel")
    paths = [ROWS, OLD.parent / "version-1" / "everything.gxproject", *OLD.glob("*.gxmodel"), *tmp_path.iterdir()]
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_LIBRARIES, *paths], capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    expected = EXPECTED | {name: answers(model) for name, model in models.items()}
    assert json.loads(done.stdout) == {name: nearly(own) for name, own in expected.items()}


@pytest.mark.parametrize("name", EXPECTED)
def test_an_old_model_is_saved_again_with_its_answers(name, tmp_path):
    gx.load_model(OLD / f"{name}.gxmodel").save(tmp_path / "new.gxmodel")
    with zipfile.ZipFile(tmp_path / "new.gxmodel") as archive:
        assert json.loads(archive.read("content.json"))["version"] > 1
    assert answers(gx.load_model(tmp_path / "new.gxmodel")) == nearly(EXPECTED[name])


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def with_estimator(change):
    """Changes the bytes of the skops file in a model file."""

    def changed(members):
        name = next(name for name, content in members.items() if b"schema.json" in content)
        return {name: npy(np.frombuffer(change(np.load(io.BytesIO(members[name])).tobytes()), np.uint8))}

    return changed


def with_root(field, value):
    def change_nodes(members):
        arrays = {name: np.load(io.BytesIO(content)) for name, content in members.items() if name.endswith(".npy")}
        name, nodes = next(pair for pair in arrays.items() if pair[1].dtype.names)
        nodes[field][0] = value
        return {name: npy(nodes)}

    def change(packed):
        stream = io.BytesIO(packed)
        rewrite(stream, change_nodes)
        return stream.getvalue()

    return with_estimator(change)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("svm-rbf-4", with_estimator(lambda packed: packed[:-30])),
        ("forest-4", with_root("left_child", 0)),
        ("forest-4", with_root("right_child", 10**6)),
        ("regression-tree-0", with_root("feature", 99)),
        ("regression-tree-0", with_root("feature", -3)),
        ("boosting-2", with_root("right", 1)),
    ],
)
def test_a_damaged_old_estimator_is_refused(name, damage, tmp_path):
    path = shutil.copy(OLD / f"{name}.gxmodel", tmp_path)
    rewrite(path, damage)
    with pytest.raises(gx.GalaxyError, match="is damaged"):
        gx.load_model(path)
