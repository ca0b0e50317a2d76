"""RIPPER, Prism, decision tables and M5, against WEKA 3.9.7, the textbook and brute force."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.classify.decision_table.merit import TableMerit
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.formats.samples import load_sample


def fitted(spec, data):
    return registry.parse(spec).fit(data)


def table_rows(view):
    return [[column.text(row) for column in view.columns] for row in range(len(view))]


@pytest.mark.parametrize(
    ("scheme", "name", "rmse"),
    [
        ("JRip -S 3", "soybean", 0.08978787),
        ("JRip -F 4 -O 1", "credit-g", 0.45467961),
        ("JRip -P", "labor", 0.45225137),
        ("DecisionTable -I", "anneal", 0.166709),
        ("DecisionTable -E mae", "autompg", 3.80877962),
        ("M5P -U -M 8", "housing", 4.27172118),
        ("M5Rules -N", "cpu", 88.37985583),
    ],
)
def test_other_options_and_seeds_give_wekas_error(shared, scheme, name, rmse):
    data = gx.load(shared / "data" / "arff" / f"{name}.arff")
    assert gx.evaluate(data, scheme, test="cv:3", seed=5).to_dict()["rmse"] == pytest.approx(rmse, abs=1e-7)


def test_ripper_writes_wekas_rules():
    assert fitted("JRip", load_sample("labor")).text().splitlines()[3:7] == [
        "(wage-increase-first-year <= 2.5) => class=bad (15.0/2.0)",
        "(statutory-holidays <= 10) and (wage-increase-first-year <= 4) => class=bad (5.0/0.0)",
        "(longterm-disability-assistance = no) => class=bad (2.0/0.0)",
        " => class=good (35.0/0.0)",
    ]


def test_rippers_working_has_the_gains_and_worths_of_wekas_trace():
    data = load_sample("labor")
    steps = {step.heading: step for step in fitted("JRip -O 0 -S 2", data).explain(data).steps}
    assert table_rows(steps["Rule 2: condition 1"].views[0])[:2] == [
        ["wage-increase-first-year <= 2.8", "5", "6", "9.6222"],
        ["statutory-holidays <= 10", "4", "6", "6.6457"],
    ]
    assert table_rows(steps["Rule 2: pruning"].views[0])[1:] == [
        ["wage-increase-first-year <= 2.8", "2", "4", "0.5"],
        ["working-hours >= 37", "2", "2", "0.75"],
    ]


def test_prism_grows_the_textbooks_rule_for_hard_lenses():
    data = load_sample("contact-lenses")
    model = fitted("Prism", data)
    views = [step.views[0] for step in model.explain(data).steps if step.heading.startswith("Rule 4:")]
    assert [table_rows(view)[view.emphasised[0]][:2] for view in views] == [
        ["astigmatism = yes", "4/12"],
        ["tear-prod-rate = normal", "4/6"],
        ["spectacle-prescrip = myope", "3/3"],
    ]
    assert model.text().count("If ") == 9
    assert (model.decide(model.scores(data)) == data.target).all()


@pytest.mark.parametrize("measure", ["accuracy", "rmse", "mae"])
def test_a_tables_merit_is_that_of_leaving_each_row_out(measure):
    random = np.random.default_rng(0)
    codes, classes = random.integers(-1, 3, (3, 40), np.int32), random.integers(0, 3, 40)
    data = gx.load(pd.DataFrame({"y": pd.Categorical(classes)}), target="y")
    merit, wanted = TableMerit(data, codes, measure, skips_first=False), np.eye(3)[data.target]
    for subset in (each for size in range(4) for each in combinations(range(3), size)):
        alike = (codes[list(subset), :, None] == codes[list(subset), None, :]).all(axis=0) & ~np.eye(40, dtype=bool)
        counts = np.where(alike.any(axis=1, keepdims=True), alike, 1 - np.eye(40)) @ wanted + 1
        errors = counts / counts.sum(axis=1, keepdims=True) - wanted
        expected = {
            "accuracy": 100 * (counts.argmax(axis=1) == data.target).mean(),
            "rmse": -np.sqrt((errors**2).mean()),
            "mae": -abs(errors).mean(),
        }
        assert merit(frozenset(subset)) == pytest.approx(expected[measure])


def test_only_wekas_table_leaves_the_first_row_uncounted():
    data = load_sample("iris")
    assert fitted("DecisionTable", data).scores(data)[0, 0] == pytest.approx(50 / 52)
    assert fitted("decision-table", data).scores(data)[0, 0] == pytest.approx(51 / 53)


@pytest.mark.parametrize("flags", ["-X 5", "-E auc", '-S "weka.attributeSelection.Ranker"'])
def test_a_table_refuses_the_flags_that_it_cannot_follow(flags):
    with pytest.raises(gx.GalaxyError):
        registry.parse(f"DecisionTable {flags}")


def test_m5_writes_wekas_tree_and_equations():
    data = load_sample("cpu")
    text = fitted("M5P", data).text()
    assert "CHMIN <= 7.5: LM1 (165/12.903%)" in text and "|   MMAX > 28000: LM5 (23/48.302%)" in text
    assert "+ 3.3671 × CHMAX\n    − 51.8474" in text
    assert "Rule 5: every other row [4/53.878%]\n    class =\n    −1.6611 × MYCT" in fitted("M5Rules", data).text()


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-9, 0), (1e100, 0), (1, 1e9)])
def test_a_model_tree_finds_two_lines_in_any_units(unit, offset):
    x = np.linspace(-1, 1, 200)
    y = np.where(x < 0, 10 - 2 * x, 3 * x)
    data = gx.load(pd.DataFrame({"x": x * unit, "y": y * unit + offset}), target="y")
    model = fitted("model-tree smooth=false", data)
    assert model.facts()["leaves"] == 2
    assert (model.scores(data) - offset) / unit == pytest.approx(y, abs=1e-5)


@pytest.mark.parametrize(("name", "rmse"), [("breast-cancer", 0.45244025), ("zoo", 0.50555514)])
def test_linear_regression_orders_tied_labels_and_selects_on_few_rows_as_weka_does(shared, name, rmse):
    *inputs, (target, codes) = gx.load(shared / "data" / "arff" / f"{name}.arff").items()
    data = Dataset.of([*inputs, (Attribute(target.name, Kind.NUMERIC, role=Role.CLASS), codes == 1)])
    assert gx.evaluate(data, "LinearRegression").to_dict()["rmse"] == pytest.approx(rmse, abs=2e-6)
