"""The sample files of every version still open, and give the same answers."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import galaxy_gui as gx
from tests.stored.remake import answers, outcome

FOLDERS = {path.parent.name: path.parent for path in sorted(Path(__file__).parent.glob("*/everything.gxproject"))}
EXPECTED = {name: json.loads((folder / "expected.json").read_text("utf-8")) for name, folder in FOLDERS.items()}


@cache
def project(version):
    return gx.load_project(FOLDERS[version] / "everything.gxproject")


@pytest.mark.parametrize("version", FOLDERS)
def test_the_project_has_its_data_steps_and_wekas_result(version):
    assert project(version).data.to_pandas().equals(gx.sample("iris").to_pandas())
    assert [step.name for step in project(version).steps] == ["discretize"]
    assert project(version).results["iris"].to_dict()["confusion"] == [[49, 1, 0], [0, 47, 3], [0, 2, 48]]


@pytest.mark.parametrize(("version", "name"), [(version, name) for version in FOLDERS for name in EXPECTED[version]])
def test_each_run_keeps_its_scores_and_answers(version, name):
    result, expected = project(version).results[name], EXPECTED[version][name]
    found = outcome(result)
    for each in (found, expected):
        # Which figure leads is a matter of presentation.
        each["headline"] = np.sort(np.array(each["headline"], float)).tolist()
    assert found == {key: pytest.approx(numbers, nan_ok=True) for key, numbers in expected.items()}
    assert result.algorithm.spec in str(result)


@pytest.mark.parametrize("version", FOLDERS)
@pytest.mark.parametrize("name", ["cuts", "kmeans"])
def test_a_model_file_keeps_its_answers(version, name):
    model = gx.load_model(FOLDERS[version] / f"{name}.gxmodel")
    assert answers(model, model.source) == pytest.approx(EXPECTED[version][name]["answers"])
