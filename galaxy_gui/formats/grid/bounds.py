"""Finds the table among titles, notes and blank rows."""

import math
import re
from functools import cache, cached_property
from itertools import takewhile

import numpy as np
import pyarrow.compute as pc

from galaxy_gui.core.arrays import Mask
from galaxy_gui.core.errors import FileError, Fix
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.wording import excerpt, some_of
from galaxy_gui.formats import arrow
from galaxy_gui.formats.grid.cells import Grid, Row
from galaxy_gui.formats.grid.figures import Glance, is_figure, is_word, sample_size
from galaxy_gui.formats.grid.numbers import NO_NUMBER
from galaxy_gui.formats.settings import Request

COMMENT = "^([#%@]|//)"
_MOST_TITLES = 100
_MOST_NOTES = 30
_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|suma|razem|ogółem|łącznie):?")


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
    _note_start(grid, start, request)
    if stop < len(grid):
        text = tr_n(
            "{n} row below the table was passed over: {text}.",
            "{n} rows below the table were passed over, from {text} on.",
            len(grid) - stop,
            text=_opening(grid, stop),
        )
        fix = Fix(tr("Read to the end"), reading={"last_row": int(grid.lines[-1])})
        request.note(text, fix, doubt=not after_gap[stop])
    if len(gaps := np.flatnonzero(after_gap[start + 1 : stop]) + start + 1):
        request.note(tr("Blank rows were passed over before these rows: {rows}.", rows=some_of(grid.lines[gaps])))
    return _without_comments(grid.between(start, stop) if stop - start < len(grid) else grid, request)


def _without_comments(grid: Grid, request: Request) -> Grid:
    """Short lines within the table that start with #."""
    if grid.lengths is None or not np.any(is_short := grid.lengths < grid.lengths[0]):
        return grid
    comments = is_short & arrow.as_numpy(arrow.whole(pc.match_substring_regex(grid.column(0), r"^#(\D|$)")))
    if not comments.any():
        return grid
    request.note(tr("Comments were passed over in these rows: {rows}.", rows=some_of(grid.lines[comments])))
    return grid.where(~comments)


def below_titles(grid: Grid, after_gap: Mask, request: Request) -> Grid:
    """A basket may be as short as a title, so only comments and a line that stands apart are taken for titles."""
    start = 0
    if request.options.first_row is None:
        opening = grid.column(0)[: min(_MOST_TITLES, len(grid) - 1)].to_pylist()
        start = len(list(takewhile(is_comment, opening)))
        if start == 0 and after_gap[1:2].any() and not after_gap[2:].any() and not _recurs_anywhere(grid):
            start = 1
    _note_start(grid, start, request)
    return grid.between(start)


def _recurs_anywhere(grid: Grid) -> bool:
    return bool(grid.repeats([_first(grid.row(0))] * grid.width)[:, 1:].any())


def is_comment(cell: str | None) -> bool:
    return bool(re.match(COMMENT, cell or "")) and cell not in NO_NUMBER


def _note_start(grid: Grid, start: int, request: Request) -> None:
    request.found["first_row"] = int(grid.lines[start])
    if start:
        text = tr_n(
            "{n} row above the table was passed over: {text}.",
            "{n} rows above the table were passed over, from {text} on.",
            start,
            text=_opening(grid, 0),
        )
        request.note(text, Fix(tr("Read from the top"), reading={"first_row": int(grid.lines[0])}))


def without_repeated_header(body: Grid, header: Row, request: Request) -> Grid:
    """Files that were joined end to end repeat it."""
    first = header.index(_first(header))
    (repeats,) = body.only([first]).repeats([header[first]])
    if repeats.any():
        repeats[repeats] = body.where(repeats).repeats(header)[[name is not None for name in header]].all(axis=0)
    if not repeats.any():
        return body
    request.note(
        tr("The header is repeated in these rows, which were passed over: {rows}.", rows=some_of(body.lines[repeats]))
    )
    return body.where(~repeats)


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
        glance = Glance(self._grid.between(rows.start, rows.stop))
        return glance.figure_columns(2 * self._filled[rows] > self._full).tolist()

    def _has_figures(self, position: int) -> bool:
        row = self._row(position)
        return any(is_figure(row[column]) or row[column] == "?" for column in self._figures)

    def _is_header(self, position: int) -> bool:
        row = self._row(position)
        if self._filled[position] < self._full - (row[0] is None):
            return False
        words = Glance(self._grid.between(position, position + 1)).is_word[self._figures].sum()
        return bool(2 * words > len(self._figures))

    def _is_sparse(self, position: int) -> bool:
        return bool(self._filled[position] < self._full and self._filled[position] <= max(self._full // 2, 1))

    def _is_comment(self, position: int) -> bool:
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
        if not self._is_comment(start) and not self._after_gap[start + 1 : start + 2].any() and self._is_header(start):
            return start
        # Wordier titles are told from data only by the header that follows them.
        for position in range(start + 1, min(start + _MOST_NOTES, reach)):
            is_set_off = self._after_gap[position] or self._is_comment(position - 1)
            if (is_set_off or self._filled[start:position].max() < self._full) and self._is_header(position):
                return position
            if (
                self._filled[position] >= self._full
                and self._has_figures(position)
                and not self._after_gap[position + 1]
            ):
                break
        return start

    def _is_title(self, position: int) -> bool:
        if self._is_comment(position) and (self._filled[position] != self._full or self._is_comment(position + 1)):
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
        if stop < end and not self._after_gap[stop] and self._are_usual(start, stop):
            return end
        return stop - 1 if stop > start + 2 and self._is_total(stop - 1) else stop

    def _is_note(self, position: int) -> bool:
        if self._full == 1:
            return False
        is_aside = self._is_sparse(position) or (self._is_comment(position) and self._filled[position] != self._full)
        has_words = is_aside and any(map(is_word, self._row(position)))
        return has_words and not self._has_figures(position) and not self._recurs(position)

    def _are_usual(self, start: int, stop: int) -> bool:
        """Whether the table itself has rows as empty as those after it."""
        return bool(np.mean(self._filled[start:stop] <= self._filled[stop:].max()) > 0.05)

    def _is_total(self, position: int) -> bool:
        is_named = _TOTAL.fullmatch(_first(self._row(position)))
        return bool(is_named) and self._has_figures(position) and not self._recurs(position)

    def _recurs(self, position: int) -> bool:
        """Whether the row's first cell is a label that its column also has earlier."""
        row = self._row(position)
        cell = _first(row)
        return bool(self._grid.only([row.index(cell)]).repeats([cell])[0, :position].any())


def _first(row: Row) -> str:
    return next(filter(None, row))
