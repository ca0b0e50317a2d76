import numpy as np
import pytest
from scipy.stats import chi2_contingency

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.filters.select import Select
from galaxy_gui.algorithms.selection import trials
from galaxy_gui.algorithms.selection.wrapper import dealt_folds
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.reports.data.ranking import selection_views
from tests.helpers import mixed, table


def scores(data, measure):
    ranking = Select(measure=measure).ranking(data)
    return dict(zip(ranking.names, ranking.scores, strict=True))


def test_gain_on_diabetes_is_wekas():
    ranking = Select().ranking(gx.sample("diabetes"))
    assert ranking.names[:3] == ("plas", "mass", "age")
    np.testing.assert_allclose(ranking.scores[:3], [0.1901, 0.0749, 0.0725], atol=5e-5)


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("gain", {"wage-increase-first-year": 0.294759, "contribution-to-dental-plan": 0.134134}),
        ("gain-ratio", {"wage-increase-first-year": 0.351584, "contribution-to-dental-plan": 0.086295}),
        ("correlation", {"wage-increase-first-year": 0.605375, "pension": 0.610294}),
    ],
)
def test_missing_values_are_shared_out_as_in_weka(measure, expected):
    found = scores(gx.sample("labor"), measure)
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_the_courses_gains():
    assert scores(gx.sample("students"), "gain")["Matematyka"] == pytest.approx(0.4591, abs=5e-5)
    assert scores(gx.sample("students"), "gain-ratio")["Matematyka"] == pytest.approx(0.3147, abs=5e-5)


def test_chi_square_is_scipys():
    data = mixed()
    counts = np.bincount(data.column("c0") * 3 + data.target).reshape(3, 3)
    assert scores(data, "chi-square")["c0"] == pytest.approx(chi2_contingency(counts, correction=False).statistic)


def test_a_numeric_class_is_ranked_by_the_size_of_the_correlation():
    data = table(weak=[1, 3, 2, 2], falling=np.array([4, 3, 2, 1]) + 1e9, flat=[1, 1, 1, 1], y=[1, 2, 3, 4])
    assert scores(data, "auto") == pytest.approx({"falling": 1, "weak": 0.1**0.5, "flat": 0})
    assert gx.apply_filters(data, "select top=2").schema.names == ("falling", "weak", "y")
    with pytest.raises(gx.GalaxyError, match="needs a class of categories"):
        gx.apply_filters(data, "select measure=gain")


def test_wekas_configuration_line_is_understood():
    line = (
        'weka.filters.supervised.attribute.AttributeSelection -E "weka.attributeSelection.InfoGainAttributeEval " '
        '-S "weka.attributeSelection.Ranker -T -1.7976931348623157E308 -N 2"'
    )
    assert gx.apply_filters(gx.sample("diabetes"), line).schema.names == ("plas", "mass", "class")


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("-S Ranker", "Ranker does not go with CfsSubsetEval"),
        ("-E InfoGainAttributeEval -S BestFirst", "does not go with"),
        ("-E CfsSubsetEvl", "CfsSubsetEval"),
        ('-S "BestFirst -P 1,2"', "does not know the flag -P"),
        ('-E "WrapperSubsetEval -B"', "needs a value"),
        ('-E "WrapperSubsetEval -B SimpleKMeans"', "learner must be"),
        ("-E", "needs a value"),
    ],
)
def test_a_line_that_cannot_be_followed_is_refused(flags, reason):
    with pytest.raises(gx.GalaxyError, match=reason):
        registry.parse(f"AttributeSelection {flags}")


def test_a_wrapped_learner_gets_its_own_flags():
    step = registry.parse('AttributeSelection -E "WrapperSubsetEval -B J48 -F 3 -- -M 5" -S "GreedyStepwise -B"')
    assert step.spec == "select measure=wrapper learner=(c45 min_leaf=5) search=greedy direction=backward folds=3"


@pytest.mark.parametrize(
    ("sample", "spec", "subset", "merit"),
    [
        ("iris", "measure=cfs", {3}, 0.870521),
        ("labor", "measure=cfs", {1, 2}, (0.332456 + 0.207880) / (2 + 2 * 0.451066) ** 0.5),
        ("iris", "measure=wrapper", {1, 2}, 0.921333),
        ("iris", "measure=wrapper tolerance=-1", {1, 2}, 0.926667),
        ("iris", "measure=wrapper learner=c45", {0}, 0.693333),
        ("iris", "measure=wrapper learner=c45", set(), 1 / 3),
    ],
)
def test_a_subsets_merit_is_wekas(sample, spec, subset, merit):
    search = registry.parse(f"select {spec}").searched(gx.sample(sample))
    assert search.merit(frozenset(subset)) == pytest.approx(merit, abs=2e-6)


def test_cfs_passes_over_a_copy_and_units_do_not_matter():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 300))
    data = table(a=a, copy=a + 0.1 * noise, b=b / 1000, noise=noise * 1000, y=a + b)
    assert Select(measure="cfs").chosen(data) in (("a", "b"), ("copy", "b"))


def test_relief_finds_a_pair_that_says_nothing_alone():
    a, b, c, d = np.random.default_rng(0).random((4, 300))
    data = table(c=c, a=a, d=d, b=b, y=np.where((a > 0.5) != (b > 0.5), "yes", "no").tolist())
    assert set(Select(measure="relief", top=2).chosen(data)) == {"a", "b"}
    assert set(Select(measure="relief", threshold=0.05, sample=100).chosen(data)) == {"a", "b"}


@pytest.mark.parametrize(
    "spec",
    [
        *("c45", "c45 binary=true laplace=true", "c45 pruning=none", "naive-bayes"),
        *("IBk", "knn k=4 distance=manhattan", "Logistic -R 0.1"),
    ],
)
@pytest.mark.parametrize("weighted", [False, True])
def test_the_quick_trials_lose_what_refitting_loses(spec, weighted):
    data, learner = gx.sample("labor"), registry.parse(spec)
    data = data.replace(weights=np.resize([0.5, 2, 3], len(data))) if weighted else data
    folds, random = dealt_folds(data, 5, JavaRandom(1)), np.random.default_rng(0)
    quick, plain = trials.trial_for(learner, data, folds), trials.Trial(learner, data, folds)
    assert type(quick) is not trials.Trial
    subsets = [np.sort(random.choice(16, size, replace=False)) for size in (1, 16, 2, 9, 5, 1)]
    assert list(map(quick.loss, subsets)) == list(map(plain.loss, subsets))


def test_the_search_is_shown_step_by_step_with_the_folds_that_agree():
    chart, reasons = selection_views(gx.sample("iris"), Select(measure="cfs"), in_folds=True)
    assert chart.x.labels == ("no inputs", "+ petalwidth", "+ petallength")
    np.testing.assert_allclose(chart.layers[0].y, [0, 0.8705, 0.8874], atol=5e-5)
    names, folds, _, why = ([column.text(row) for row in range(4)] for column in reasons.columns)
    assert (names[:2], folds, reasons.emphasised) == (
        ["petalwidth", "petallength"],
        ["10/10"] * 2 + ["0/10"] * 2,
        (0, 1),
    )
    assert why[1] == "Added (+0.0169). With the class 0.81, with others up to 0.79."


def test_ranks_in_folds_belong_to_their_inputs():
    data = gx.sample("diabetes")
    _, ranks = selection_views(data, Select(), in_folds=True)
    each = [Select().ranking(data.take(train)).names for train, _ in dealt_folds(data, 10, JavaRandom(1))]
    expected = [np.mean([names.index(name) + 1 for names in each]) for name in ranks.columns[1].values]
    np.testing.assert_allclose(ranks.columns[-1].values, expected)


@pytest.mark.parametrize(
    ("evaluator", "expected"),
    [
        ("ReliefFAttributeEval", [-0.028947, 0.164491, 0.119754]),
        ("ReliefFAttributeEval -K 1 -M 5 -D 3", [-0.1, 0.328, 0.34]),
        ("OneRAttributeEval -S 2 -F 3 -B 2", [61.403509, 70.175439, 75.438596]),
        ("SymmetricalUncertAttributeEval", [0.0, 0.332456, 0.20788]),
    ],
)
def test_scores_with_missing_values_are_wekas(evaluator, expected):
    data = gx.sample("labor")
    _, names, found = registry.parse(f'AttributeSelection -E "{evaluator}" -S Ranker').ranking(data)
    assert [found[names.index(name)] for name in data.schema.names[:3]] == pytest.approx(expected, abs=1e-6)


def test_a_selection_inside_a_learner_leaves_seeds_and_the_learners_flags_alone():
    learner = registry.parse("AttributeSelectedClassifier -E OneRAttributeEval -S 'Ranker -N 1' -W RandomTree -- -S 7")
    _, inner, rows = learner.prepared(gx.sample("iris"))
    assert (inner.seed, rows.schema.names) == (7, ("petalwidth", "class"))


def test_jobs_past_the_limits_are_refused():
    names = [str(number) for number in range(3200)]
    with pytest.raises(gx.GalaxyError, match="pairs of labels"):
        Select(measure="cfs").check(table(a=names, b=names, y=["p", "q"] * 1600))
    with pytest.raises(gx.GalaxyError, match="smaller sample"):
        Select(measure="relief", sample=None).check(gx.sample("iris").take(np.zeros(200_000, int)))


def test_a_selection_that_may_differ_from_wekas_says_so(tmp_path):
    data, line = (
        table(a=[1, 3, 2, 2], b=[4, 3, 2, 1], y=[1, 2, 3, 4]),
        "AttributeSelection -E CorrelationAttributeEval -S Ranker",
    )
    assert "keeps their signs" in gx.apply_filters(data, line).notes[0].text
    assert "WEKA" not in str(gx.apply_filters(data, "select").notes)
    assert "WEKA" not in str(gx.apply_filters(data, "AttributeSelection").notes)
    gx.train(data, "knn", filters=line).save(tmp_path / "noted.gxm")
    assert "keeps their signs" in gx.load_model(tmp_path / "noted.gxm").transforms[0].note.text


@pytest.mark.parametrize(("last", "is_noted"), [(np.nan, True), (1.0, False)])
def test_wekas_cfs_tells_of_inputs_that_are_never_known_together(last, is_noted):
    data = table(a=[1, 2, 3, 4, 5, np.nan, np.nan, np.nan, last], b=[np.nan] * 5 + [1, 2, 3, 4], y=list("ppqqpqpqp"))
    notes = gx.apply_filters(data, "AttributeSelection").notes
    assert any("never known" in note.text for note in notes) == is_noted
