"""A statistic for each group of rows, or for each cell of two groupings."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from galaxy_gui.algorithms.statistics.by_group import ByGroup
from galaxy_gui.core.data.arrays import Floats, Rows, ratio
from galaxy_gui.core.data.groups import group_columns
from galaxy_gui.core.data.spelling import NO, YES
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, LimitError, SpecError, suggestion
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.schema import Kind
from galaxy_gui.core.wording import listed
from galaxy_gui.reports.data.pivot.groups import groups_of
from galaxy_gui.reports.data.pivot.significance import GroupTest, of_counts, of_numbers

OF_ROWS = {
    "share": mark("Share"),
    "count": mark("Count"),
    "column-share": mark("Share of the column"),
    "total-share": mark("Share of all"),
}
OF_VALUES = {
    "mean": mark("Mean"),
    "median": mark("Median"),
    "sum": mark("Sum"),
    "min": mark("Minimum"),
    "max": mark("Maximum"),
    "sd": mark("Std. deviation"),
}
STATISTICS = OF_ROWS | OF_VALUES
MAX_COLUMNS, MAX_CELLS = 1000, 2_000_000
_MOST_TESTED_GROUPS = 2000


class Pivot:
    """`figures` is indexed [group of `rows`, group of `columns`]. Rows that lack any of the values are left out."""

    def __init__(
        self,
        data: Dataset,
        rows: Sequence[str],
        columns: str | None = None,
        value: str | None = None,
        statistic: str | None = None,
        bins: int | None = None,
    ) -> None:
        self.data, self.value, self.statistic = data, value, statistic or ("count" if value is None else "mean")
        keys = [*rows, *filter(None, [columns])]
        _check(keys, len(rows), value, self.statistic, bins)
        self._used = [*keys, *filter(None, [value])]
        self._is_counted = ~np.any([data.missing(name) for name in self._used], axis=0) & (data.weights > 0)
        if not self._is_counted.any():
            raise DataError(tr("No row has a value in {names}.", names=listed(self._used)))
        self.rows = groups_of(data, rows, self._is_counted, bins)
        self.columns = groups_of(data, keys[len(rows) :], self._is_counted, bins)
        self.shape = len(self.rows), len(self.columns)
        if self.shape[1] > MAX_COLUMNS or np.prod(self.shape) > MAX_CELLS:
            message = tr(
                "The table would have {rows:,} rows and {columns:,} columns, which is too many.",
                rows=self.shape[0],
                columns=self.shape[1],
            )
            raise LimitError(message)
        self.cells: Rows = np.where(self._is_counted, self.rows.numbers * self.shape[1] + self.columns.numbers, -1)
        self.value_title, self._values = self._numbers()
        self.in_cells = self.within(self.cells, int(np.prod(self.shape)))
        self.counts = self.in_cells.count.reshape(self.shape)

    def _numbers(self) -> tuple[str, Floats]:
        """Of two labels, one counts as 1, so that the mean is its rate."""
        if self.value is None:
            return "", np.zeros(len(self.data))
        attribute, column = self.data.schema[self.value], self.data.column(self.value)
        if attribute.kind is Kind.NUMERIC or self.statistic in OF_ROWS:
            return self.value, column.astype(float)
        if len(attribute.labels) != 2:
            message = tr("“{name}” holds no numbers. To count its values, give it as the columns.", name=self.value)
            raise DataError(message)
        first, second = (label.casefold() for label in attribute.labels)
        code = 0 if first in YES or second in NO else 1
        return f"{self.value} = {attribute.labels[code]}", (column == code).astype(float)

    def within(self, groups: Rows, count: int) -> ByGroup:
        return ByGroup(self._values, groups, count, self.data.given_weights)

    @cached_property
    def figures(self) -> Floats:
        if self.statistic in OF_VALUES:
            return self.in_cells.of(self.statistic).reshape(self.shape)
        return self.shared_out(self.counts)

    def shared_out(self, counts: Floats) -> Floats:
        """Counts by column, as the statistic shows them. With one column, a share is one of all rows."""
        if self.statistic == "count":
            return counts
        if self.statistic == "share" and self.columns.names:
            return ratio(counts, counts.sum(axis=-1, keepdims=True))
        return ratio(counts, self.counts.sum(axis=0 if self.statistic == "column-share" else None))

    @cached_property
    def is_rate(self) -> bool:
        return bool(np.isin(self.in_cells.values, (0, 1)).all())

    @property
    def _has_comparison(self) -> bool:
        return bool(self.columns.names) or self.statistic in OF_VALUES

    @cached_property
    def test(self) -> GroupTest | None:
        """Of counts, whether rows and columns are related. Of a value, whether it differs among the cells."""
        if self.data.is_weighted or not self._has_comparison:
            return None
        if self.statistic in OF_ROWS:
            return of_counts(self.counts)
        if self.is_rate:
            ones = np.nan_to_num(self.in_cells.of("sum"))
            return of_counts(np.column_stack([ones, self.in_cells.count - ones]))
        if np.count_nonzero(self.counts) > _MOST_TESTED_GROUPS or np.isinf(self.in_cells.values).any():
            return None
        return of_numbers(self.in_cells.each(), by_rank=self.statistic == "median")

    @cached_property
    def verdict(self) -> str:
        """The test in words, or why there is none."""
        if not self._has_comparison:
            return ""
        if self.data.is_weighted:
            return tr("The rows have weights, so no test is made.")
        return str(self.test or tr("No test fits: the groups are too few, too many or too small."))

    @cached_property
    def notes(self) -> list[str]:
        notes = []
        if lacking := [name for name in self._used if self.data.missing(name).any()]:
            count = int(np.any([self.data.missing(name) for name in lacking], axis=0).sum())
            text = tr_n(
                "{n} row with no {names} is left out.",
                "{n} rows with no {names} are left out.",
                count,
                names=listed(lacking),
            )
            notes.append(text)
        subjects = [name for name in group_columns(self.data) if name not in self._used] if self.test else []
        if self.test and (subjects or self.data.groups is not None):
            notes.append(tr("Several rows are of one subject, but the test takes them as independent: p is too low."))
        return notes


def _check(keys: list[str], rows: int, value: str | None, statistic: str, bins: int | None) -> None:
    if statistic not in STATISTICS:
        message = tr("statistic must be one of {known}, not “{value}”.", known=", ".join(STATISTICS), value=statistic)
        raise SpecError(message + suggestion(statistic, STATISTICS))
    if statistic in OF_VALUES and value is None:
        raise SpecError(tr("Give the value to take the {statistic} of.", statistic=statistic))
    if not rows or len(set(keys)) < len(keys):
        raise SpecError(tr("Choose an attribute to group by, and use each only once."))
    if bins is not None and bins < 2:
        raise SpecError(tr("bins must be at least 2."))
