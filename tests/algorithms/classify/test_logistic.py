"""Logistic regression's odds ratios, each against a named label and for a named class."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import galaxy_gui as gx
from galaxy_gui.algorithms.classify.library import adapter
from galaxy_gui.algorithms.classify.logit import rounds
from galaxy_gui.algorithms.classify.logit.exponential import exp_of_negative
from tests.algorithms.classify.reading import fit, view
from tests.helpers import mixed, table


def ratios(model):
    return {(each["class"], each["attribute"], each["label"]): each for each in model.facts()["odds_ratios"]}


def contracts():
    """The odds of leaving are 1, 1/2 and 1/4."""
    counts = {"monthly": (40, 40), "yearly": (40, 20), "longer": (40, 10)}
    rows = [(term, "no") for term, (n, _) in counts.items() for _ in range(n)]
    rows += [(term, "yes") for term, (_, n) in counts.items() for _ in range(n)]
    return table(contract=[row[0] for row in rows], left=[row[1] for row in rows])


def test_the_ratios_of_a_cross_table_are_in_the_table_chart_text_and_json():
    data = contracts()
    model = fit("logistic ridge=0", data)
    found = ratios(model)
    assert [(key[2], each["reference_label"], each["odds_ratio"]) for key, each in found.items()] == [
        ("yearly", "monthly", pytest.approx(0.5, abs=2e-3)),
        ("longer", "monthly", pytest.approx(0.25, abs=2e-3)),
    ]
    assert model.facts()["reference_class"] == "no"
    terms, against, _, odds = view(model, data, "coefficients").columns
    assert (terms.values[0], against.values[0], odds.heading) == ("contract = yearly", "monthly", "Odds ratio for yes")
    assert odds.values[:2] == pytest.approx([0.5, 0.25], abs=2e-3)
    chart = view(model, data, "odds")
    assert chart.title == "Odds of “yes” against “no”"
    assert chart.y.labels[0] == "× 0.25  contract = longer"
    assert "compared with: contract = monthly." in chart.caption
    line = next(line for line in model.text().splitlines() if line.startswith("contract = yearly")).split()
    assert (line[3], float(line[-1])) == ("monthly", pytest.approx(0.5, abs=2e-3))


@pytest.mark.parametrize("classes", [2, 4])
def test_coefficients_equal_those_of_a_fit_without_the_reference_columns(classes):
    data = mixed(600, numeric=1, classes=classes)
    frame = pd.get_dummies(data.to_pandas().drop(columns="y"), drop_first=True, dtype=float)
    truth = LogisticRegression(C=np.inf, tol=1e-10, max_iter=10_000).fit(frame, data.target)
    expected = np.vstack([truth.coef_.T, truth.intercept_])
    expected = expected if classes == 2 else expected[:, 1:] - expected[:, :1]
    columns = view(fit("logistic ridge=0", data), data, "coefficients").columns
    np.testing.assert_allclose(np.column_stack([column.values for column in columns[2::2]]), expected, atol=0.02)


def test_the_reference_is_a_label_that_training_had_and_other_unseen_ones_get_no_ratio():
    data = contracts()
    without = [fit("logistic ridge=0", data.take(np.flatnonzero(data.column(0) != code))) for code in (0, 1)]
    longer = ratios(without[0])["yes", "contract", "longer"]
    assert (longer["reference_label"], longer["odds_ratio"]) == ("yearly", pytest.approx(0.5, abs=2e-3))
    assert ratios(without[1])["yes", "contract", "yearly"]["odds_ratio"] is None
    json.dumps(without[1].facts(), allow_nan=False)


def test_rare_labels_share_a_ratio(monkeypatch):
    monkeypatch.setattr(adapter, "MOST_LABELS", 2)
    others = ratios(fit("logistic ridge=0", contracts()))["yes", "contract", "(other labels)"]
    assert (others["reference_label"], others["odds_ratio"]) == ("monthly", pytest.approx(0.25, abs=2e-3))


def test_a_years_contract_halves_the_odds_of_churn(shared):
    path = shared / "data" / "real" / "telco-churn.csv"
    year = ratios(gx.train(gx.load(path, target="Churn"), "logistic").model)["Yes", "Contract", "One year"]
    frame = pd.read_csv(path, index_col="customerID", na_values=" ")
    churned, inputs = frame.pop("Churn") == "Yes", pd.get_dummies(frame, drop_first=True, dtype=float)
    inputs = inputs.fillna(inputs.mean())
    truth = LogisticRegression(C=1e4, tol=1e-8, max_iter=5000).fit(inputs / inputs.std(), churned)
    expected = np.exp(truth.coef_[0] / inputs.std())["Contract_One year"]
    assert (year["reference_label"], year["odds_ratio"]) == ("Month-to-month", pytest.approx(expected, abs=0.01))
    assert 0.5 < expected < 0.55


def coefficients(model, data):
    return np.array([column.values for column in view(model, data, "coefficients").columns[1:]])


def test_wekas_name_prints_wekas_figures_where_the_classes_can_be_separated():
    text = " ".join(fit("Logistic", gx.sample("weather.numeric")).text().split())
    for figures in ("sunny -6.4257 0.0016", "overcast 13.5922 799848.", "FALSE 3.7317 41.7508", "(intercept) 22.2340"):
        assert figures in text


def test_the_search_is_where_wekas_is_after_three_iterations():
    iris = gx.sample("iris")
    model = fit("Logistic -M 3", iris)
    wekas = [[-5.9002, 13.6066, -4.1248, -9.3032, 17.9797], [-0.8521, -0.2537, -2.1701, -9.9796, 34.379]]
    np.testing.assert_allclose(coefficients(model, iris)[:2], wekas, atol=1e-4)
    assert "had not settled" in model.notes[0].text


def test_only_a_long_search_warns_that_weka_may_differ():
    assert "may differ" in fit("Logistic", gx.sample("glass")).notes[0].text
    assert not fit("Logistic", gx.sample("diabetes")).notes


def test_simple_logistic_gives_wekas_equations():
    data = gx.sample("weather.numeric")
    yes = np.array([-0.65, 2.82, -0.02, -0.06, 1.38, 5.57])
    np.testing.assert_allclose(coefficients(fit("SimpleLogistic", data), data), [yes, -yes], atol=0.005)


@pytest.mark.parametrize(("flags", "rounds"), [("", 18), ("-S", 11), ("-P", 70), ("-A", 9), ("-I 3", 3)])
def test_simple_logistic_keeps_as_many_rounds_as_weka(flags, rounds):
    assert fit(f"SimpleLogistic {flags}", gx.sample("iris")).facts()["rounds"] == rounds


@pytest.mark.parametrize("spec", ["logistic ridge=0", "Logistic"])
def test_a_rows_working_reaches_the_odds_of_the_cross_table(spec):
    data = contracts()
    working = fit(spec, data).explain_row(data.take(np.array([40])))
    log_odds = float(working.steps[1].formulas[0].rpartition(" = ")[2].replace("−", "-"))
    assert log_odds == pytest.approx(np.log(2 if spec == "Logistic" else 0.5), abs=3e-3)
    assert working.answer == pytest.approx((2 / 3, 1 / 3), abs=1e-3)


def test_the_quick_exp_is_the_librarys_to_the_last_digit_but_one():
    powers = [0.0, -720.0, -800.0, -np.inf, *-np.random.default_rng(0).exponential(20, 500)]
    found = np.array([exp_of_negative(power) for power in powers])
    np.testing.assert_array_max_ulp(found, np.array([math.exp(power) for power in powers]), 1)


def test_the_best_line_is_found_when_one_row_has_nearly_all_the_weight():
    """The first column would fit well enough to hide the second, which fits exactly, from a pass that rounds."""
    columns, weights = np.array([[0.0, 2, 1, 0], [5.0, 7, 8, 1]]), np.array([1e-17, 1e-17, 1e-17, 1])
    assert rounds._best_line(columns, columns[1] - 1, weights, np.empty(2))[:2] == (1, pytest.approx(1))


def test_logit_boost_adds_up_wekas_stumps():
    data = gx.sample("weather.numeric")
    model = fit("LogitBoost -I 2", data)
    # The first row is sunny and humid, and the third overcast and humid.
    sums = np.array([0.0, 2.0]) - 0.8641131793359623
    np.testing.assert_allclose(model.scores(data)[[0, 2], 0], 1 / (1 + np.exp(-sums)))
    second = list(model.members())[1]
    assert fit("decision-stump", second.rows(data)).text() == second.model.text()


@pytest.mark.parametrize(("first_rows", "reference"), [(20, "c"), (30, "a")])
def test_a_rare_first_label_gives_way_to_the_commonest_as_the_reference(first_rows, reference):
    counts = {"a": (first_rows // 2, first_rows // 2), "b": (10, 30), "c": (80, 20)}
    shops, answers = zip(*((s, y) for s, (no, yes) in counts.items() for y in ["no"] * no + ["yes"] * yes), strict=True)
    ratios = gx.train(table(shop=list(shops), y=list(answers)), "logistic").model.facts()["odds_ratios"]
    (of_b,) = (each for each in ratios if each["label"] == "b")
    (no, yes) = counts[reference]
    assert of_b["reference_label"] == reference
    assert of_b["unpenalised_coefficient"] == pytest.approx(np.log(3 * no / yes))
    assert of_b["standard_error"] == pytest.approx(np.sqrt(1 / 10 + 1 / 30 + 1 / no + 1 / yes))
