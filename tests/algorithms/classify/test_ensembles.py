"""Bagging and voting."""

import json

import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.core.algorithm import Family
from galaxy_gui.core.errors import DataError, SpecError, Stopped
from galaxy_gui.registry import algorithms, parse
from galaxy_gui.testing.learners import suitable_data
from tests.algorithms.classify.reading import board, fit
from tests.helpers import mixed, table

THREE = '-B "J48 -C 0.25 -M 2" -B "NaiveBayes " -B "OneR -B 6"'


@pytest.mark.parametrize(
    ("spec", "error"),
    [
        # WEKA's mean absolute errors on iris, by 10-fold cross-validation.
        ("Bagging -P 55 -S 7 -I 4 -W J48 -- -M 5", 0.0598),
        ("Bagging -represent-copies-using-weights -W J48", 0.0474),
        (f"Vote {THREE} -R AVG", 0.0408),
        (f"Vote {THREE} -R MAJ", 0.0267),
        ("Vote -B J48 -B NaiveBayes -R PROD", 0.0257),
        ("Vote -B J48 -B NaiveBayes -R MIN", 0.0271),
        (f"Vote {THREE} -R MAX", 0.0507),
    ],
)
def test_wekas_digits(spec, error):
    assert gx.evaluate(gx.sample("iris"), spec).to_dict()["mae"] == pytest.approx(error, abs=5e-5)


def test_the_out_of_bag_error_is_wekas():
    assert fit("Bagging -O -W J48", gx.sample("iris")).facts()["out_of_bag_error"] == pytest.approx(
        6.1644 / 100, abs=1e-6
    )


def test_wekas_bagging_starts_from_its_own_learner():
    assert parse("Bagging -I 5").learner == parse("REPTree")


def test_a_vote_needs_members_and_a_rule_that_suits_the_class():
    with pytest.raises(SpecError, match="at least one"):
        parse("vote learners=")
    with pytest.raises(DataError, match="needs classes"):
        fit("vote learners=knn rule=majority", mixed(classes=0))


@pytest.mark.parametrize(("rule", "reduce"), [("average", np.mean), ("median", np.median), ("maximum", np.max)])
def test_numbers_are_combined_by_the_rule(rule, reduce):
    data, specs = mixed(classes=0), ("zeror", "linear", "knn")
    model = fit(f"vote learners={','.join(specs)} rule={rule}", data)
    np.testing.assert_allclose(model.scores(data), reduce([fit(spec, data).scores(data) for spec in specs], axis=0))


def test_the_working_adds_up_the_votes():
    data = table(x=[1.0, 2.0], y=[10.0, 30.0])
    assert "y = (20 + 10) / 2 = 15" in board(fit("vote learners=zeror,knn", data).explain_row(data.take([0])))


@pytest.mark.parametrize("cls", algorithms(Family.LEARNER), ids=lambda cls: cls.name)
def test_any_learner_is_bagged_shown_and_saved(cls, tmp_path):
    sets = [mixed(classes=classes, numeric=numeric, missing=0) for classes in (2, 0) for numeric in (3, 0)]
    sets += suitable_data(cls()).values()
    data = next(data for data in sets if cls().refusal(data) is None)
    result = gx.evaluate(data, f"bagging learner=({cls.briefly().spec}) bags=2", test="train")
    assert json.dumps(result.to_dict(), allow_nan=False)
    member = next(result.model.model.members())
    member.model.views(member.rows(data))
    result.model.save(tmp_path / "m.gxmodel")
    assert gx.load_model(tmp_path / "m.gxmodel").predict(data).equals(result.model.predict(data))


def test_a_member_opens_with_the_rows_that_it_learned_from():
    data = mixed(classes=0)
    members = list(fit("vote learners=(bagging learner=zeror bags=3 percent=50)", data).members())
    assert members[-1].name.endswith("› 3. zeror")
    for member in members[1:]:
        assert len(member.rows(data)) == len(data) // 2
        assert member.model.scores(data)[0] == pytest.approx(member.rows(data).target.mean())


def test_rows_are_drawn_by_weight():
    data = table(y=[0.0, 1.0, 100.0] * 100).replace(weights=np.tile([1.0, 3.0, 0.0], 100))
    assert fit("bagging learner=zeror bags=30", data).scores(data)[0] == pytest.approx(0.75, abs=0.02)


def test_inner_folds_keep_a_rows_copies_together():
    random = np.random.default_rng(0)
    noise = table(x=random.random(300).tolist(), y=random.choice(["a", "b"], 300).tolist())
    model = fit("bagging bags=3 learner=(tune learner=knn search=k=1)", noise)
    # With copies on both sides, the nearest neighbour would err on about a fifth of the rows.
    assert np.mean([member.results for member in model.models]) > 0.4


def test_members_that_decide_by_cost_vote_with_their_answers():
    patients = table(y=["healthy"] * 80 + ["ill"] * 20)
    model = fit("bagging learner=(min-cost learner=zeror losses=0,1;50,0)", patients)
    assert set(model.decide(model.scores(patients))) == {1}
    assert model.losses()[1, 0] == 50


def test_stop_between_members(monkeypatch):
    job, fitted, real = gx.Job(), [], ZeroR._fit

    def stopping(self, data):
        fitted.append(job.stop())
        return real(self, data)

    monkeypatch.setattr(ZeroR, "_fit", stopping)
    with job.running(), pytest.raises(Stopped):
        fit("bagging learner=zeror bags=1000", mixed())
    assert 0 < len(fitted) < 100
