"""Gives each column of cells its type."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from galaxy_gui.core.arrays import Array, Rows
from galaxy_gui.core.jobs import stage
from galaxy_gui.core.parallel import each_column
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.formats.grid.cells import Grid, spread
from galaxy_gui.formats.grid.dates import Dates, is_date, read_dates
from galaxy_gui.formats.grid.labels import Labels
from galaxy_gui.formats.grid.numbers import (
    NO_NUMBER,
    Parsed,
    are_codes,
    are_half_numbers,
    is_number,
    likelier_mark,
    read_numbers,
    readings,
)
from galaxy_gui.formats.settings import Request

LEAST_SHARE = 0.95
_SAMPLE = 32


@dataclass
class Column:
    """A column that has been read, with whatever about the reading the user should be told."""

    attribute: Attribute
    values: Array
    is_guessed: bool = True
    cells: pa.ChunkedArray | None = None
    sample: list[str] = field(default_factory=list)
    # For numbers and dates, the cells that became missing. For labels, those that kept it from being numeric.
    strays: Rows = field(default_factory=lambda: np.empty(0, np.int64))
    mark: str = ""
    mark_is_doubtful: bool = False
    labels: Labels | None = None
    dates: Dates | None = None

    @property
    def name(self) -> str:
        return self.attribute.name


def read_columns(grid: Grid, attributes: Sequence[Attribute | str], request: Request) -> list[Column]:
    """`attributes` has a name where the type is to be guessed, and an Attribute where the file declares it."""
    readers = [
        _ColumnReader(cells, attribute, grid.decimals.get(position), request)
        for position, (cells, attribute) in enumerate(zip(grid.columns, attributes, strict=True))
    ]
    with stage(0, 0.7):
        each_column(_ColumnReader.try_numbers, readers, len(grid))
    marks = [mark for reader in readers if len(reader.numbers) == 1 and reader.is_numeric for mark in reader.numbers]
    points, commas = marks.count("."), marks.count(",")
    file_mark = None if points == commas else "." if points > commas else ","
    with stage(0.7, 1):
        return each_column(lambda reader: reader.column(file_mark), readers, len(grid))


class _ColumnReader:
    def __init__(self, cells: pa.ChunkedArray, declared: Attribute | str, mark: str | None, request: Request) -> None:
        self._cells, self._mark, self._request = cells, mark, request
        self._name = declared if isinstance(declared, str) else declared.name
        self._expected = request.expected(self._name) or (None if isinstance(declared, str) else declared)
        self._sample: list[str] = []
        self.numbers: dict[str, Parsed] = {}
        self.is_numeric = False

    def try_numbers(self) -> None:
        if self._expected is not None and self._expected.is_coded:
            return
        self._sample = [text for text in spread(self._cells, _SAMPLE) if text not in NO_NUMBER]
        if self._expected is not None:
            self.is_numeric = self._expected.kind is Kind.NUMERIC
        if self.is_numeric or (self._expected is None and are_half_numbers(self._sample)):
            if self._mark is None:
                self.numbers = readings(self._cells, self._sample, self._request.options.decimal)
            else:
                # Numbers that were stored as numbers say nothing of how the file's author types them.
                self.numbers = {"": read_numbers(self._cells, self._mark)}
            best = next(iter(self.numbers.values()))
            self.is_numeric |= best.share >= LEAST_SHARE and self._may_be_numbers(best)

    def _may_be_numbers(self, parsed: Parsed) -> bool:
        if not parsed.count:
            # With no numbers beside them, None and "-" are labels.
            return not Labels.of(self._cells, bool(self._request.options.exact_labels)).labels
        if are_codes(self._cells, parsed.values):
            self.numbers = {}
        return bool(self.numbers)

    def column(self, file_mark: str | None) -> Column:
        column = self._numeric(file_mark) if self.is_numeric else self._dated() or self._labelled()
        if self._expected is not None:
            column.attribute = replace(column.attribute, role=self._expected.role, scale=self._expected.scale)
        column.is_guessed, column.cells, column.sample = self._expected is None, self._cells, self._sample
        return column

    def _numeric(self, file_mark: str | None) -> Column:
        mark, is_doubtful = next(iter(self.numbers)), len(self.numbers) > 1 and file_mark is None
        if len(self.numbers) > 1:
            point, comma = self.numbers["."].values, self.numbers[","].values
            mark = file_mark or likelier_mark(point, comma, self._request.found.get("separator"))
        parsed = self.numbers[mark]
        attribute = Attribute(self._name)
        return Column(attribute, parsed.values, strays=parsed.strays, mark=mark, mark_is_doubtful=is_doubtful)

    def _dated(self) -> Column | None:
        if self._expected is None:
            if 2 * sum(map(is_date, self._sample)) <= len(self._sample):
                return None
        elif self._expected.kind is not Kind.DATE:
            return None
        is_american = self._request.found.get("separator") == "," and any("/" in text for text in self._sample)
        trained_order = None if self._expected is None else self._expected.day_first
        usual_order = not is_american if trained_order is None else trained_order
        dates = read_dates(
            self._cells, self._request.options.day_first, usual_order, is_known=self._expected is not None
        )
        if self._expected is None and dates.parsed.share < LEAST_SHARE:
            return None
        order = dates.shown_order if dates.day_first is None else dates.day_first
        return Column(
            Attribute(self._name, Kind.DATE, day_first=order),
            dates.parsed.values,
            strays=dates.parsed.strays,
            dates=dates,
        )

    def _labelled(self) -> Column:
        expected, exact = self._expected, bool(self._request.options.exact_labels)
        labels = Labels.of(self._cells, exact, expected.labels if expected else ())
        kind = expected.kind if expected else Kind.TEXT if labels.are_text else Kind.NOMINAL
        if kind is not Kind.TEXT and expected is not None and expected.labels:
            labels.align(expected)
        elif kind is not Kind.TEXT:
            if not exact:
                labels.normalize()
                labels.merge_cases()
            if all(map(is_number, labels.labels[:_SAMPLE])):
                labels.sort_numbers()
        column = Column(Attribute(self._name, kind, tuple(labels.labels)), labels.codes, labels=labels)
        numbers = next(iter(self.numbers.values()), None)
        return replace(column, strays=numbers.strays) if numbers and numbers.share > 0.6 else column
