from dataclasses import astuple

import numpy as np
import pytest
from scipy.stats import norm

import galaxy_gui as gx
from galaxy_gui.algorithms.classify.naive_bayes.estimates import NormalCurves
from tests.algorithms.classify.reading import board, fit, view
from tests.helpers import mixed, table


def test_the_course_example():
    days = gx.sample("play-tennis")
    model = fit("naive-bayes laplace=0", days)
    asked = days.take([0]).with_columns(zip(days.schema, [[0], [0], [0], [1], [-1]], strict=True))
    np.testing.assert_allclose(model.scores(asked), [[4 / 7, 3 / 7]])
    working = board(model.explain_row(asked))
    for figure in ("P(Outlook = sunny | YES) = 1/3", "= 1/21", "= 1/28", "= 4/7", "Answer: PlayTennis = YES"):
        assert figure in working


def test_the_courses_laplace_example():
    data = table(y=list("aaaabc")).take(range(5))
    model = fit("naive-bayes", data)
    assert model.scores(data)[0].tolist() == [0.625, 0.25, 0.125]
    assert "P(a) = (4 + 1) / (5 + 3 × 1) = 0.625" in board(model.explain(data))


def test_when_every_class_is_ruled_out_the_priors_decide():
    data = table(p=list("aabb"), q=list("ccdc"), y=list("xxyy"))
    model = fit("naive-bayes laplace=0", data.take([0, 1, 2]))
    np.testing.assert_allclose(model.scores(data)[3], [2 / 3, 1 / 3])
    assert "Every product is 0" in board(model.explain_row(data.take([3])))


def test_a_numbers_factor_is_the_normal_mass_of_its_step():
    data = table(x=[0, 2, 4, 6, 8, 10], y=list("aababb"))
    groups = np.array([[0, 2, 6], [4, 8, 10]])
    curves = norm(groups.mean(axis=1), groups.std(axis=1))
    masses = curves.cdf(5) - curves.cdf(3)
    model = fit("naive-bayes", data)
    np.testing.assert_allclose(model.scores(table(x=[4.9], y=["a"]))[0], masses / masses.sum())
    line = view(model, data, "densities").plots[0].layers[1]
    np.testing.assert_allclose(line.y, norm(groups[1].mean(), groups[1].std()).pdf(line.x), rtol=1e-5)


@pytest.mark.parametrize(("unit", "offset"), [(2.0**-40, 0), (2.0**40, 0), (0.125, 1e9)])
def test_units_and_offsets_change_nothing(unit, offset):
    x, y = np.arange(12.0), list("aaabaabbabbb")
    plain, moved = table(x=x, y=y), table(x=x * unit + offset, y=y)
    np.testing.assert_allclose(
        fit("naive-bayes", moved).scores(moved), fit("naive-bayes", plain).scores(plain), atol=1e-6
    )


def test_evidence_that_comes_late_among_thousands_of_factors_still_counts():
    columns = {f"c{number}": list("ppqq") for number in range(2001)}
    data = table(**columns, y=list("aabb"))
    asked = data.take([0]).with_columns(zip(data.schema, [[0]] * 1000 + [[1]] * 1001 + [[0]], strict=True))
    model = fit("naive-bayes", data)
    np.testing.assert_allclose(model.scores(asked), [[0.25, 0.75]])
    working = board(model.explain_row(asked))
    assert "and 1961 more" in working
    assert "e-728" in working


def test_a_small_part_of_the_data_is_sorted_on_its_own():
    part = mixed(200, missing=0.1).take(range(20))
    np.testing.assert_array_equal(
        fit("naive-bayes", part).scores(part), fit("naive-bayes", part.replace()).scores(part)
    )


@pytest.mark.parametrize("step", [1e-3, 0.05, 0.39, 0.41, 3])
def test_a_density_is_its_steps_mass_for_narrow_and_wide_steps(step):
    values = np.rint(np.linspace(-30, 11, 500) / step) * step
    low, high = ((values - 1 + side * step / 2) / 2 for side in (-1, 1))
    mass = np.where(values < 1, norm.cdf(high) - norm.cdf(low), norm.sf(low) - norm.sf(high))
    curves = NormalCurves(step, np.ones(1), np.full(1, 2.0), np.ones(1))
    np.testing.assert_allclose(curves.factors(values)[0], np.maximum(mass / step, 1e-75), rtol=1e-10)


def test_each_of_many_mixed_inputs_gets_its_own_estimate():
    data = mixed(40, numeric=510, nominal=510, missing=0.2)
    data = data.with_columns(data.items()[index] for index in np.random.default_rng(0).permutation(1021))
    part = data.take(range(5, 40))
    for index, estimate in fit("naive-bayes", part).by_input()[::-97]:
        alone = part.with_columns([part.items()[index], (part.schema.target, part.target)])
        np.testing.assert_equal(astuple(estimate), astuple(fit("naive-bayes", alone).estimates[0]))
