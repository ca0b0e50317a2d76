from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import galaxy_gui as gx
from tests.algorithms.classify.reading import board, fit, view
from tests.helpers import mixed, table


def test_the_course_example():
    days = gx.sample("play-tennis").take([0, 1, 2, 3, 5])
    assert fit("zeror", days).text().endswith("NO")
    model = fit("oner", days)
    assert "Outlook = overcast → YES" in model.text()
    working = board(model.explain(days))
    assert "Outlook: 5/5 Humidity: 4/5 Temperature: 3/5" in working
    assert "(2 + 2 + 1) / 5 = 5/5" in working
    assert "Day" not in working
    assert "Outlook = sunny → NO" in board(model.explain_row(days.take([0])))
    assert view(model, days, "scores").layers[0].heights.tolist() == [[100, 80, 60]]
    assert view(model, days, "rules").select(1).row_ids.tolist() == [2, 3]


def majority(counts):
    return min(counts, key=lambda label: (-counts[label], label))


@given(st.lists(st.tuples(st.integers(-6, 6), st.sampled_from("abc")), max_size=60), st.integers(1, 6))
def test_intervals_equal_a_plain_walk(pairs, least):
    pairs = [(0, "a"), (0, "b"), (0, "c"), *pairs]
    buckets = []
    for value in sorted({x for x, _ in pairs}):
        counts = Counter(y for x, y in pairs if x == value)
        if buckets and (max(buckets[-1][1].values()) < least or majority(buckets[-1][1]) == majority(counts)):
            buckets[-1] = ([*buckets[-1][0], value], buckets[-1][1] + counts)
        else:
            buckets.append(([value], counts))
    expected = {value: majority(counts) for values, counts in buckets for value in values}
    data = table(x=[x for x, _ in pairs], y=[y for _, y in pairs])
    answers = fit(f"OneR -B {least}", data).scores(data).argmax(axis=1)
    assert ["abc"[code] for code in answers] == [expected[x] for x, _ in pairs]


@pytest.mark.parametrize(
    "low, high", [(0, 1e-12), (1e9, 1e9 + 0.1), (-np.inf, np.inf), (1, np.nextafter(1, 2)), (1e308, 1.7e308)]
)
def test_any_two_values_are_told_apart(low, high):
    data = table(x=[low] * 6 + [high] * 6, y=["a"] * 6 + ["b"] * 6)
    assert fit("oner", data).scores(data).argmax(axis=1).tolist() == data.target.tolist()


def test_a_value_on_the_cut_goes_up_and_missing_is_a_value():
    model = fit("oner", table(none=[None] * 13, x=[0] * 6 + [2] * 6 + [None], y=["a"] * 6 + ["b"] * 6 + ["c"]))
    asked = table(none=[0] * 3, x=[0.99, 1, None], y=list("abc"))
    assert model.scores(asked).argmax(axis=1).tolist() == [0, 1, 2]


@pytest.mark.parametrize("spec", ["oner", "naive-bayes", "simple-linear", "linear"])
def test_weights_count_as_repeated_rows(spec):
    data, weights = mixed(90, missing=0.2, classes=0 if "linear" in spec else 3), np.arange(90) % 4
    repeated = fit(spec, data.take(np.repeat(np.arange(90), weights)))
    np.testing.assert_allclose(fit(spec, data.replace(weights=weights)).scores(data), repeated.scores(data), atol=1e-9)
