"""Which rows train and which test, in WEKA's order for the same seed."""

import math
import re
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
from galaxy_gui.core.sampling.time_folds import TimeFolds, time_cuts, timed_rows
from galaxy_gui.core.specs.spec_text import quoted, unquoted
from galaxy_gui.core.stored import stored

# The column whose values keep rows together. None leaves it to the data's roles, and False does without groups.
GroupChoice: TypeAlias = str | Literal[False] | None
MOST_TIME_FOLDS = 1000
# As an order in time, unless a column has this name: the order in which the rows stand.
ROW_ORDER = "rows"
_KEYWORD = re.compile(r"""\s(groups|order)=("(?:[^"\\]|\\.)*"|.*?)\s*(?=\s(?:groups|order)=|\Z)""", re.DOTALL)


class Fold(NamedTuple):
    test: Rows
    train: Rows


@dataclass(frozen=True, eq=False)
class Folds:
    """Each trains on all the rows that it does not test, unless they are `by_time`.

    A fold is listed on demand: leave-one-out has n of n rows.
    """

    row_count: int
    # The rows that fold k tests are `tested[bounds[k] : bounds[k + 1]]`.
    tested: Rows
    bounds: Rows
    # A fold's training rows, if they are not all the others in the data's order. Its test rows then keep their order.
    trains: Callable[[int], Rows] | None = None
    by_time: bool = False

    @classmethod
    def in_time(cls, rows: int, folds: TimeFolds) -> "Folds":
        tested = np.concatenate([np.empty(0, np.int64), *folds.tests])
        return cls(rows, tested, np.cumsum([0, *map(len, folds.tests)]), folds.train, by_time=True)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __iter__(self) -> Iterator[Fold]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, number: int) -> Fold:
        test = self.tested[self.bounds[number] : self.bounds[number + 1]]
        if self.trains is not None:
            return Fold(test, self.trains(number))
        tests = np.zeros(self.row_count, bool)
        tests[test] = True
        return Fold(np.flatnonzero(tests), np.flatnonzero(~tests))

    def reordered(self, arrange: Callable[[Rows], Rows]) -> "Folds":
        """The same folds, each with its training rows in another order."""
        return replace(self, trains=lambda number: arrange(self[number].train))

    def of_rows(self) -> Codes:
        """The fold that tests each row, or -1."""
        numbers = np.full(self.row_count, -1, np.int32)
        numbers[self.tested] = np.repeat(np.arange(len(self)), np.diff(self.bounds))
        return numbers


def inner_folds(data: Dataset, count: int, seed: int, shuffled: bool = True) -> Folds:
    """The folds of a search inside a learner, which follow the run's groups and order in time. There may be none."""
    if data.times is not None:
        return Folds.in_time(len(data), TimeFolds.rolling(data, count, seed))
    order, parts = deal_folds(data, count, JavaRandom(seed) if shuffled else None)
    bounds = np.array([0, *(part.stop for part in parts if len(parts) > 1)])
    return Folds(len(data), order[: bounds[-1]], bounds, lambda number: np.delete(order, parts[number]))


def method_of(text: str) -> str:
    """A test's spec without its keywords."""
    return _KEYWORD.sub("", text)


@stored("test-plan")
@dataclass(frozen=True)
class TestPlan:
    """`amount` is the number of folds, or the percentage that trains. `groups` and `order` are as in `evaluate`."""

    __test__ = False

    method: Literal["cv", "loo", "split", "time", "train", "file"]
    amount: float = 0
    seed: int = 1
    groups: GroupChoice = None
    order: str = ""

    @classmethod
    def parse(cls, text: str, seed: int = 1, groups: GroupChoice = None, order: str | None = None) -> "TestPlan":
        """Such as "cv:10", "split:66 groups=patient" or "time:5 order=date"."""
        for key, column in _KEYWORD.findall(text):
            if key == "order":
                order = unquoted(column.strip())
            else:
                groups = False if column.strip().lower() == "none" else unquoted(column.strip())
        plan = replace(cls._parse_method(method_of(text), seed), groups=groups, order=order or "")
        if not order and text.strip().lower().startswith("time"):
            raise SpecError(
                tr("A test by time needs the column that orders the rows, as in order=date; or order=rows.")
            )
        if order and plan.method in ("cv", "loo"):
            raise SpecError(tr("Cross-validation mixes earlier and later rows. With an order, use time:5 or split:66."))
        return plan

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
            case "time", _ if not amount.endswith("%"):
                if not (amount or "5").isdecimal() or len(amount) > 4 or not 1 <= int(amount or "5") <= MOST_TIME_FOLDS:
                    message = tr("A test by time takes from 1 to {limit} folds, as in time:5, not “{test}”.")
                    raise SpecError(message.format(limit=MOST_TIME_FOLDS, test=text))
                return cls("time", int(amount or "5"), int(seed))
            case "split" | "time", _:
                return cls("split", _percentage(amount or "66"), int(seed))
            case "loo", "":
                return cls("loo", 0, int(seed))
            case "train", "":
                return cls("train", 0, int(seed))
        message = tr("“{test}” is not a test. Use cv:10, loo, split:66, time:5, train or another data set.", test=text)
        raise SpecError(message + suggestion(text, ("cv:10", "loo", "split:66", "time:5", "train")))

    @property
    def spec(self) -> str:
        method = f"{self.method}:{exact_number(self.amount)}" if self.amount else self.method
        method += f" order={quoted(self.order)}" if self.order else ""
        if self.groups is None or not self.holds_rows_back:
            return method
        return f"{method} groups=" + (quoted(self.groups) if self.groups else "none")

    @property
    def holds_rows_back(self) -> bool:
        return self.method in ("cv", "loo", "split", "time")

    @property
    def is_by_time(self) -> bool:
        return self.holds_rows_back and bool(self.order)

    @property
    def description(self) -> str:
        if self.groups is None or not self.holds_rows_back:
            return self._method_description
        grouping = tr("by “{name}”", name=self.groups) if self.groups else tr("no groups")
        return f"{self._method_description}, {grouping}"

    @property
    def _method_description(self) -> str:
        if self.method == "time":
            return tr_n(
                "{n} fold in the order of “{name}”",
                "{n} folds in the order of “{name}”",
                int(self.amount),
                name=self.order,
            )
        if self.is_by_time:
            share = exact_number(self.amount)
            return tr("the first {share}% by “{name}” to train, the rest to test", share=share, name=self.order)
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
        if self.is_by_time:
            return self._time_folds(data)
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

    def _time_folds(self, data: Dataset) -> Folds:
        if data.times is None:
            raise SpecError(tr("Only a learner's own test can go by time. Leave out the order."))
        if not len(time_cuts(data.times, [0])):
            raise DataError(
                tr("“{name}” needs two different values, to tell earlier rows from later.", name=self.order)
            )
        if self.method == "time":
            folds = TimeFolds.rolling(data, int(self.amount), self.seed)
        else:
            folds = TimeFolds(data, [self._training_size(timed_rows(data))], 1 - self.amount / 100, self.seed)
        if not folds.tests:
            raise DataError(tr("No later rows are left to test once groups are kept together."), plain_folds_fix())
        return Folds.in_time(len(data), folds)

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
