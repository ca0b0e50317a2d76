"""The figures that WEKA prints."""

import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.formats.samples import load_sample
from tests.helpers import weka_reference

TESTS = {"train": "train", "cv10": "cv:10", "split66": "split:66"}
# Here WEKA's rounding splits scores that are equal, which moves its area by one pair of rows in 20 x 37.
ROUNDED_APART = {("labor.arff", "c45-unpruned", "cv10"): 1 / 740 + 1e-9}


def node_lines(text):
    return [line for line in text.splitlines()[2:] if line and not line.startswith(("Number of", "Size of"))]


@pytest.mark.parametrize("key", ["c45", "c45-unpruned"])
def test_c45_gives_the_reference_results(shared, key):
    entries = {
        name: entry["learners"][key] for name, entry in weka_reference(shared).items() if key in entry["learners"]
    }
    assert len(entries) > 10
    for name, expected in entries.items():
        data = gx.load(shared / "data" / "arff" / name)
        for test, plan in TESTS.items():
            result, weka = (
                gx.evaluate(data, expected["weka"].removeprefix("trees."), test=plan).to_dict(),
                expected[test],
            )
            assert result["confusion"] == weka["confusion"], (name, test)
            for measure in ("mae", "rmse", "rae", "rrse"):
                assert result[measure] == pytest.approx(weka[measure], abs=1e-9), (name, test)
            areas = [figures["roc_area"] for figures in result["per_class"]]
            assert areas == pytest.approx(weka["roc_area"], abs=ROUNDED_APART.get((name, key, test), 1e-3)), (
                name,
                test,
            )
        assert (result["model"]["leaves"], result["model"]["size"]) == (expected["leaves"], expected["size"]), name
        if "model" in expected:
            assert node_lines(result["model"]["text"]) == node_lines(expected["model"]), name


@pytest.mark.parametrize(
    ("sample", "spec", "accuracy", "facts"),
    [
        ("credit-g", "c45", 0.705, {"leaves": 103, "size": 140}),
        ("labor", "J48 -U -O -M 1", 0.7544, {"leaves": 18, "size": 31}),
        ("labor", "J48 -M 5", 0.7719, {"leaves": 4, "size": 7}),
        ("iris", "part", 0.94, {"rules": 3}),
        ("diabetes", "part", 0.7526, {"rules": 13}),
        ("segment-challenge", "part", 0.95, {"rules": 25}),
        ("credit-g", "PART -C 0.25 -M 2 -Q 1", 0.702, {"rules": 78}),
        ("soybean", "J48 -S -C 0.1", 0.9122, {"leaves": 70, "size": 109}),
        ("glass", "J48 -J -M 3", 0.6495, {"leaves": 23, "size": 45}),
        ("vote", "PART -U", 0.9517, {"rules": 28}),
        ("soybean", "PART -M 1 -C 0.1", 0.9283, {"rules": 45}),
        # These are from WEKA 3.6.14: reduced-error pruning fails in 3.9.7.
        ("credit-g", "J48 -R", 0.7250, {"leaves": 47, "size": 64}),
        ("soybean", "J48 -R -N 5 -Q 7", 0.8873, {"leaves": 58, "size": 86}),
        ("vote", "J48 -R", 0.9563, {"leaves": 5, "size": 9}),
    ],
)
def test_ten_folds_give_wekas_accuracy_and_size(sample, spec, accuracy, facts):
    result = gx.evaluate(load_sample(sample), spec).to_dict()
    assert result["accuracy"] == pytest.approx(accuracy, abs=5e-5)
    assert {name: result["model"][name] for name in facts} == facts


def test_laplace_smoothing_counts_each_class_from_one():
    data = load_sample("weather.nominal")
    assert registry.parse("J48 -A").fit(data).scores(data)[0] == pytest.approx([1 / 5, 4 / 5])


def test_part_prints_wekas_rules():
    assert node_lines(registry.parse("part").fit(load_sample("labor")).text()) == [
        "wage-increase-first-year > 2.5 AND",
        "longterm-disability-assistance = yes AND",
        "statutory-holidays > 10: good (25.67)",
        "wage-increase-first-year <= 4 AND",
        "working-hours > 36: bad (19.4/1.58)",
        ": good (11.93/2.18)",
    ]
