"""Finds the table among titles, notes, totals and blank rows."""

import math
import re
from functools import cache, cached_property

import numpy as np
import pyarrow.compute as pc

from galaxy_gui.core.data.arrays import Floats, Mask
from galaxy_gui.core.errors import FileError, Fix
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.wording import excerpt, some_of
from galaxy_gui.formats import arrow
from galaxy_gui.formats.grid.cells import Grid, Row
from galaxy_gui.formats.grid.figures import CellKinds, is_figure, is_word, sample_size
from galaxy_gui.formats.grid.numbers import NO_NUMBER, is_number
from galaxy_gui.formats.grid.numeric import read_numbers
from galaxy_gui.formats.settings import Request

COMMENT = "^([#%@;]|//|```)"
_MOST_TITLES = 100
_MOST_NOTES = 30
_MOST_ASIDES = 1000
_TOTAL = re.compile(r"(?i)(\w+ )?(totals?|totale|sum|suma|summe|gesamt|razem|ogółem|łącznie|итого|всего|合计|合計)\b.*")


def without_blank_rows(grid: Grid, request: Request) -> tuple[Grid, Mask]:
    """The filled rows among those that were asked for, and whether a blank row came before each."""
    first, last = request.options.first_row or 1, request.options.last_row or np.inf
    rows = np.flatnonzero((grid.filled > 0) & (grid.lines >= first) & (grid.lines <= last))
    if not len(rows):
        raise FileError(tr("The chosen rows are empty.") if grid.filled.any() else tr("It is empty."))
    if request.options.first_row is None and request.options.last_row is None and rows[-1] - rows[0] + 1 < len(grid):
        request.note(tr("Blank rows around the table were passed over."))
    if len(rows) < len(grid):
        grid = grid.between(rows[0], rows[-1] + 1)
        grid = grid.where(grid.filled > 0) if len(rows) < len(grid) else grid
    return grid, np.diff(rows, prepend=rows[0]) > 1


def table_within(grid: Grid, after_gap: Mask, request: Request) -> Grid:
    bounds, options = _Bounds(grid, after_gap), request.options
    start = 0 if options.first_row else bounds.start()
    stop = len(grid) if options.last_row else bounds.stop(start)
    if request.like is not None:
        # Each new row is owed an answer, so only what stands apart from the table is passed over.
        if request.trained_without_header and start and not (after_gap[start] or is_comment(grid.cell(start - 1, 0))):
            start = 0
        stop = next((row for row in range(stop, len(grid)) if after_gap[row] or bounds.is_comment(row)), len(grid))
    if not options.last_row and stop > start + 3 and (is_sum := bounds.is_total(start, stop - 1)) is not None:
        if is_sum and request.like is None:
            stop -= 1
        else:
            text = tr("The last row may be a total, and is read as data: {text}.", text=_opening(grid, stop - 1))
            request.note(text, Fix(tr("Leave it out"), reading={"last_row": int(grid.lines[stop - 2])}), doubt=is_sum)
    note_start(grid, start, request)
    if stop < len(grid):
        text = tr_n(
            "{n} row below the table was passed over: {text}.",
            "{n} rows below the table were passed over, from {text} on.",
            len(grid) - stop,
            text=_opening(grid, stop),
        )
        fix = Fix(tr("Read to the end"), reading={"last_row": int(grid.lines[-1])})
        request.note(text, fix, doubt=not after_gap[stop])
    gaps = np.flatnonzero(after_gap[start + 1 : stop]) + start + 1
    if len(gaps) and (request.like is None or grid.lengths is None):
        request.note(tr("Blank rows were passed over before these rows: {rows}.", rows=some_of(grid.lines[gaps])))
    table = grid.between(start, stop)
    if not (asides := bounds.asides(start, stop, keeps_rows=request.like is not None)):
        return table
    text = tr(
        "Titles or comments within the table were passed over in these rows: {rows}. The first is {text}.",
        rows=some_of(grid.lines[asides]),
        text=_opening(grid, asides[0]),
    )
    request.note(text)
    return table.where(~np.isin(np.arange(start, stop), asides))


def with_empty_rows(body: Grid, whole: Grid) -> Grid:
    """With the rows of missing values that `whole` has within it. An empty line is one only in a single column."""
    if whole.lengths is None or not len(body) or whole.width != body.width:
        return body
    is_empty = (whole.filled == 0) & ((whole.lengths > 1) | (whole.width == 1))
    top = whole.lines[(whole.filled > 0) & (whole.lines < body.lines[0])].max(initial=0)
    is_empty &= (whole.lines > top) & (whole.lines < body.lines[-1])
    return whole.where(np.isin(whole.lines, body.lines) | is_empty) if is_empty.any() else body


def is_comment(cell: str | None) -> bool:
    return bool(re.match(COMMENT, cell or "")) and cell not in NO_NUMBER


def note_start(grid: Grid, start: int, request: Request) -> None:
    request.found["first_row"] = int(grid.lines[start])
    if start:
        text = tr_n(
            "{n} row above the table was passed over: {text}.",
            "{n} rows above the table were passed over, from {text} on.",
            start,
            text=_opening(grid, 0),
        )
        request.note(text, Fix(tr("Read from the top"), reading={"first_row": int(grid.lines[0])}))


def _opening(grid: Grid, row: int) -> str:
    return excerpt(" ".join(filter(None, grid.row(row))))


class _Bounds:
    def __init__(self, grid: Grid, after_gap: Mask) -> None:
        self._grid, self._after_gap, self._filled = grid, after_gap, grid.filled
        counts = np.sort(self._filled[:5000])
        self._full = int(counts[math.ceil(0.8 * (len(counts) - 1))])
        self._row = cache(grid.row)

    @cached_property
    def _figures(self) -> list[int]:
        full = np.flatnonzero(self._filled[:5000] >= self._full)
        middle = int(full[len(full) // 2])
        rows = slice(middle, middle + sample_size(self._grid))
        glance = CellKinds(self._grid.between(rows.start, rows.stop))
        return glance.figure_columns(2 * self._filled[rows] > self._full).tolist()

    def _has_figures(self, position: int) -> bool:
        row = self._row(position)
        return any(is_figure(row[column]) or row[column] == "?" for column in self._figures)

    def _is_header(self, position: int) -> bool:
        row = self._row(position)
        if self._filled[position] < self._full - (row[0] is None):
            return False
        words = CellKinds(self._grid.between(position, position + 1)).is_word[self._figures].sum()
        return bool(2 * words > len(self._figures))

    def _is_sparse(self, position: int) -> bool:
        return bool(self._filled[position] < self._full and self._filled[position] <= max(self._full // 2, 1))

    def is_comment(self, position: int) -> bool:
        """A row of data may start as one does, with #ff0000 or @anna."""
        if not is_comment(self._grid.cell(position, 0)):
            return False
        cells = [self._row(position)[column] for column in self._figures]
        return not (cells and self._filled[position] >= self._full and all(map(is_figure, cells)))

    def start(self) -> int:
        reach = min(_MOST_TITLES, len(self._grid) - 1)
        start = 0
        while start < reach and self._is_title(start):
            start += 1
        if start and self._heads_groups(start - 1):
            return start - 1
        if self._heads_groups(start):
            return start
        if not self.is_comment(start) and not self._after_gap[start + 1 : start + 2].any() and self._is_header(start):
            return start
        # Wordier titles are told from data only by the header that follows them.
        for position in range(start + 1, min(start + _MOST_NOTES, reach)):
            is_set_off = self._after_gap[position] or self.is_comment(position - 1)
            if (is_set_off or self._filled[start:position].max() < self._full) and self._is_header(position):
                return position - self._heads_groups(position - 1)
            if (
                self._filled[position] >= self._full
                and self._has_figures(position)
                and not self._after_gap[position + 1]
            ):
                break
        return start

    def _heads_groups(self, position: int) -> bool:
        if position + 2 >= len(self._grid) or self._after_gap[position + 1]:
            return False
        return heads_groups(self._row(position), self._row(position + 1), self._figures)

    def _is_title(self, position: int) -> bool:
        if self.is_comment(position) and (self._filled[position] != self._full or self.is_comment(position + 1)):
            return self._full > 1
        if self._full == 1:
            return position == 0 and bool(self._after_gap[1]) and is_word(_first(self._row(1)))
        return self._is_sparse(position) and not self._has_figures(position) and not self._is_short_header(position)

    def _is_short_header(self, position: int) -> bool:
        """R leaves the column of row names without a name."""
        row = self._row(position)
        return self._full == 2 and row[0] is None and row[1] is not None and self._has_figures(position + 1)

    def stop(self, start: int) -> int:
        end = len(self._grid)
        lowest = max(start + 2, end - _MOST_NOTES)
        stop = end
        while stop > lowest and self._is_note(stop - 1):
            stop -= 1
        # Past a blank row, notes may hold figures.
        for position in reversed(range(lowest, stop)):
            if self._filled[position] >= self._full or not is_word(_first(self._row(position))):
                break
            if self._after_gap[position] and not self._recurs(position):
                stop = position
        return end if stop < end and not self._after_gap[stop] and self._are_usual(start, stop) else stop

    def asides(self, start: int, stop: int, keeps_rows: bool) -> list[int]:
        """The rows within the table that are comments or the titles of sections."""
        lengths, header, found = self._grid.lengths, self._row(start), list[int]()
        is_short = np.zeros(len(self._grid), bool) if lengths is None else lengths < lengths[start]
        is_lone = (self._filled == 1) & (self._full > 1)
        if is_short.any():
            is_short &= arrow.as_numpy(arrow.whole(pc.match_substring_regex(self._grid.column(0), r"^#(\D|$)")))
        lone = (np.flatnonzero((is_lone & ~is_short)[start + 1 : stop - 1]) + start + 1).tolist()
        # Headings stand out where one opens the table and every other row is full.
        are_headings = len(lone) > 1 and lone[0] == start + 1 and len(self._figures) > 1
        are_headings &= np.count_nonzero(self._filled[start:stop] < self._full) == len(lone)
        for position in reversed(lone if len(lone) <= min(_MOST_ASIDES, (stop - start) / 3) else []):
            column, cell = next((at, cell) for at, cell in enumerate(self._row(position)) if cell)
            if not is_word(cell):
                continue
            is_set_off = self._after_gap[position] and not self._after_gap[position + 1 :].all()
            leads_on = self._row(position + 1) == header or found[-1:] == [position + 1]
            stands_out = self._full > 2 and (is_set_off or are_headings or column in self._figures)
            if leads_on or (stands_out and not keeps_rows):
                found.append(position)
        return sorted(found + (np.flatnonzero(is_short[start:stop]) + start).tolist())

    def _is_note(self, position: int) -> bool:
        if self._full == 1:
            return False
        is_aside = self._is_sparse(position) or (self.is_comment(position) and self._filled[position] != self._full)
        has_words = is_aside and any(map(is_word, self._row(position)))
        return has_words and not self._has_figures(position) and not self._recurs(position)

    def _are_usual(self, start: int, stop: int) -> bool:
        """Whether the table itself has rows as empty as those after it."""
        return bool(np.mean(self._filled[start:stop] <= self._filled[stop:].max()) > 0.05)

    def is_total(self, start: int, position: int) -> bool | None:
        """Whether the row's numbers are the sums of their columns. None if nothing suggests that they might be."""
        row = self._row(position)
        is_named = any(_TOTAL.fullmatch(cell or "") for cell in row[:3])
        columns = [column for column in self._figures if is_number(row[column] or "")][:20]
        may_be_unnamed = len(columns) > 1 and start + 4 < position < 5000 and not is_figure(row[0])
        if not columns or not (is_named or may_be_unnamed) or (row[0] and self._recurs(position)):
            return None
        numbers = self._grid.only(columns).between(start, position + 1)
        sums = np.any([[_ends_in_sum(read.values) for read in read_numbers(numbers, mark)] for mark in ".,"], axis=0)
        # Beside its sums, a row that is named a total may have means and shares.
        return bool(sums.any()) if is_named else bool(sums.all()) or None

    def _recurs(self, position: int) -> bool:
        """Whether the row's first cell is a label that its column also has earlier."""
        row = self._row(position)
        cell = _first(row)
        return bool(self._grid.only([row.index(cell)]).repeats([cell])[0, :position].any())


def _ends_in_sum(values: Floats) -> bool:
    """But for rounding. The first value may be a year in the header."""
    parts, total = np.nan_to_num(values[:-1], posinf=0, neginf=0), values[-1]
    is_near = any(math.isclose(parts[first:].sum(), total, rel_tol=0.005) for first in (0, 1))
    return bool(is_near and np.count_nonzero(parts[1:]) > 1 and total not in (0, parts[1:].max()))


def heads_groups(upper: Row, lower: Row, figures: list[int]) -> bool:
    """Whether the upper row names groups of columns, each once at its left, and the lower row their members."""
    if not figures or any(is_figure(lower[column]) for column in figures) or is_comment(upper[0]):
        return False
    named = [at for at, cell in enumerate(upper) if cell]
    members = [at for at in range(named[0], len(upper)) if lower[at] and not upper[at]]
    if len(named) < 2 or not members or not all(lower[at - 1] for at in members):
        return False
    if not all(is_word(upper[at]) or re.fullmatch(r"(19|20)\d\d", upper[at] or "") for at in named):
        return False
    # Names that are complete without it have only a title above them.
    names = [cell for cell in lower if cell]
    return len(set(names)) < len(names) or any(lower[at] in (None, upper[at]) for at in named)


def _first(row: Row) -> str:
    return next(filter(None, row))
