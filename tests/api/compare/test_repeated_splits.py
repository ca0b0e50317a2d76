import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.sampling.stratified_split import stratified_split


def cells(data, learners, **settings):
    return gx.compare(data, learners, cache=False, **settings).to_dict()["cells"]


def test_scores_and_the_corrected_test_are_those_of_wekas_experimenter():
    c45, oner = cells(gx.sample("glass"), ["J48", "OneR"], test="split:66")
    assert c45["scores"][:4] == pytest.approx([0.61643836, 0.65277778, 0.68493151, 0.7027027])
    assert oner["scores"][-2:] == pytest.approx([0.57534247, 0.56164384])
    assert oner["p"] == pytest.approx(0.162372935)


def test_a_numeric_class_is_split_as_weka_does():
    (cell,) = cells(gx.sample("cpu"), "LinearRegression", test="split:66", repeats=3)
    assert cell["scores"] == pytest.approx([48.967239, 73.623389, 79.76669])


def test_a_group_stays_on_one_side():
    data = gx.sample("iris").replace(groups=np.arange(150) // 5)
    train, test = stratified_split(data, 70, JavaRandom(1))
    assert sorted([*train, *test]) == list(range(150))
    assert (len(train), set(train // 5) & set(test // 5)) == (105, set())


def test_kept_cells_of_one_test_are_not_taken_for_another(tmp_path):
    tests = ("cv:10", "split:10", "split:66", "split:10")
    runs = [gx.compare(gx.sample("iris"), "zeror", repeats=2, test=test, cache=tmp_path) for test in tests]
    assert [run.reused for run in runs] == [0, 0, 0, 1]


def test_a_cost_matrix_prices_every_learner():
    # ZeroR answers "yes" for all 14 rows, of which 5 are "no".
    (cell,) = cells(gx.sample("weather.nominal"), "zeror", costs="0,1;7,0", repeats=1, folds=14)
    assert cell["mean"] == pytest.approx(5 * 7 / 14)


@pytest.mark.parametrize(("test", "message"), [("loo", "repeats a random test"), ("split:1", "no rows on one side")])
def test_a_test_that_cannot_be_repeated_is_refused(test, message):
    with pytest.raises(gx.GalaxyError, match=message):
        cells(gx.sample("weather.nominal"), "zeror", test=test)
