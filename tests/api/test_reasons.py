"""Reasons and partial dependence, through the API and the command."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

import galaxy_gui as gx
from galaxy_gui.api.explaining import run
from tests.algorithms.classify.test_shapley import frame

INPUTS = ["a", "b", "c", "colour"]


def answer_of(views):
    return views[0].layers[0].start + views[0].layers[0].changes.sum()


@pytest.mark.parametrize(
    ("spec", "steps", "method"),
    [
        ("linear", ["one-hot", "standardize"], "Exact"),
        ("boosting rounds=3", ["one-hot"], "Exact"),
        ("additive-regression", ["discretize attributes=a"], "Exact"),
        ("log-class", [], "stretched"),
        ("linear", ["impute", "pca"], "estimated"),
        ("knn k=3", ['formula name=d expression="a * b"'], "estimated"),
    ],
)
def test_a_line_sums_to_the_answer_in_the_attributes_of_the_file(spec, steps, method):
    table = frame(60).set_index(np.arange(60) + 500)
    model = gx.train(table, spec, filters=steps)
    found = gx.reasons(model, table[:9])
    assert list(found) == ["base", *INPUTS] and list(found.index) == list(table.index[:9])
    assert method in found.attrs["method"]
    np.testing.assert_allclose(found.sum(axis=1), model.predict(table[:9])["predicted"], atol=1e-9)
    np.testing.assert_allclose(gx.reasons(model, table[4:5]), found[4:5], atol=1e-12)


@pytest.mark.parametrize("spec", ["logistic", "boosting rounds=3", "lasso penalty=0.01"])
def test_the_classes_log_odds_give_their_probabilities(spec):
    for classes, undo in [(2, expit), (3, lambda sums: softmax(sums * 2 / 3, axis=1))]:
        table = frame(90, classes)
        model = gx.train(table, spec)
        sums = np.column_stack([gx.reasons(model, table, label=label).sum(axis=1) for label in "xyz"[:classes]])
        np.testing.assert_allclose(undo(sums), model.predict(table).iloc[:, -classes:], atol=1e-9)


def test_a_weighted_vote_of_trees_sums_to_its_answer():
    table = frame(60)
    model = gx.train(table, "vote learners=(regression-tree),(linear) weights=1,3")
    found = gx.reasons(model, table)
    assert "Exact" in found.attrs["method"]
    np.testing.assert_allclose(found.sum(axis=1), model.predict(table)["predicted"])


def test_a_cross_validated_row_is_explained_by_the_model_that_answered_it(monkeypatch):
    table = frame(60)
    result = gx.evaluate(table, "regression-tree min_leaf=1", test="cv:3", filters=["one-hot", "normalize"])
    tested, whole = result.predictions.scores[7], result.model.predict(table)["predicted"][7]
    assert abs(tested - whole) > 0.01
    views = result.rows().explain(7)
    assert answer_of(views) == pytest.approx(tested)
    assert f"colour = {table.colour[7]}" in views[0].y.labels

    monkeypatch.setattr(run, "_MOST_REFITTED_CELLS", 0)
    views = result.rows().explain(7)
    assert answer_of(views) == pytest.approx(whole)
    assert "fitted on all rows" in views[0].caption and f"{tested:.4f}"[:5] in views[0].caption


@pytest.mark.parametrize("test", ["split:50", "train", frame(20, seed=1)], ids=["split", "train", "file"])
@pytest.mark.parametrize("step", ["one-hot", "edit-cell row=1 attribute=a value=9"])
def test_every_kind_of_test_has_reasons_for_its_own_answers(test, step):
    result = gx.evaluate(frame(40), "knn k=3", test=test, filters=[step, "normalize"])
    rows = result.rows()
    for place in (0, 5):
        assert answer_of(rows.explain(int(rows.data.row_ids[place]))) == pytest.approx(result.predictions.scores[place])


def test_a_model_file_holds_no_real_row_nor_text(tmp_path):
    table = frame(50, 2, gaps=False).assign(note=[f"secret {n} of the words in a sentence" for n in range(50)])
    model = gx.train(gx.load(table, target="y"), "knn")
    assert not (model.background[:, np.newaxis, :3] == table[["a", "b", "c"]].to_numpy()).all(axis=2).any()
    assert np.isnan(model.background[:, 4:]).all()
    assert gx.train(frame(50, 2), "c45").background is None
    with pytest.raises(ValueError, match="background"):
        replace(model, background=model.background + 9)


def test_the_background_keeps_attributes_together():
    x = np.random.default_rng(0).normal(size=2000)
    table = pd.DataFrame({"a": x, "b": x, "y": x * x})
    model = gx.train(table, "knn", filters='formula name=a expression="a * b"')
    assert gx.reasons(model, table[:1]).base[0] == pytest.approx(1, abs=0.15)


def test_a_model_without_a_background_compares_the_rows_with_each_other():
    table = frame(40)
    model = replace(gx.train(table, "knn"), background=None)
    found = gx.reasons(model, table)
    assert "these rows" in found.attrs["method"] and found.b.abs().max() > 0
    with pytest.raises(gx.DataError, match="several rows"):
        gx.reasons(model, table[:1])


def test_a_text_is_explained_by_its_words():
    table = pd.DataFrame({"text": [f"we {word} number {n} now" for n in range(30) for word in ("win", "meet")]})
    data = gx.apply_filters(
        gx.load(table.assign(y=["spam", "ham"] * 30), target="y"), "set-type attributes=text type=text"
    )
    result = gx.evaluate(
        data.with_role("text", gx.Role.INPUT), "filtered steps=(word-counts) learner=multinomial-bayes", test="train"
    )
    assert set(result.view("reasons:1").y.labels[1:3]) == {"text:win = 1", "text:meet = 0"}
    assert list(gx.reasons(result)) == ["base", "text"]


def test_partial_dependence_is_the_mean_answer_with_the_value_put_in():
    table = frame(80, 2)
    model = gx.train(table, "logistic", filters=["one-hot", "normalize"])
    for name in ("b", "colour"):
        values, means, _ = gx.partial_dependence(model, name, table, label="x").to_dict().values()
        wanted = [model.predict(table.assign(**{name: value}))["p(x)"].mean() for value in values[:4]]
        np.testing.assert_allclose(means[:4], wanted)
        assert np.ptp(means) > 0


def test_pictures_of_many_rows_say_that_they_are_of_a_sample():
    result = gx.evaluate(frame(3000), "linear", test="train")
    assert "1000 of the 3000 rows" in result.view("reasons").caption
    assert "500 of the 3000 rows" in result.view("dependence:a").caption


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda result: gx.reasons(result, label="nope"), "no label"),
        (lambda result: gx.reasons(result.model), "Give the rows"),
        (lambda result: gx.reasons(result, frame(5).drop(columns="a")), "needs the column"),
        (lambda result: gx.partial_dependence(result, "colur"), "colour"),
        (lambda result: result.view("reasons:41"), "row 41"),
        (lambda result: result.view("dependence"), "dependence:ATTRIBUTE"),
    ],
)
def test_mistakes_are_named(ask, message):
    with pytest.raises(gx.GalaxyError, match=message):
        ask(gx.evaluate(frame(40, 2), "naive-bayes", test="train"))


def test_a_project_keeps_what_the_reasons_need(tmp_path):
    data = gx.load(frame(40))
    result = gx.evaluate(data, "log-class learner=knn", test="cv:2", filters="one-hot")
    gx.save_project(tmp_path / "p.galaxy", data, [result], filters="one-hot")
    (kept,) = gx.load_project(tmp_path / "p.galaxy").results.values()
    assert list(gx.reasons(kept)) == ["base", *INPUTS] and gx.reasons(kept).equals(gx.reasons(result))
    assert answer_of(kept.rows().explain(3)) == pytest.approx(result.predictions.scores[3])


def test_the_command_explains_a_saved_model(tmp_path):
    table = frame(30)
    table.to_csv(tmp_path / "rows.csv", index=False)
    (model := gx.train(tmp_path / "rows.csv", "knn k=3")).save(tmp_path / "m.gxmodel")
    words = [
        "explain",
        "m.gxmodel",
        "rows.csv",
        "--row",
        "2",
        "--json",
        "--out",
        "reasons.csv",
        "--chart",
        "reasons:2=row.svg",
    ]
    printed = subprocess.check_output([sys.executable, "-m", "galaxy_gui", *words], cwd=tmp_path)
    wanted = gx.reasons(model, tmp_path / "rows.csv")
    np.testing.assert_allclose(pd.read_csv(tmp_path / "reasons.csv"), wanted)
    assert json.loads(printed)["Predicted y"][-1] == pytest.approx(wanted.sum(axis=1)[1])
    assert "Average row" in (tmp_path / "row.svg").read_text("utf-8")
