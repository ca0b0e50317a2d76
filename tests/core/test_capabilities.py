"""What a learner's capabilities refuse, in all the rows and in a fold."""

import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from tests.helpers import table


@pytest.mark.parametrize(("value", "reason"), [(np.inf, "infinite"), (np.nan, "missing")])
def test_only_a_fold_that_has_the_bad_value_is_refused(value, reason):
    data, strict = table(w=[1, 2, 3], x=[1, 2, value], y=list("aba")), Capabilities(missing_inputs=False)
    strict.check_inputs("It", data.take([0, 1]))
    with pytest.raises(DataError, match=f"It cannot use {reason} values, and “x”"):
        strict.check_inputs("It", data.take([1, 2]))


def test_later_folds_read_no_column_that_is_known_to_be_fine(monkeypatch):
    data, strict, read = table(x=[1, 2, 3], y=list("aba")), Capabilities(missing_inputs=False), []
    strict.check_inputs("It", data.take([0, 1]))
    monkeypatch.setattr(Dataset, "column", lambda _, key: read.append(key))
    strict.check_inputs("It", data.take([1, 2]))
    assert not read


@pytest.mark.parametrize(("run", "name"), [(gx.train, "id3"), (gx.associate, "apriori")])
def test_dates_are_not_called_numbers(run, name):
    data = gx.apply_filters(table(day=[1e9, 2e9, 3e9], y=list("aba")), "set-type attributes=day type=date")
    with pytest.raises(DataError, match="“day” holds dates") as refusal:
        run(data, name)
    run(gx.apply_filters(data, refusal.value.fix.step), name)
