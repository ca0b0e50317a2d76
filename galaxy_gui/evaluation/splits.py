"""Which rows train and which test, in WEKA's order for the same seed."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Codes, Rows
from galaxy_gui.core.data.cells import exact_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Fix, SpecError, suggestion
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.sampling.folds import deal_folds, group_leaders, with_followers
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.specs.spec_text import quoted, unquoted
from galaxy_gui.core.stored import stored

# The column whose values keep rows together. None leaves it to the data's roles, and False does without groups.
GroupChoice: TypeAlias = str | Literal[False] | None
GROUPS_KEY = " groups="


class Fold(NamedTuple):
    test: Rows
    train: Rows


@dataclass(frozen=True, eq=False)
class Folds:
    """Each trains on all the rows that it does not test. A fold is listed on demand: leave-one-out has n of n rows."""

    row_count: int
    # The rows that fold k tests are `tested[bounds[k] : bounds[k + 1]]`.
    tested: Rows
    bounds: Rows
    # A fold's training rows, if they are to come in another order than the data's. Its test rows then keep theirs.
    shuffled: Callable[[int], Rows] | None = None

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __iter__(self) -> Iterator[Fold]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, number: int) -> Fold:
        test = self.tested[self.bounds[number] : self.bounds[number + 1]]
        if self.shuffled is not None:
            return Fold(test, self.shuffled(number))
        tests = np.zeros(self.row_count, bool)
        tests[test] = True
        return Fold(np.flatnonzero(tests), np.flatnonzero(~tests))

    def of_rows(self) -> Codes:
        """The fold that tests each row, or -1."""
        numbers = np.full(self.row_count, -1, np.int32)
        numbers[self.tested] = np.repeat(np.arange(len(self)), np.diff(self.bounds))
        return numbers


@stored("test-plan")
@dataclass(frozen=True)
class TestPlan:
    """`amount` is the number of folds, or the percentage that trains. `groups` is as `evaluate` takes it."""

    __test__ = False

    method: Literal["cv", "loo", "split", "train", "file"]
    amount: float = 0
    seed: int = 1
    groups: GroupChoice = None

    @classmethod
    def parse(cls, text: str, seed: int = 1, groups: GroupChoice = None) -> "TestPlan":
        """Such as "cv:10", or "split:66 groups=patient"."""
        text, has_groups, column = text.partition(GROUPS_KEY)
        if has_groups:
            groups = False if column.strip().lower() == "none" else unquoted(column.strip())
        return replace(cls._parse_method(text, seed), groups=groups)

    @classmethod
    def _parse_method(cls, text: str, seed: int) -> "TestPlan":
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
        method = f"{self.method}:{exact_number(self.amount)}" if self.amount else self.method
        if self.groups is None or not self.holds_rows_back:
            return method
        return method + GROUPS_KEY + (quoted(self.groups) if self.groups else "none")

    @property
    def holds_rows_back(self) -> bool:
        return self.method in ("cv", "loo", "split")

    @property
    def description(self) -> str:
        if self.groups is None or not self.holds_rows_back:
            return self._method_description
        grouping = tr("by “{name}”", name=self.groups) if self.groups else tr("no groups")
        return f"{self._method_description}, {grouping}"

    @property
    def _method_description(self) -> str:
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

    def folds(self, data: Dataset, in_weka_order: bool = False) -> Folds:
        """For a test that holds rows back. Rows come in the data's order unless `in_weka_order`."""
        self.check(len(data))
        random, leaders = JavaRandom(self.seed), group_leaders(data)
        if len(leaders) < 2:
            raise DataError(tr("All rows are in one group, so none can be held back for a test."), plain_folds_fix())
        if self.method == "split":
            order, starts = with_followers(data, random.shuffled(leaders))
            nearest = abs(starts[1:-1] - self._training_size(len(data))).argmin()
            train, test = np.split(order, [starts[1 + nearest]])
            return Folds(len(data), test, np.array([0, len(test)]), (lambda _: train) if in_weka_order else None)
        count = len(data) if self.method == "loo" else int(self.amount)
        order, parts = deal_folds(data, count, random)
        shuffled = _reshuffling(order, parts, random) if in_weka_order else None
        return Folds(len(data), order, np.array([0, *(part.stop for part in parts)]), shuffled)

    def _training_size(self, rows: int) -> int:
        return math.floor(rows * self.amount / 100 + 0.5)


def plain_folds_fix() -> Fix:
    return Fix(tr("Test without groups"), options={"groups": False})


def _percentage(text: str) -> float:
    try:
        if 0 < (share := float(text.removesuffix("%"))) < 100:
            return share
    except ValueError:
        pass
    raise SpecError(tr("A split takes a percentage between 0 and 100, as in split:66, not “{value}”.", value=text))


def _reshuffling(order: Rows, parts: list[slice], random: JavaRandom) -> Callable[[int], Rows]:
    """WEKA shuffles each fold's training rows again, carrying on with the same generator."""
    generators = []
    for part in parts:
        jobs.checkpoint()
        generators.append(random.copy())
        random.shuffled(np.delete(order, part))
    return lambda number: generators[number].copy().shuffled(np.delete(order, parts[number]))
