import numpy as np
import pytest
from scipy.stats import chi2_contingency

import galaxy_gui as gx
from galaxy_gui.algorithms.statistics.ranking import rank
from tests.helpers import mixed, table


def scores(data, measure):
    ranking = rank(data, measure)
    return dict(zip(ranking.names, ranking.scores, strict=True))


def test_gain_on_diabetes_is_wekas():
    ranking = rank(gx.sample("diabetes"))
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
    with pytest.raises(gx.GalaxyError, match="CfsSubsetEval"):
        gx.apply_filters(gx.sample("diabetes"), "AttributeSelection -E CfsSubsetEval")
