import math
import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from galaxy_gui.evaluation.significance import corrected_t_test, critical_difference, friedman_p, ranks


@given(st.integers(0, 1000), st.integers(2, 10), st.integers(1, 10))
def test_the_corrected_test_is_the_plain_one_with_more_variance(seed, folds, repeats):
    count = folds * repeats
    first, second = np.random.default_rng(seed).random((2, count))
    t = stats.ttest_rel(first, second).statistic / math.sqrt(1 + count / (folds - 1))
    test = corrected_t_test(first, second, folds)
    assert (test.t, test.p) == pytest.approx((t, 2 * stats.t.sf(abs(t), count - 1)))
    assert test.difference == pytest.approx(statistics.mean(first - second))


def test_a_worked_example():
    # Differences 1, 2, 3 have mean 2 and variance 1, so t = 2 / sqrt(1/3 + 1/2).
    # With 2 degrees of freedom, p = 1 - t / sqrt(t² + 2).
    test = corrected_t_test(np.array([2.0, 3, 4, np.nan]), np.ones(4), folds=3)
    assert (test.t, test.p) == pytest.approx((2.190890, 0.159832), abs=1e-6)


def test_no_spread():
    assert corrected_t_test(np.full(10, 0.1 + 0.2), np.full(10, 0.3), 10).p == 1
    assert corrected_t_test(np.full(10, 1.0), np.full(10, 0.5), 10).p == 0
    assert math.isnan(corrected_t_test(np.array([1.0, np.nan]), np.zeros(2), 2).p)


@given(st.integers(0, 1000))
def test_ranks_and_friedman_agree_with_scipy_despite_ties(seed):
    scores = np.random.default_rng(seed).integers(0, 4, (8, 4)).astype(float)
    np.testing.assert_array_equal(ranks(scores), stats.rankdata(-scores, axis=1))
    assert friedman_p(ranks(scores)) == pytest.approx(stats.friedmanchisquare(*scores.T).pvalue)


@pytest.mark.parametrize(("learners", "alpha", "quantile"), [(2, 0.05, 1.960), (4, 0.05, 2.569), (10, 0.1, 2.920)])
def test_the_critical_difference_has_the_tabled_quantiles(learners, alpha, quantile):
    expected = quantile * math.sqrt(learners * (learners + 1) / (6 * 14))
    assert critical_difference(learners, 14, alpha) == pytest.approx(expected, abs=1e-3)
