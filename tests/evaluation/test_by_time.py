"""Tests in which earlier rows train and later ones are tested."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import TimeSeriesSplit

import galaxy_gui as gx
from galaxy_gui.algorithms.classify.stacking import Stacking
from galaxy_gui.algorithms.classify.tuning.learner import Tune
from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.algorithms.selection.wrapper import dealt_folds
from galaxy_gui.core.sampling.java_random import JavaRandom


def table(days, **more):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"day": days, "x": random.normal(size=len(days)), **more})
    return frame.assign(y=frame.x + np.nan_to_num(np.arange(len(days))) / 10).sample(frac=1, random_state=1)


def folds_of(frame, test, **settings):
    result = gx.evaluate(gx.load(frame, target="y"), "zeror", test=test, **settings)
    return result, list(result.plan.folds(result.preparation.shown))


@pytest.mark.parametrize(("rows", "count"), [(60, 5), (103, 5), (17, 3)])
def test_the_folds_are_scikit_learns(rows, count):
    frame = table(np.arange(rows) * 1.5)
    result, folds = folds_of(frame, f"time:{count}", order="day")
    order = np.argsort(frame.day.to_numpy())
    for number, (fold, (train, test)) in enumerate(zip(folds, TimeSeriesSplit(count).split(order), strict=True)):
        assert set(fold.train) == set(order[train]) and set(fold.test) == set(order[test])
        mean = frame.y.to_numpy()[order[train]].mean()
        assert result.predictions.predicted[result.predictions.folds == number] == pytest.approx(mean)
    assert result.to_dict()["rrse"] == pytest.approx(1)


@pytest.mark.parametrize("test", ["time:4 order=day", "split:66 order=day", "time:66% order=day"])
def test_equal_times_stay_together_and_rows_without_one_take_no_part(test):
    days = np.r_[np.random.default_rng(1).integers(0, 12, 200), [np.nan] * 3]
    frame = table(days)
    result, folds = folds_of(frame, test)
    times = frame.day.to_numpy()
    for test_rows, train in folds:
        assert times[train].max() < times[test_rows].min()
        assert set(train) == set(np.flatnonzero(times < times[test_rows].min()))
    assert len(folds) == (4 if "time:4" in test else 1)
    assert any("3 rows have no “day”" in note for note in result.to_dict()["notes"])


def test_groups_are_new_and_later():
    frame = table(np.repeat(np.arange(30.0), 10), patient=np.tile(list("abcdefghij"), 30))
    result, folds = folds_of(frame, "time:5", order="day", groups="patient")
    assert any("50 of the 250 later rows" in note for note in result.to_dict()["notes"])
    tested = [set(frame.patient.iloc[test]) for test, _ in folds]
    for (test, train), patients in zip(folds, tested, strict=True):
        assert frame.day.iloc[train].max() < frame.day.iloc[test].min()
        assert set(frame.patient.iloc[train]) == set("abcdefghij") - patients
    assert sorted(name for patients in tested for name in patients) == list("abcdefghij")


def test_the_order_may_be_a_removed_column_or_that_of_the_rows():
    frame = table(pd.date_range("2024-01-01", periods=40)).reset_index(drop=True)
    _, (fold,) = folds_of(frame, "split:75", order="day", filters=["remove attributes=day"])
    assert set(fold.test) == set(frame.day.nlargest(10).index)
    assert folds_of(frame, "split:75", order="rows")[1][0].test.tolist() == list(range(30, 40))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"test": "time:5"}, "needs the column"),
        ({"test": "cv:10", "order": "day"}, "time:5"),
        ({"test": "time:0", "order": "day"}, "from 1 to"),
        ({"test": "time:5", "order": "dya"}, "day"),
        ({"test": "time:5", "order": "shop"}, "no order"),
        ({"test": "time:5", "order": "y"}, "both the class"),
        ({"test": "time:5", "order": "same"}, "two different values"),
    ],
)
def test_refusals(settings, words):
    frame = table(np.arange(20.0), shop=["a", "b"] * 10, same=1.5)
    with pytest.raises(gx.GalaxyError, match=words):
        gx.evaluate(gx.load(frame, target="y"), "zeror", **settings)


@dataclass(frozen=True, kw_only=True, eq=False)
class Watched(gx.Model):
    last_day: float
    asked: ClassVar[list] = []

    def scores(self, data):
        self.asked.append(data.column("day").min() - self.last_day)
        return np.zeros(len(data))

    def text(self):
        return ""


@dataclass(frozen=True, kw_only=True)
class Watcher(ZeroR):
    size: Annotated[int, gx.Option("Size", "Unused.")] = 1

    def _fit(self, data):
        return Watched(schema=data.schema, last_day=data.column("day").max())


def test_tuning_and_importance_never_test_on_the_past():
    Watched.asked.clear()
    learner = Tune(learner=Watcher(), search="size=1,2", folds=3)
    result = gx.evaluate(gx.load(table(np.arange(90.0)), target="y"), learner, test="time:2", order="day")
    assert len(Watched.asked) == 3 * 2 * 3 + 2
    assert "order of “day”" in gx.importance(result).chart.caption
    assert min(Watched.asked) > 0


def test_stacking_and_wrapper_selection_never_test_on_the_past():
    data = gx.load(table(np.arange(40.0)), target="y")
    Watched.asked.clear()
    gx.train(data, Stacking(learners=(Watcher(),), combiner=ZeroR(), folds=3), order="day")
    assert len(Watched.asked) == 3 and min(Watched.asked) > 0
    timed = data.replace(times=data.column("day"))
    for train, test in dealt_folds(timed, 3, JavaRandom(1)):
        assert timed.times[train].max() < timed.times[test].min()


@pytest.mark.parametrize("test", ["time:3 order=day", "split:70 order=day", "split:70", "file"])
def test_a_sweep_repeats_the_runs_own_test(test):
    data = gx.load(table(np.arange(80.0)), target="y")
    test = gx.load(table(np.arange(30.0) * 3), target="y") if test == "file" else test
    runs = [gx.evaluate(data, f"knn k={k}", test=test, measure="mae", filters=["standardize"]) for k in (1, 5)]
    swept = gx.sweep(runs[0], "k", [1, 5]).to_dict()["On test rows"]
    assert swept == pytest.approx([run.to_dict()["mae"] for run in runs])
