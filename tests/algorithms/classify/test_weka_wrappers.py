"""AdaBoost, stacking and the other wrappers that WEKA's lab sheets use."""

import math

import numpy as np
import pandas as pd
import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.classify import additive, boosting, stump_boosting
from galaxy_gui.core.sampling.java_random import JavaRandom

# The ten points of Tan, Steinbach and Kumar's example, which no single cut can part.
LINE = gx.load(pd.DataFrame({"x": np.arange(1, 11) / 10, "y": list("aaabbbbaaa")}), target="y")


def fit(spec, data):
    return registry.parse(spec).fit(data)


@pytest.mark.parametrize("spec", ["adaboost", "logit-boost least_gain=0.01", "additive-regression shrinkage=0.5"])
def test_stumps_boosted_in_one_go_are_those_fitted_one_by_one(spec, monkeypatch):
    data = gx.sample("labor").replace(weights=np.resize([0.5, 2, 0, 3], 57))
    if "regression" in spec:
        data = data.with_role("class", gx.Role.INPUT).with_role("wage-increase-first-year", gx.Role.CLASS)
    monkeypatch.setattr(stump_boosting, "_CELLS_A_CALL", 5000)
    quick = gx.train(data, f"{spec} rounds=25").model
    for module in (boosting, additive):
        monkeypatch.setattr(module, "STUMP", None)
    plain = gx.train(data, f"{spec} rounds=25").model
    assert len(quick.models) > 5
    assert [each.text() for each in quick.models] == [each.text() for each in plain.models]
    assert np.array_equal(quick.scores(data), plain.scores(data))


@pytest.mark.parametrize(
    ("scheme", "name", "rmse"),
    [
        # Many columns cut off the same rows here, so the order of every sum counts.
        ("AdditiveRegression -I 200 -S 0.5", "cpu", 56.947805),
        ("LogitBoost -use-estimated-priors", "labor", 0.314224),
        ("LogitBoost -I 3 -W LinearRegression", "iris", 0.249199),
    ],
)
def test_boosting_gives_wekas_error(scheme, name, rmse):
    assert gx.evaluate(gx.sample(name), scheme).to_dict()["rmse"] == pytest.approx(rmse, abs=1e-6)


@pytest.mark.parametrize(
    ("scheme", "noted", "plain", "words"),
    [
        ("AdaBoostM1 -I 2 -W J48", "vote", "labor", "no known input"),
        ("IBk -A KDTree", "vote", "iris", "KDTree"),
        ("GaussianProcesses -N 2", "cpu", None, "rounding moves"),
        ("LogitBoost -I 2 -W REPTree", "iris", None, "tie in a tree"),
    ],
)
def test_a_run_that_may_differ_from_wekas_says_so(scheme, noted, plain, words):
    def has_note(spec, name):
        return any(words in note.text for note in fit(spec, gx.sample(name)).notes)

    assert has_note(scheme, noted)
    assert not (has_note(scheme, plain) if plain else has_note(scheme.split()[0], noted))


def test_boosting_three_stumps_by_hand():
    model = fit("adaboost rounds=3", LINE)
    np.testing.assert_allclose(model.errors, [3 / 10, 3 / 14, 4 / 22])
    np.testing.assert_allclose(model.vote_weights, np.log([7 / 3, 11 / 3, 9 / 2]))
    assert (model.decide(model.scores(LINE)) == LINE.target).all()
    table = model.explain(LINE).steps[0].views[0]
    np.testing.assert_allclose(np.sort(table.columns[-1].values), [1 / 14] * 7 + [1 / 6] * 3)
    assert len(table.emphasised) == 3


@pytest.mark.parametrize(
    "spec, name",
    [
        ("AdaBoostM1 -Q -I 3 -P 90", "iris"),
        ("adaboost rounds=3", "iris"),
        ("stacking folds=2 learners=zeror,oner combiner=naive-bayes", "iris"),
        ("via-regression", "iris"),
        ("additive-regression rounds=3 shrinkage=0.5", "cpu"),
    ],
)
def test_each_member_opens_with_the_rows_that_it_learned_from(spec, name):
    data, learner = gx.sample(name), registry.parse(spec)
    members = list(learner.fit(data).members())
    assert len(members) == 3
    for member, own in zip(members, learner.member_learners * 3, strict=False):
        assert own.fit(member.rows(data)).text() == member.model.text()


def test_the_combiner_never_sees_an_answer_for_a_training_row():
    random = np.random.default_rng(0)
    noise = gx.load(pd.DataFrame({"x": random.random(200), "y": random.choice(["a", "b"], 200)}), target="y")
    rows = registry.parse("stacking learners=(knn k=1)").combiner_rows(noise)
    assert 0.35 < np.mean((rows.column(1) > 0.5) == rows.target) < 0.65


def test_a_step_inside_a_learner_reads_text(tmp_path):
    texts = [f"{word} item {number}" for number in range(20) for word in ("good", "bad")]
    attributes = [
        gx.Attribute("text", gx.Kind.TEXT, tuple(texts)),
        gx.Attribute("y", gx.Kind.NOMINAL, ("yes", "no"), gx.Role.CLASS),
    ]
    result = gx.evaluate(gx.Dataset(attributes, [range(40), [0, 1] * 20]), "filtered steps=word-counts", test="cv:2")
    assert result.to_dict()["accuracy"] == 1
    assert not [note for note in result.notes if "free text" in note.text or "no inputs" in note.text]
    result.model.save(tmp_path / "m.gxmodel")
    answers = gx.load_model(tmp_path / "m.gxmodel").predict(pd.DataFrame({"text": ["so bad", "very good"]}))
    assert answers["predicted"].tolist() == ["no", "yes"]


def test_a_step_inside_a_learner_may_not_change_the_class():
    with pytest.raises(gx.DataError, match="changes the class"):
        fit("filtered steps=(normalize attributes=class) learner=linear", gx.sample("cpu"))


@pytest.mark.parametrize(
    "spec, name",
    [
        ("vote", "cpu"),
        ("stacking", "cpu"),
        ("tune", "cpu"),
        ("filtered steps=normalize", "cpu"),
        ("additive-regression learner=c45", "cpu"),
        ("adaboost learner=simple-linear", "iris"),
        ("via-regression learner=c45", "iris"),
    ],
)
def test_a_refusal_offers_a_member_that_works(spec, name):
    data, learner = gx.sample(name), registry.parse(spec)
    options = learner.refusal(data).fix.options
    assert type(learner)(**learner.values() | options).refusal(data) is None


def test_wekas_ranges_name_the_members_options():
    assert registry.parse('CVParameterSelection -P "M 1 10 4" -W J48').search == "min_leaf=1,4,7,10"
    assert registry.parse('CVParameterSelection -P "M 1 10 3 R" -W J48').search == "min_leaf=1,6,10"
    assert fit('CVParameterSelection -X 2 -P "M 1 A 3" -W J48', gx.sample("iris")).tried == (("1",), ("3",), ("5",))
    both = registry.parse('CVParameterSelection -P "M 1 2 2" -P "C 0.1 0.5 3" -W J48')
    assert both.search == "min_leaf=1,2 confidence=0.1,0.3,0.5"
    assert "ZeroR" in fit("CVParameterSelection", LINE).text()
    with pytest.raises(gx.SpecError, match="no option “-Z”"):
        registry.parse('CVParameterSelection -P "Z 1 2 2" -W J48')


def test_rows_are_drawn_as_often_as_their_weights_say():
    weights = np.array([0, 5, 1, 0.5, 3, 0.5])
    counts = np.bincount(JavaRandom(1).drawn(weights, 40_000), minlength=6)
    assert counts[0] == 0
    np.testing.assert_allclose(counts / 40_000, weights / 10, atol=0.01)


@pytest.mark.parametrize(
    "scheme, name, rmse",
    [
        ("AdaBoostM1 -Q -S 4", "iris", 0.15851157),
        ("AdaBoostM1 -W OneR", "iris", 0.21110739),
        ("FilteredClassifier -S 2 -W REPTree", "iris", 0.17292392),
        ('CostSensitiveClassifier -cost-matrix "[0 1 1; 4 0 4; 1 1 0]" -W OneR', "iris", 0.13333333),
        ('CVParameterSelection -X 3 -P "M 1 7 3" -W REPTree', "cpu", 69.22797),
        ("AdditiveRegression -A -S 0.5", "cpu", 63.626228),
    ],
)
def test_wekas_error_in_5_folds_with_seed_3(scheme, name, rmse):
    assert math.isclose(gx.evaluate(gx.sample(name), scheme, test="cv:5", seed=3).to_dict()["rmse"], rmse, rel_tol=1e-6)
