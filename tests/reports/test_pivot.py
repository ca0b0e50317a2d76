"""Pivots against pandas, and their tests against scipy's and the textbook's formulas."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import galaxy_gui as gx

CREDIT = gx.sample("credit-g")
FRAME = CREDIT.to_pandas()


@pytest.mark.parametrize("statistic", ["mean", "median", "sum", "min", "max", "sd"])
def test_summaries_are_those_of_pandas(statistic):
    frame = FRAME.assign(age=FRAME.age.where(FRAME.duration != 12))
    found = gx.pivot(frame, rows="purpose", columns="housing", value="age", statistic=statistic)
    groups = frame.dropna().groupby(["purpose", "housing"], observed=True).age
    expected = groups.agg(statistic.replace("sd", "std")).unstack()
    assert list(found.index) == list(expected.index)
    np.testing.assert_allclose(found, expected[list(found.columns)])
    assert found.attrs["notes"] == ["179 rows with no “age” are left out."]


@pytest.mark.parametrize(
    ("statistic", "normalize"), [(None, False), ("share", "index"), ("column-share", "columns"), ("total-share", "all")]
)
def test_counts_and_shares_are_those_of_pandas(statistic, normalize):
    found = gx.pivot(CREDIT, ["job", "class"], "housing", statistic=statistic)
    expected = pd.crosstab([FRAME.job, FRAME["class"]], FRAME.housing, normalize=normalize)
    assert list(found.index) == list(expected.index)
    np.testing.assert_allclose(found, expected)


def test_weights_count_as_repeats():
    times = np.arange(len(CREDIT)) % 3
    weighted, repeated = CREDIT.replace(weights=times), CREDIT.take(np.repeat(np.arange(len(CREDIT)), times))
    for statistic in ("mean", "median", "sd"):
        one, other = (gx.pivot(data, "job", value="age", statistic=statistic) for data in (weighted, repeated))
        np.testing.assert_allclose(one, other)
    assert one.attrs["test"] is None


def test_the_mean_of_two_labels_is_the_rate_of_yes():
    found = gx.pivot(gx.sample("weather.nominal"), "outlook", value="play")
    assert found.play.to_dict() == pytest.approx({"sunny": 0.4, "overcast": 1, "rainy": 0.6})


def test_numbers_and_dates_are_cut_into_groups():
    frame = pd.DataFrame({"x": np.arange(100.0), "day": pd.date_range("2024-01-01", periods=100)})
    assert gx.pivot(frame, "x", bins=2)["count"].to_dict() == {"0 – 49": 50, "50 – 99": 50}
    assert gx.pivot(frame, "day")["count"].to_dict() == {"2024-01": 31, "2024-02": 29, "2024-03": 31, "2024-04": 9}


def ages(by):
    return [group.to_numpy() for _, group in FRAME.groupby(by, observed=True).age]


def figures(test):
    return test["statistic"], test["p"], test["effect_size"]


def test_counts_get_the_chi_square_test_or_an_exact_one():
    counts = pd.crosstab(FRAME.housing, FRAME["class"])
    expected = (*stats.chi2_contingency(counts)[:2], stats.contingency.association(counts))
    assert figures(gx.pivot(CREDIT, "housing", "class").attrs["test"]) == pytest.approx(expected)
    weather = gx.sample("weather.nominal")
    assert gx.pivot(weather, "humidity", "play").attrs["test"]["p"] == pytest.approx(0.265734, abs=1e-6)
    # Every way to place the five days of no play, and whether it lies as far from the expected counts.
    days = np.array([[a, b, 5 - a - b] for a in range(6) for b in range(5) if a + b <= 5])
    chances = stats.multivariate_hypergeom.pmf(days, [5, 4, 5], 5)
    far = [stats.chi2_contingency([each, [5, 4, 5] - each])[0] > 3.54 for each in days]
    assert gx.pivot(weather, "outlook", "play").attrs["test"]["p"] == pytest.approx(chances[far].sum(), abs=0.03)


def test_two_groups_get_welchs_test_or_mann_and_whitneys():
    good, bad = ages("class")
    pooled = np.sqrt((len(good) * good.var() + len(bad) * bad.var()) / 998)
    welch, test = stats.ttest_ind(good, bad, equal_var=False), gx.pivot(CREDIT, "class", value="age").attrs["test"]
    assert (*figures(test), *test["df"]) == pytest.approx((*welch, (good.mean() - bad.mean()) / pooled, welch.df))
    wins = np.sign(good[:, None] - bad).mean()
    test = gx.pivot(CREDIT, "class", value="age", statistic="median").attrs["test"]
    assert figures(test) == pytest.approx((*stats.mannwhitneyu(good, bad), wins))


def test_several_groups_get_an_analysis_of_variance_or_of_ranks():
    explained = FRAME.groupby("housing", observed=True).age.transform("mean").var() / FRAME.age.var()
    test = gx.pivot(CREDIT, "housing", value="age").attrs["test"]
    assert figures(test) == pytest.approx((*stats.f_oneway(*ages("housing")), explained))
    test = gx.pivot(gx.sample("iris"), "class", value="petallength").attrs["test"]
    assert test["name"] == "Welch's ANOVA"
    assert np.log(test["p"]) == pytest.approx(stats.f.logsf(test["statistic"], *test["df"]))
    test = gx.pivot(CREDIT, "housing", value="age", statistic="median").attrs["test"]
    assert figures(test)[:2] == pytest.approx(tuple(stats.kruskal(*ages("housing"))))


def test_boxes_have_tukeys_whiskers():
    frame = pd.DataFrame({"g": list("aaaaaaabb"), "x": [1.0, 2, 3, 4, 5, 6, 40, 7, 7]})
    chart = gx.pivot_chart(frame, "g", value="x")
    assert chart.layers[0].quartiles.T.tolist() == [[1, 2.5, 4, 5.5, 6], [7] * 5]
    assert chart.layers[0].select(1).row_ids.tolist() == [7, 8]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": "jobb"}, "Did you mean “job”"),
        ({"rows": "job", "columns": "job"}, "only once"),
        ({"rows": "job", "statistic": "mean"}, "Give the value"),
        ({"rows": "job", "value": "purpose"}, "holds no numbers"),
        ({"rows": "job", "value": "age", "statistic": "medain"}, "“median”"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(gx.GalaxyError, match=message):
        gx.pivot(CREDIT, **options)


def test_the_command(tmp_path):
    words = ["pivot", "sample:weather.nominal", "--rows", "outlook", "--columns", "play", "--json"]
    command = [sys.executable, "-m", "galaxy_gui", *words, "--out", tmp_path / "t.csv"]
    printed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert printed["values"] == [[2, 3], [4, 0], [3, 2]]
    assert (tmp_path / "t.csv").read_text("utf-8-sig").splitlines()[-1] == "All,14,9,5"
