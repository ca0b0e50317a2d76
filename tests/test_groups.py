"""Rows that belong together stay on one side of every test."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import galaxy_gui as gx
from tests.helpers import table


def visits(name="patient_id", patients=60):
    """Each patient has a place of their own and a random class, so only knowing the patient helps."""
    random, patient = np.random.default_rng(1), np.repeat(np.arange(patients), 5)
    a, b = random.random((2, patients))[:, patient] + random.normal(0, 0.002, (2, len(patient)))
    return pd.DataFrame({name: patient, "a": a, "b": b, "state": random.choice(["ill", "well"], patients)[patient]})


def accuracy(data, **options):
    return gx.evaluate(data, "knn", **options).to_dict()["accuracy"]


def noted(result, words):
    return [note for note in result.notes if words in str(note)]


@pytest.mark.parametrize("test", ["cv:10", "split:66", "loo"])
def test_no_patient_is_on_both_sides(test):
    result = gx.evaluate(visits(), "knn", test=test)
    folds = np.full(300, -1)
    folds[result.predictions.rows] = result.predictions.folds
    assert (np.ptp(folds.reshape(60, 5), axis=1) == 0).all()
    assert len(result.predictions.rows) == (100 if test == "split:66" else 300)
    assert len(result.predictions.priors) == {"cv:10": 10, "split:66": 1, "loo": 60}[test]
    assert result.to_dict()["accuracy"] < 0.7
    (note,) = noted(result, "kept together")
    assert accuracy(visits(), test=test, **note.fix.options) > 0.95


def test_every_way_to_name_the_groups_deals_the_same_folds():
    frame, expected = visits("ward"), accuracy(visits())
    assert accuracy(frame) > 0.95
    assert accuracy(frame, groups="ward") == accuracy(frame, test="cv:10 groups=ward") == expected
    assert accuracy(gx.load(frame, groups="ward")) == expected
    for role in ("group", "identifier"):
        assert accuracy(frame, filters=f"set-role attributes=ward role={role}") == expected
    assert accuracy(frame, filters="rename attribute=ward to=bed", groups="bed") == expected
    assert accuracy(visits(), filters="remove attributes=patient_id") == expected
    assert accuracy(visits(), test="cv:10 groups=none") > 0.95


def test_few_groups_make_fewer_folds_and_one_is_refused():
    result = gx.evaluate(visits(patients=6), "knn")
    assert len(result.predictions.priors) == 6 and noted(result, "6 folds")
    with pytest.raises(gx.GalaxyError, match="one group"):
        gx.evaluate(
            visits().assign(ward=1), "knn", groups="ward", filters="set-role attributes=patient_id role=ignored"
        )
    for wrong, message in (("wrd", "no attribute"), ("state", "both the class"), (True, "column's name")):
        with pytest.raises(gx.GalaxyError, match=message):
            gx.evaluate(visits(), "knn", groups=wrong)


def test_studies_and_compare_keep_the_groups():
    result = gx.evaluate(visits(), "knn")
    assert gx.sweep(result, "k", [1]).to_dict()["Cross-validated"][0] < 0.7
    assert gx.sweep(result, "k", [1], groups=False).to_dict()["Cross-validated"][0] > 0.95
    assert gx.learning_curve(result).to_dict()["Cross-validated"][-1] < 0.7
    assert max(gx.importance(result).to_dict()["Accuracy lost when shuffled"]) < 0.2
    assert max(gx.importance(result, groups=False).to_dict()["Accuracy lost when shuffled"]) > 0.3

    def compared(data, **options):
        return gx.compare(data, "knn", repeats=2, cache=False, **options).experiment.findings[0][0].mean

    assert compared(visits()) == compared(visits("ward"), groups="ward") < 0.7
    assert compared(visits(), groups=False) > 0.95


def test_the_commands_take_groups(tmp_path):
    visits("ward").to_csv(tmp_path / "visits.csv", index=False)
    words = ["classify", tmp_path / "visits.csv", "--learner", "knn", "--groups", "ward", "--json"]
    printed = json.loads(subprocess.check_output([sys.executable, "-m", "galaxy_gui", *words]))
    assert (printed["test"], printed["accuracy"]) == ("cv:10 groups=ward", accuracy(visits()))


def test_unseen_patients_cannot_be_predicted(shared):
    data = gx.load(shared / "data/real/parkinsons-visits.csv", target="total_UPDRS", ignore="motor_UPDRS")
    assert gx.evaluate(data, "knn").to_dict()["r2"] < 0 < 0.5 < gx.evaluate(data, "knn", groups=False).to_dict()["r2"]


def rare(rows=200):
    random = np.random.default_rng(0)
    return table(a=random.random(rows), b=random.random(rows), y=["no"] * (rows - 30) + ["yes"] * 30)


def test_tuning_keeps_patients_and_balanced_copies_together():
    spec = 'tune learner=knn search="k=1,15"'
    assert gx.train(visits(), spec).model.results.min() > 0.3
    assert gx.train(visits(), spec, groups=False).model.results.min() < 0.05
    assert gx.train(rare(), spec, filters="balance").model.results.min() > 0.3


@pytest.mark.parametrize("name", ["b.csv", "b.tsv", "b.xlsx", "b.arff", "b.parquet", None])
def test_saved_copies_stay_one_group(tmp_path, name):
    balanced = gx.apply_filters(rare(), "balance")
    assert "can be too high" in str(balanced.notes[-1])
    if name is not None:
        gx.save(balanced, tmp_path / name)
        balanced = gx.load(tmp_path / name)
    assert [balanced.schema[index].name for index in balanced.schema.inputs] == ["a", "b"]
    assert accuracy(balanced) < 0.65
    assert accuracy(balanced, groups=False) > 0.85


def test_copies_and_patients_are_both_kept_together(tmp_path):
    frame = visits().assign(state=["ill"] * 50 + ["well"] * 250)
    gx.save(gx.apply_filters(frame, "balance"), tmp_path / "b.csv")
    result = gx.evaluate(tmp_path / "b.csv", "knn")
    patients = result.tested.column("patient_id")[result.predictions.rows]
    assert pd.Series(result.predictions.folds).groupby(patients).nunique().max() == 1


@pytest.mark.parametrize(("name", "is_kept"), [("c.csv", False), ("c.xlsx", False), ("c.arff", True)])
def test_a_column_made_from_the_class_never_comes_back_as_an_input(tmp_path, name, is_kept):
    made = gx.apply_filters(rare(), 'add-cluster clusterer="kmeans k=2 use_class=yes"')
    notes = gx.save(made, tmp_path / name)
    again = gx.load(tmp_path / name)
    assert ("cluster" in again.schema, any("left out" in str(note) for note in notes)) == (is_kept, not is_kept)
    assert [again.schema[index].name for index in again.schema.inputs] == ["a", "b"]


def test_saved_answers_do_not_come_back_as_inputs(tmp_path):
    gx.save(gx.evaluate(rare(), "knn").rows().data, tmp_path / "answers.csv")
    again = gx.load(tmp_path / "answers.csv")
    assert [again.schema[index].name for index in (*again.schema.inputs, again.schema.class_index)] == ["a", "b", "y"]


def test_a_run_counts_test_rows_with_a_twin_and_scores_the_rest():
    frame = rare().to_pandas()
    frame = pd.concat([frame, frame[:80]], ignore_index=True)
    result = gx.evaluate(frame, "knn")
    answers = result.rows().data.to_pandas()
    has_twin = answers.groupby(["a", "b"])["fold"].transform("nunique") > 1
    rest = (answers["outcome"][~has_twin] == "right").mean()
    (note,) = noted(result, "identical")
    assert f"{has_twin.sum()} of the 280" in str(note) and f"{rest:.1%}" in str(note)
    assert "200 of the 200" in str(noted(gx.evaluate(rare(), "knn", test=rare()), "identical")[0])
    assert not noted(gx.evaluate(rare(), "knn"), "identical")
    few_kinds = table(a=[0, 1] * 50, b=[0, 0, 1, 1] * 25, y=list("ab") * 50)
    assert not noted(gx.evaluate(few_kinds, "knn"), "identical")
