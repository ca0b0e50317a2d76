import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import galaxy_gui as gx
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.evaluation.splits import TestPlan
from tests.helpers import mixed, table, weka_reference

# Printed by java.util.Random. The large bound makes it redraw.
JAVA = [
    (1, 10, [5, 8, 7, 3, 4, 4]),
    (42, 16, [11, 0, 10, 0, 4, 15]),
    (-7, 1000, [662, 297, 590, 707, 478, 87]),
    (1, 1500000000, [215764588, 880641847, 874970313, 446064254, 77814904, 714504434]),
    (123456789012345, 7, [0, 0, 1, 1, 0, 0]),
]


@pytest.mark.parametrize(("seed", "bound", "expected"), JAVA)
def test_random_numbers_are_javas(seed, bound, expected):
    random = JavaRandom(seed)
    assert [random.next_int(bound) for _ in expected] == expected


def test_rows_fall_into_wekas_folds(shared):
    entries = [entry for entry in weka_reference(shared).values() if "fold_of_row" in entry]
    assert entries
    for entry in entries:
        result = gx.evaluate(shared / "data" / "arff" / entry["file"], "zeror")
        assert result.predictions.folds.tolist() == entry["fold_of_row"]


@given(st.integers(2, 80), st.integers(2, 80), st.sampled_from([0, 2, 5]), st.integers(-5, 5), st.booleans())
def test_every_row_is_tested_once_and_never_by_a_model_that_saw_it(rows, count, classes, seed, shuffled):
    data, count = mixed(rows, classes=classes), min(count, rows)
    folds = TestPlan("cv", count, seed).folds(data, shuffled)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(rows))
    for fold in folds:
        assert sorted([*fold.train, *fold.test]) == list(range(rows))
    for code in range(classes):
        assert np.ptp([(data.target[fold.test] == code).sum() for fold in folds]) <= 1


@pytest.mark.parametrize(("rows", "share", "training"), [(150, 66, 99), (25, 66, 17), (5, 50, 3), (10, 12.5, 1)])
def test_a_split_rounds_half_up(rows, share, training):
    (fold,) = TestPlan("split", share).folds(mixed(rows))
    assert (len(fold.train), len(fold.test)) == (training, rows - training)


def test_leave_one_out_has_a_fold_for_each_row():
    assert sorted(gx.evaluate(mixed(9), "zeror", test="loo").predictions.folds) == list(range(9))


@pytest.mark.parametrize(
    ("test", "reason"),
    [
        ("cv:1", "2 or more folds"),
        ("cv:ten", "2 or more folds"),
        ("cv:13", "too many for 12 rows"),
        ("split:100", "between 0 and 100"),
        ("split:nan", "between 0 and 100"),
        ("split:99.9", "no rows on one side"),
        ("trian", "Did you mean “train”"),
        ("absent.arff", "absent.arff"),
    ],
)
def test_a_bad_test_gets_its_reason(test, reason):
    with pytest.raises(gx.GalaxyError, match=reason):
        gx.evaluate(mixed(12), "zeror", test=test)


@pytest.mark.parametrize("test", ["cv:4", "loo", "split:50"])
def test_each_folds_prior_is_that_of_its_training_rows(test):
    weights = np.arange(1.0, 9.0)
    numbers = np.array([1e15, 2, np.nan, 3, 5, 7, 11, 13])
    by_number = table(x=range(8), y=numbers, weights=weights)
    by_label = table(x=range(8), y=["a", "b", None, "a", "c", "b", "a", "a"], weights=weights)
    for data in (by_number, by_label):
        priors = gx.evaluate(data, "zeror", test=test).predictions.priors
        for prior, fold in zip(priors, TestPlan.parse(test).folds(data), strict=True):
            rows = fold.train[fold.train != 2]
            if data is by_number:
                assert prior == pytest.approx([np.average(numbers[rows], weights=weights[rows])], rel=1e-14)
            else:
                counts = np.bincount(data.target[rows], weights[rows], 3) + 1
                assert prior == pytest.approx(counts / counts.sum())
