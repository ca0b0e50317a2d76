"""Figures, tables and text."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Real
from typing import Any

from galaxy_gui.core.data.arrays import Array, Rows
from galaxy_gui.core.data.cells import readable_number, short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views.base import Selection, View

_ROWS_FOR_SPREAD = 200


def figure_text(value: Any, style: str = "", unstyled: Callable[[float], str] = short_number) -> str:
    """Text as it is, and a number in a format such as ".3f" or ".1%". None and NaN are undefined."""
    if isinstance(value, str):
        return value
    if value is None or math.isnan(value):
        return tr("undefined")
    return format(value, style) if style else unstyled(value)


@dataclass(frozen=True)
class Metric:
    """A headline number. `remark` puts it in context, as a baseline does."""

    label: str
    value: float | None
    style: str = ""
    remark: str = ""
    help: str = ""
    # Where the true value lies, with 95% confidence.
    interval: tuple[float, float] | None = None

    @property
    def text(self) -> str:
        return figure_text(self.value, self.style, readable_number)

    @property
    def interval_text(self) -> str:
        """Such as "79.1% to 81.7%", with no more digits than the interval's width bears out; or nothing."""
        if self.interval is None:
            return ""
        low, high = self.interval
        decimals = max(1 - math.floor(math.log10(high - low)), 0) if high > low else 0
        style = self.style if self.style.endswith("%") else f".{decimals}f" if decimals < 9 and high < 1e15 else ""
        return tr("{low} to {high}", low=figure_text(low, style), high=figure_text(high, style))


@dataclass(frozen=True, eq=False)
class Column:
    """`values` holds numbers or texts. With `describe`, it holds sort keys and a row's text is made on demand.

    `keys_settle_text` promises that rows with equal keys have the same text, so that an export makes it once.
    """

    heading: str
    values: Sequence[Any] | Array
    style: str = ""
    help: str = ""
    describe: Callable[[int], str] | None = None
    sort_keys: Callable[[], Array] | None = None
    is_text: bool | None = None
    # Long texts that should take a second line rather than push the next columns out of sight.
    wraps: bool = False
    keys_settle_text: bool = False

    def text(self, row: int) -> str:
        return self.describe(row) if self.describe else figure_text(self.values[row], self.style, self._readable)

    def full_text(self, row: int) -> str:
        """With the four decimals of a text report."""
        return self.describe(row) if self.describe else figure_text(self.values[row], self.style)

    @cached_property
    def _readable(self) -> Callable[[float], str]:
        first = [float(value) for value in self.values[:_ROWS_FOR_SPREAD] if isinstance(value, Real)]
        known = [value for value in first if math.isfinite(value)]
        return partial(readable_number, spread=max(known, default=0) - min(known, default=0))

    @property
    def reads_from_left(self) -> bool:
        """As words do. Unless `is_text` settles it, the first rows are looked at."""
        if self.is_text is not None:
            return self.is_text
        texts = [self.text(row) for row in range(min(len(self.values), 20))]
        starts = [text.lstrip("-+−.")[:1] for text in texts if text not in ("", tr("undefined"))]
        return not all(start.isdigit() for start in starts)


@dataclass(frozen=True, kw_only=True, eq=False)
class TableView(View):
    """`search` gives the positions of the rows that match a text, for tables too long to scan as text.

    A table of a data set's rows has their `row_ids`, and numbers them as the file did.
    """

    is_picture = False

    columns: Sequence[Column]
    emphasised: tuple[int, ...] = ()
    select: Callable[[int], Selection] | None = None
    search: Callable[[str], Array] | None = None
    search_hint: str = ""
    row_ids: Rows | None = None

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def texts(self) -> list[list[str]]:
        """The headings, and then each row's cells as they are shown."""
        rows = ([column.text(row) for column in self.columns] for row in range(len(self)))
        return [[column.heading for column in self.columns], *rows]


@dataclass(frozen=True, kw_only=True, eq=False)
class TextView(View):
    """Text laid out for a font of fixed width."""

    is_picture = False

    text: str


@dataclass(frozen=True, kw_only=True, eq=False)
class RowsView(View):
    """Rows of a data set, as they are. The last `added` columns are Galaxy's answers, and are shown first.

    `explain` gives the reasons for the answer of the row with an id.
    """

    is_picture = False

    data: Dataset
    added: int = 0
    explain: Callable[[int], Sequence[View]] | None = None
