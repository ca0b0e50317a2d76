"""Folds in which earlier rows train and later ones are tested."""

from collections.abc import Iterable

import numpy as np

from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.sampling.java_random import JavaRandom


class TimeFolds:
    """Each fold tests the rows from one cut in time to the next, and trains on all the rows before.

    Rows of equal time are never parted, and rows with no time take no part. A group with rows on both sides of a cut
    is given to one side, and its rows on the other are left out of that fold. Folds with an empty side are dropped.
    """

    def __init__(self, data: Dataset, sizes: Iterable[int], share: float, seed: int) -> None:
        """`sizes` are the wanted numbers of training rows, and `share` of the groups that span a cut are tested."""
        assert data.times is not None
        self._times, self._share = data.times, share
        self._groups = None if data.groups is None else np.unique(data.groups, return_inverse=True)[1]
        if self._groups is not None:
            self._turns = JavaRandom(seed).shuffled(np.arange(self._groups.max(initial=0) + 1))
        self._cuts = np.append(time_cuts(data.times, sizes), np.inf)
        parts = ((cut, *self._parted(cut)) for cut in range(len(self._cuts) - 1))
        self._tests = {cut: test for cut, train, test in parts if len(train) and len(test)}

    @classmethod
    def rolling(cls, data: Dataset, folds: int, seed: int) -> "TimeFolds":
        """As scikit-learn's TimeSeriesSplit: `folds` + 1 equal stretches, of which the first only trains."""
        count = timed_rows(data)
        folds = min(folds, max(count - 1, 0))
        return cls(data, count - count // (folds + 1) * np.arange(folds, 0, -1), 1 / max(folds, 2), seed)

    @property
    def tests(self) -> list[Rows]:
        return list(self._tests.values())

    def train(self, number: int) -> Rows:
        return self._parted(list(self._tests)[number])[0]

    def _parted(self, cut: int) -> tuple[Rows, Rows]:
        before = self._times < self._cuts[cut]
        after = (self._times >= self._cuts[cut]) & (self._times < self._cuts[cut + 1])
        if (groups := self._groups) is not None:
            earlier, tested = (np.bincount(groups[side], minlength=len(self._turns)) > 0 for side in (before, after))
            # The groups take turns, so that each fold tests others.
            turns = np.roll(self._turns, -round(cut * self._share * len(self._turns)))
            spanning = turns[(earlier & tested)[turns]]
            count = min(max(round(self._share * len(spanning)), 1), int(earlier.sum()) - 1)
            tested[spanning[max(count, 0) :]] = False
            before, after = before & ~tested[groups], after & tested[groups]
        return np.flatnonzero(before), np.flatnonzero(after)


def timed_rows(data: Dataset) -> int:
    return 0 if data.times is None else int(np.isfinite(data.times).sum())


def time_cuts(times: Floats, sizes: Iterable[int]) -> Floats:
    """The times that have, as nearly as can be, these numbers of rows before them. Each comes once, in order."""
    known = np.sort(times[np.isfinite(times)])
    starts, wanted = np.flatnonzero(np.diff(known)) + 1, np.fromiter(sizes, np.int64)
    if not len(starts):
        return np.empty(0)
    nearest = np.searchsorted((starts[:-1] + starts[1:]) / 2, wanted)
    return known[starts[np.unique(nearest)]]
