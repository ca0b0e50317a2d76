"""The statistics of one column within groups of rows."""

from functools import cached_property

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats, Rows, ratio
from galaxy_gui.core.data.keys import first_rows, key_numbers, values_at
from galaxy_gui.core.dataset import is_missing


class ByGroup:
    """Each statistic has a value for each of `count` groups, which is missing if the group has no known value.

    `groups` numbers the rows, with -1 for none. A row counts as many times as its weight.
    """

    def __init__(self, column: Array, groups: Rows, count: int, weights: Floats | None = None) -> None:
        known = (groups >= 0) & ~is_missing(column) & (True if weights is None else weights > 0)
        self.values, self.groups, self._count = column[known], groups[known], count
        self._weights = None if weights is None else weights[known]

    def of(self, statistic: str) -> Array:
        jobs.checkpoint()
        with np.errstate(all="ignore"):
            found: Array = getattr(self, statistic)
        return found

    def _total(self, values: Floats) -> Floats:
        weighted = values if self._weights is None else values * self._weights
        return np.bincount(self.groups, weighted, self._count).astype(float)

    @cached_property
    def count(self) -> Floats:
        return np.bincount(self.groups, self._weights, self._count).astype(float)

    @property
    def sum(self) -> Floats:
        return np.where(self.count > 0, self._total(self.values), np.nan)

    @cached_property
    def mean(self) -> Floats:
        # Counted from one of the values, so that the mean of equal ones is exact.
        start = np.nan_to_num(self.first, posinf=0, neginf=0)
        return start + ratio(self._total(self.values - start[self.groups]), self.count)

    @cached_property
    def sd(self) -> Floats:
        return np.sqrt(ratio(self._total((self.values - self.mean[self.groups]) ** 2), (self.count - 1).clip(0)))

    @property
    def min(self) -> Floats:
        return self._extreme(np.fmin)

    @property
    def max(self) -> Floats:
        return self._extreme(np.fmax)

    def _extreme(self, pick: np.ufunc) -> Floats:
        found = np.full(self._count, np.nan)
        pick.at(found, self.groups, self.values)
        return found

    @property
    def first(self) -> Array:
        return values_at(self.values, first_rows(self.groups, self._count))

    @property
    def last(self) -> Array:
        return values_at(self.values[::-1], first_rows(self.groups[::-1], self._count))

    @property
    def median(self) -> Floats:
        return self.quantile(0.5)

    def quantile(self, share: float) -> Floats:
        """Between two values, it lies on the line that joins them, as in numpy and spreadsheets."""
        order, ends = self._order, self._ends
        weight_through = np.arange(1.0, len(order) + 1) if self._weights is None else self._weights[order].cumsum()
        whole, part = np.divmod((self.count - 1).clip(0) * share, 1)
        before = np.append(0, weight_through)[ends[:-1]]
        places = (np.searchsorted(weight_through, before + whole + step, "right") for step in (0, 1))
        rows = (np.where(self.count > 0, np.minimum(place, ends[1:] - 1), -1) for place in places)
        low, high = (values_at(self._sorted, each) for each in rows)
        return np.where((part > 0) & (high > low), low * (1 - part) + high * part, low)

    def each(self) -> list[Floats]:
        """Each group's values, rising."""
        return np.split(self._sorted, self._ends[1:-1])

    @cached_property
    def _ends(self) -> Rows:
        return np.append(0, np.bincount(self.groups, minlength=self._count).cumsum())

    @cached_property
    def _order(self) -> Rows:
        rising = np.argsort(self.values)
        jobs.checkpoint()
        # Up to 16 bits, numpy's stable sort takes linear time.
        return rising[np.argsort(self.groups[rising].astype(np.min_scalar_type(self._count)), kind="stable")]

    @cached_property
    def _sorted(self) -> Floats:
        return self.values[self._order]

    @cached_property
    def _pairs(self) -> tuple[Rows, Floats]:
        """For each pair of a group and a value, in order: a row that has it, and its weight."""
        pairs, count = key_numbers([self.groups, self.values])
        return first_rows(pairs, count), np.bincount(pairs, self._weights, count).astype(float)

    @property
    def distinct(self) -> Floats:
        return np.bincount(self.groups[self._pairs[0]], minlength=self._count).astype(float)

    @property
    def mode(self) -> Array:
        """Of values that tie, the lowest."""
        rows, weights = self._pairs
        best = rows[weights == ByGroup(weights, self.groups[rows], self._count).max[self.groups[rows]]]
        return values_at(self.values[best], first_rows(self.groups[best], self._count))
