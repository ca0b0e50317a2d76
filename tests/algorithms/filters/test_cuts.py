import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui.algorithms.statistics.cuts import interval_codes
from galaxy_gui.core.data.arrays import frozen
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind
from tests.helpers import table


@pytest.mark.parametrize("closed_left", [False, True])
def test_interval_codes_agree_with_numpy_for_any_number_of_cuts(closed_left):
    column = frozen([*np.arange(-1, 1100, 0.5), np.nan, np.inf, -np.inf], np.float64)
    for count in [*range(40), 999]:
        cuts = np.arange(float(count))
        places = np.searchsorted(cuts, column, "right" if closed_left else "left")
        assert np.array_equal(interval_codes(column, cuts, closed_left), np.where(np.isnan(column), -1, places))


@pytest.mark.parametrize(("hour", "first"), [(0, "<= 1970-01-02"), (1, "<= 1970-01-02 13:00:00")])
def test_cuts_between_dates_have_a_time_only_if_the_dates_do(hour, first):
    data = Dataset([Attribute("day", Kind.DATE)], [np.arange(4) * 86_400 + hour * 3600])
    assert gx.apply_filters(data, "discretize bins=2").schema[0].labels[0] == first


@pytest.mark.parametrize("step", ["normalize", "standardize", "pca", "impute", "discretize method=equal-width"])
@pytest.mark.parametrize("size", [1e308, 1e-200])
def test_numbers_whose_squares_leave_the_range_are_refused_by_name(step, size):
    with pytest.raises(gx.GalaxyError, match="“far” are too large or too small"):
        gx.apply_filters(table(near=[1, 2, 3], far=[size, -size, 0], y=["a", "b", "a"]), step)
