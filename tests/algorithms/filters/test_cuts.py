import numpy as np
import pytest

from galaxy_gui.algorithms.filters.common.cuts import interval_codes
from galaxy_gui.core.arrays import frozen


@pytest.mark.parametrize("closed_left", [False, True])
def test_interval_codes_agree_with_numpy_for_any_number_of_cuts(closed_left):
    column = frozen([*np.arange(-1, 1100, 0.5), np.nan, np.inf, -np.inf], np.float64)
    for count in [*range(40), 999]:
        cuts = np.arange(float(count))
        places = np.searchsorted(cuts, column, "right" if closed_left else "left")
        assert np.array_equal(interval_codes(column, cuts, closed_left), np.where(np.isnan(column), -1, places))
