"""Which rows train and which test, in WEKA's order for the same seed."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Rows
from galaxy_gui.core.cells import exact_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.dealing import dealt
from galaxy_gui.core.errors import DataError, SpecError, suggestion
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.java_random import JavaRandom
from galaxy_gui.core.stored import stored


@dataclass(frozen=True, eq=False)
class Fold:
    """Training rows are listed on demand: for leave-one-out, all the lists would take n by n."""

    test: Rows
    train: Callable[[], Rows]


@stored("test-plan")
@dataclass(frozen=True)
class TestPlan:
    """`amount` is the number of folds, or the percentage that trains."""

    __test__ = False

    method: Literal["cv", "loo", "split", "train", "file"]
    amount: float = 0
    seed: int = 1

    @classmethod
    def parse(cls, text: str, seed: int = 1) -> "TestPlan":
        if isinstance(seed, bool) or not isinstance(seed, int | np.integer):
            raise SpecError(tr("The seed must be a whole number, not “{value}”.", value=seed))
        method, _, amount = text.strip().lower().partition(":")
        match method, amount:
            case "cv", _:
                if not (amount or "10").isdecimal() or len(amount) > 12 or int(amount or "10") < 2:
                    raise SpecError(tr("Cross-validation takes 2 or more folds, as in cv:10, not “{test}”.", test=text))
                return cls("cv", int(amount or "10"), int(seed))
            case "split", _:
                return cls("split", _percentage(amount or "66"), int(seed))
            case "loo", "":
                return cls("loo", 0, int(seed))
            case "train", "":
                return cls("train", 0, int(seed))
        message = tr("“{test}” is not a test. Use cv:10, loo, split:66, train or another data set.", test=text)
        raise SpecError(message + suggestion(text, ("cv:10", "loo", "split:66", "train")))

    @property
    def spec(self) -> str:
        return f"{self.method}:{exact_number(self.amount)}" if self.amount else self.method

    @property
    def description(self) -> str:
        return {
            "cv": tr("{folds}-fold cross-validation, seed {seed}", folds=int(self.amount), seed=self.seed),
            "loo": tr("leave-one-out"),
            "split": tr(
                "{share}% to train, the rest to test, seed {seed}", share=exact_number(self.amount), seed=self.seed
            ),
            "train": tr("the training rows"),
            "file": tr("a test file"),
        }[self.method]

    def check(self, rows: int) -> None:
        if self.method in ("cv", "loo") and rows < 2:
            raise DataError(tr("Cross-validation needs at least 2 rows. Test on the training rows instead."))
        if self.method == "cv" and self.amount > rows:
            message = tr_n(
                "{folds} folds are too many for {n} row. Use fewer folds, or leave-one-out.",
                "{folds} folds are too many for {n} rows. Use fewer folds, or leave-one-out.",
                rows,
                folds=int(self.amount),
            )
            raise DataError(message)
        if self.method == "split" and not 0 < self._training_size(rows) < rows:
            message = tr("A split at {share}% leaves no rows on one side.", share=exact_number(self.amount))
            raise DataError(message)

    def folds(self, data: Dataset, in_weka_order: bool = False) -> list[Fold]:
        """For a test that holds rows back. Training rows come in the data's order unless `in_weka_order`."""
        self.check(len(data))
        random = JavaRandom(self.seed)
        if self.method == "split":
            train, test = np.split(random.shuffled(np.arange(len(data))), [self._training_size(len(data))])
            return [Fold(np.sort(test), lambda: train if in_weka_order else np.sort(train))]
        order, parts = dealt(data, len(data) if self.method == "loo" else int(self.amount), random)
        folds = []
        for part in parts:
            jobs.checkpoint()
            listing = partial(_rows_outside, order[part], len(data))
            if in_weka_order:
                listing = partial(_reshuffled, order, part, random.copy())
                random.shuffled(np.delete(order, part))
            folds.append(Fold(np.sort(order[part]), listing))
        return folds

    def _training_size(self, rows: int) -> int:
        return math.floor(rows * self.amount / 100 + 0.5)


def _percentage(text: str) -> float:
    try:
        if 0 < (share := float(text.removesuffix("%"))) < 100:
            return share
    except ValueError:
        pass
    raise SpecError(tr("A split takes a percentage between 0 and 100, as in split:66, not “{value}”.", value=text))


def _rows_outside(test: Rows, count: int) -> Rows:
    trains = np.ones(count, bool)
    trains[test] = False
    return np.flatnonzero(trains)


def _reshuffled(order: Rows, test: slice, random: JavaRandom) -> Rows:
    """WEKA shuffles each fold's training rows again, carrying on with the same generator."""
    return random.copy().shuffled(np.delete(order, test))
