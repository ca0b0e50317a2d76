"""The figures of WEKA 3.9.7."""

import numpy as np
import pytest

import galaxy_gui as gx
from tests.helpers import weka_reference

TESTS = {"train": "train", "cv10": "cv:10", "split66": "split:66"}


@pytest.mark.parametrize("learner", ["zeror", "oner", "naive-bayes", "simple-linear", "linear"])
def test_every_figure_of_every_set_and_test(shared, learner):
    entries = {name: entry["learners"].get(learner) for name, entry in weka_reference(shared).items()}
    assert any(entries.values())
    for name, entry in entries.items():
        data = entry and gx.load(shared / "data" / "arff" / name)
        for key, test in TESTS.items() if entry else ():
            ours = gx.evaluate(data, learner, test=test).to_dict()
            ours["roc_area"] = [figures["roc_area"] for figures in ours.get("per_class", ())]
            if learner == "zeror" and ours.get("correlation", 0) is None:
                # A constant's correlation is undefined. WEKA prints 0, give or take its rounding.
                assert abs(entry[key].pop("correlation")) < 1e-6
            for measure, theirs in entry[key].items():
                pair = np.array(ours[measure], float), np.array(theirs, float)
                np.testing.assert_allclose(*pair, rtol=1e-7, atol=1e-9, err_msg=f"{name} {test} {measure}")


def test_wekas_name_for_least_squares_brings_its_attribute_selection():
    model = gx.train(gx.sample("cpu"), "LinearRegression").to_dict()
    expected = {"MYCT": 0.0491, "MMIN": 0.0152, "MMAX": 0.0056, "CACH": 0.6298, "CHMAX": 1.4599}
    assert model["coefficients"] == pytest.approx(expected, abs=5e-5)
    assert model["intercept"] == pytest.approx(-56.075, abs=5e-4)


def test_the_network_is_as_good_on_iris():
    scores = [gx.evaluate(gx.sample("iris"), f"mlp seed={seed}").to_dict()["accuracy"] for seed in range(4)]
    assert np.mean(scores) >= 0.96
