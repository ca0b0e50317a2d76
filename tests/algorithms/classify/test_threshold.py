"""The threshold learner."""

import numpy as np
import pytest
from sklearn.metrics import f1_score

import galaxy_gui as gx
from tests.evaluation.test_goals import rare


def test_a_given_threshold_decides_in_the_test_and_in_a_saved_model(tmp_path):
    data = rare(classes="abc")
    result = gx.evaluate(data, "threshold label=b at=0.15")
    result.model.save(tmp_path / "model.gxmodel")
    table = gx.load_model(tmp_path / "model.gxmodel").predict(data)
    otherwise = np.where(table["p(a)"] >= table["p(c)"], "a", "c")
    assert table["predicted"].tolist() == np.where(table["p(b)"] >= 0.15, "b", otherwise).tolist()
    assert set(table["predicted"]) == set("abc")
    made = gx.with_threshold(gx.with_threshold(gx.evaluate(data, "naive-bayes"), "c", 0.5), "b", 0.15)
    assert made.algorithm == result.algorithm and made.to_dict()["confusion"] == result.to_dict()["confusion"]


@pytest.mark.parametrize(("spec", "costs"), [("measure=f1", None), ("losses=0,1;5,0", None), ("", "0,1;5,0")])
def test_it_chooses_the_best_threshold_for_held_out_answers(spec, costs):
    data = rare(120)
    answers = gx.evaluate(data, "naive-bayes", test="cv:5").predictions
    scores, actual = answers.scores[:, 1], answers.actual == 1

    def merit(at):
        called = scores >= at
        return f1_score(actual, called) if "f1" in spec else -(called & ~actual).sum() - 5 * (~called & actual).sum()

    chosen = gx.train(data, f"threshold label=yes {spec}", costs=costs).to_dict()["threshold"]
    assert merit(chosen) == max(map(merit, scores)) > merit(0.5)


def test_each_fold_chooses_without_its_test_rows():
    data = rare(150)
    result = gx.evaluate(data, "threshold", test="cv:3")
    chosen = set()
    for test, train in result.plan.folds(data):
        model = gx.train(data.take(train), "threshold").model
        assert (result.predictions.predicted[test] == model.decide(model.scores(data.take(test)))).all()
        chosen.add(model.at)
    assert len(chosen) == 3


def test_an_unknown_class_is_refused():
    with pytest.raises(gx.GalaxyError, match="no class “Yes”"):
        gx.train(rare(30), "threshold label=Yes at=0.3")
