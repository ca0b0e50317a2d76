"""Files that an earlier Galaxy wrote still open, and give the same answers."""

import json

import pytest

import galaxy_gui as gx
from tests.stored.remake import FOLDER, answers, outcome

EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def project():
    return gx.load_project(FOLDER / "everything.gxproject")


def test_the_project_has_its_data_steps_and_wekas_result(project):
    assert project.data.to_pandas().equals(gx.sample("iris").to_pandas())
    assert [step.name for step in project.steps] == ["discretize"]
    assert project.results["iris"].to_dict()["confusion"] == [[49, 1, 0], [0, 47, 3], [0, 2, 48]]


@pytest.mark.parametrize("name", EXPECTED)
def test_each_run_keeps_its_scores_and_answers(project, name):
    found = outcome(project.results[name])
    assert found == {key: pytest.approx(numbers, nan_ok=True) for key, numbers in EXPECTED[name].items()}
    assert project.results[name].algorithm.spec in str(project.results[name])


@pytest.mark.parametrize("name", ["cuts", "kmeans"])
def test_a_model_file_keeps_its_answers(name):
    model = gx.load_model(FOLDER / f"{name}.gxmodel")
    assert answers(model, model.source) == pytest.approx(EXPECTED[name]["answers"])
