import numpy as np
import pytest

from galaxy_gui import registry
from galaxy_gui.reports.plain import view_text
from tests.helpers import mixed, table


def fit(data, options=""):
    return registry.parse(f"kstar {options}").fit(data)


@pytest.mark.parametrize("blend", [5, 20, 70])
def test_the_blend_is_the_share_of_rows_that_count(blend):
    """With a class for each row, the probabilities are the rows' votes."""
    values = np.random.default_rng(0).normal(size=200)
    data = table(x=values, y=[f"row {row}" for row in range(200)])
    votes = fit(data, f"blend={blend}").scores(data.take(range(10)))
    np.testing.assert_allclose(1 / (votes**2).sum(axis=1), 1 + 199 * blend / 100, atol=0.011)
    slope, offset = np.polyfit(abs(values - values[0]), np.log(votes[0]), 1)
    np.testing.assert_allclose(np.log(votes[0]), offset + slope * abs(values - values[0]), atol=1e-9)


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_units_do_not_matter(unit):
    data = mixed(missing=0.1)
    other = data.with_columns((a, c if a.is_coded else c * unit) for a, c in data.items())
    np.testing.assert_allclose(fit(other).scores(other), fit(data).scores(data), atol=1e-3)


def test_a_far_row_goes_by_the_nearest_end_where_weka_gives_up():
    data = table(x=range(10), y=[*[5.0] * 7, 9, 9, 9])
    far = table(x=[1e6], y=[0.0])
    assert fit(data).scores(far)[0] > 8
    assert fit(data, "procedure=weka").scores(far)[0] == 0


def test_the_working_and_picture_name_the_likeliest_rows():
    data = table(x=[1, 2, 6, 8, 12], kind=list("uuvvv"), y=list("aabbb"))
    model = fit(data)
    text = view_text(model.explain_row(data.take([3])))
    assert text.index("Row 4") < text.index("Row 3") < text.index("Row 1")
    same = model.views(data)[0].layers[0]
    assert len(same.x) == 3 * len(data)
