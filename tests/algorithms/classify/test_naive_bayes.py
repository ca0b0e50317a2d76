import numpy as np
import pytest
from scipy.stats import norm

import galaxy_gui as gx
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
