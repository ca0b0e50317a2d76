"""The chosen measure, the class that matters and the costs."""

import json
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import galaxy_gui as gx
from galaxy_gui.api.result import list_scores
from galaxy_gui.cli.app import run_command
from galaxy_gui.evaluation.measures import MEASURES, MeasureChoice


def rare(rows=300, classes=("no", "yes"), seed=0):
    random = np.random.default_rng(seed)
    x, z = random.normal(size=(2, rows))
    codes = np.digitize(x + random.normal(size=rows), [1.0, 1.8][: len(classes) - 1])
    return gx.load(pd.DataFrame({"x": x, "z": z, "y": pd.Categorical.from_codes(codes, list(classes))}))


BY_SCIKIT_LEARN = {
    "balanced_accuracy": lambda a, p, s: metrics.balanced_accuracy_score(a, p),
    "f1": lambda a, p, s: metrics.f1_score(a == 2, p == 2),
    "precision": lambda a, p, s: metrics.precision_score(a == 2, p == 2),
    "recall": lambda a, p, s: metrics.recall_score(a == 2, p == 2),
    "mcc": lambda a, p, s: metrics.matthews_corrcoef(a == 2, p == 2),
    "roc_area": lambda a, p, s: metrics.roc_auc_score(a == 2, s[:, 2]),
    "prc_area": lambda a, p, s: metrics.average_precision_score(a == 2, s[:, 2]),
    "log-loss": lambda a, p, s: metrics.log_loss(a, s),
}


@pytest.mark.parametrize("measure", BY_SCIKIT_LEARN)
def test_the_chosen_measure_leads(measure):
    result = gx.evaluate(rare(classes="abc"), "naive-bayes", measure=measure, label="c")
    answers = result.predictions
    expected = BY_SCIKIT_LEARN[measure](answers.actual, answers.predicted, answers.scores)
    assert result.headline()[0].value == result.to_dict()["score"] == pytest.approx(expected)


def test_a_search_may_go_by_every_measure():
    assert get_args(get_args(MeasureChoice)[0]) == ("auto", *MEASURES)


def test_ranking_tuning_sweeps_and_importance_follow():
    data, chosen = rare(), {"test": "cv:5", "measure": "recall", "label": "yes"}
    plain, one, many = (
        gx.evaluate(data, "zeror"),
        *(gx.evaluate(data, f"knn k={k}", **chosen) for k in (1, 99)),
    )
    recalls = [run.to_dict()["per_class"][1]["recall"] for run in (one, many)]
    assert recalls[0] > recalls[1] and one.to_dict()["accuracy"] < many.to_dict()["accuracy"]
    assert [score.value for score in list_scores([one, plain])] == [recalls[0], 0]
    assert gx.sweep(one, "k", [1, 99]).to_dict()["Cross-validated"] == pytest.approx(recalls)
    assert "Recall of “yes” lost when shuffled" in gx.importance(one).to_dict()
    tuned = 'filtered steps=standardize learner=(tune learner=knn search="k=1,99")'
    assert gx.evaluate(data, tuned, **chosen).to_dict()["model"]["tuned"] == "k=1"
    assert gx.train(data, tuned).to_dict()["tuned"] == "k=99"


@pytest.mark.parametrize("test", ["cv:3", "split:50", "train", "time:2 order=z", "file"])
def test_any_test_is_priced(test):
    figures = gx.evaluate(rare(), "c45", test=rare(seed=1) if test == "file" else test, costs="0,1;5,-2").to_dict()
    (_, alarms), (misses, hits) = figures["confusion"]
    assert figures["cost"] == alarms + 5 * misses - 2 * hits
    assert figures["score"] == figures["mean_cost"] == figures["cost"] / np.sum(figures["confusion"])


def test_the_cost_curve_is_what_each_threshold_would_cost():
    losses = np.array([[0, 1, 2], [3, 0, 1], [9, 4, -1]])
    result = gx.evaluate(rare(60, "abc"), "knn k=7", costs=losses, label="c")
    curve, answers = result.view("cost").threshold, result.predictions
    otherwise = answers.scores[:, :2].argmax(axis=1)
    costs = [losses[answers.actual, np.where(answers.scores[:, 2] >= at, 2, otherwise)].sum() for at in curve.cutoffs]
    assert curve.costs.tolist() == costs and set(curve.cutoffs) == {np.inf, *answers.scores[:, 2]}


def test_the_command_reads_wekas_cost_files_and_min_cost_follows_them(tmp_path, capsys):
    (tmp_path / "loan.cost").write_text("% Rows\tColumns\n2\t2\n% Matrix elements\n0.0\t1.0\t\n5.0\t0.0\t\n")
    arguments = ["--learner", "min-cost", "--costs", str(tmp_path / "loan.cost"), "--json"]
    run_command(["classify", "sample:credit-g", *arguments])
    expected = gx.evaluate(gx.sample("credit-g"), "min-cost losses=0,1;5,0").to_dict()
    assert json.loads(capsys.readouterr().out)["cost"] == expected["cost"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"measure": "f2"}, "no measure"),
        ({"measure": "r2"}, "for numbers"),
        ({"measure": "cost"}, "cost matrix"),
        ({"label": "Yes"}, "no class “Yes”"),
        ({"costs": "0,1;5"}, "2 rows of 2"),
        ({"costs": [[0, np.nan], [1, 0]]}, "2 rows of 2"),
        ({"costs": {"yes": 5}}, "2 rows of 2"),
        ({"costs": "nowhere.cost"}, "Cannot read"),
        ({"costs": __file__}, "not a cost matrix"),
    ],
)
def test_refusals(settings, words):
    with pytest.raises(gx.GalaxyError, match=words):
        gx.evaluate(rare(30), "zeror", **settings)
