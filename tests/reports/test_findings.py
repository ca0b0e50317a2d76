"""Each oddity is planted in ordinary data, found, and mended by its own step."""

import numpy as np
import pandas as pd
import pytest

import galaxy_gui as gx

ROWS = 600


def ordinary():
    random = np.random.default_rng(0)
    x = random.normal(50, 10, ROWS)
    y = np.where(x + random.normal(0, 8, ROWS) > 52, "yes", "no")
    return pd.DataFrame({"x": x, "wait": random.exponential(3, ROWS), "c": random.choice(list("abc"), ROWS), "y": y})


def first(count):
    return np.arange(ROWS) < count


PLANTED = {
    "“refund” alone predicts": lambda f: f.assign(refund=np.where((f.y == "yes") ^ first(4), f.wait + 1, 0)),
    "“reason” alone predicts": lambda f: f.assign(reason=f.c.where(f.y == "yes")),
    "“same” is the same": lambda f: f.assign(same=3),
    "7 rows repeat": lambda f: pd.concat([f, f[:7]]),
    "“income” is strongly skewed": lambda f: f.assign(income=np.exp((f.x - 50) / 7)[::-1].to_numpy()),
    "“maybe” is rare, with 3 of": lambda f: f.assign(y=f.y.mask(first(3), "maybe")),
    "“yes” is rare, with 15 of": lambda f: f.assign(y=np.where(first(15), "yes", "no")),
    "2 values of “x” lie very far": lambda f: f.assign(x=f.x.mask(first(2), 999)),
}


@pytest.mark.parametrize("said", PLANTED)
def test_an_oddity_is_found_and_its_fix_mends_it(said):
    data = gx.load(PLANTED[said](ordinary()), target="y")
    (note,) = gx.findings(data)
    assert said in str(note)
    assert gx.findings(gx.apply_filters(data, note.fix.step)) == ()


def test_a_numeric_class_can_be_given_away_too():
    frame = ordinary()
    (note,) = gx.findings(gx.load(frame.assign(tax=frame.x**2 / 100), target="x"))
    assert note.fix.step == "set-role attributes=tax role=ignored"


def test_labels_that_name_each_row_give_nothing_away_though_the_file_is_sorted():
    frame = ordinary().sort_values("y").assign(who=pd.Categorical([f"p{row:03}" for row in range(ROWS)]))
    assert gx.findings(gx.load(frame, target="y").with_role("who", gx.Role.INPUT)) == ()


@pytest.mark.parametrize(
    "name", ["iris", "weather.numeric", "credit-g", "diabetes", "vote", "glass", "cpu", "soybean", "supermarket"]
)
def test_the_courses_data_is_left_in_peace(name):
    assert gx.findings(gx.sample(name)) == ()
