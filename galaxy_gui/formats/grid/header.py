"""Decides whether a table's first row holds names."""

import re
from itertools import pairwise

import numpy as np

from galaxy_gui.core.errors import Fix
from galaxy_gui.core.i18n import tr
from galaxy_gui.formats.grid.bounds import without_repeated_header
from galaxy_gui.formats.grid.cells import Grid, Row
from galaxy_gui.formats.grid.figures import Glance, is_figure, is_word, sample_size
from galaxy_gui.formats.settings import Request

_RULE = re.compile(r":?[-=–—]+:?")
_UNIT = re.compile(r"[(\[]\D.*[)\]]|\[-\]")


def split_header(grid: Grid, request: Request) -> tuple[Row | None, Grid]:
    """The names, if there are any, and the rows of data."""
    top = grid.between(0, 1 + sample_size(grid))
    first, glance = top.row(0), Glance(top)
    figures = glance.figure_columns(slice(1, None)).tolist()
    has_header = request.options.header
    if has_header is None:
        has_header = _guess(grid, first, glance, figures, request)
    request.found["header"] = has_header
    if not has_header:
        return None, grid
    body = grid.between(1)
    if glance.is_word[figures, 0].any():
        body = without_repeated_header(body, first, request)
    if figures and len(body) > 1 and _is_second_header(body.row(0), figures):
        text = tr(
            "Row {row} has no numbers, unlike the rest, and was passed over as part of the header.", row=body.lines[0]
        )
        fix = Fix(tr("Take the names from it"), reading={"first_row": int(body.lines[0])})
        request.note(text, fix, doubt=True)
        body = body.between(1)
    return first, body


def _is_second_header(row: Row, figures: list[int]) -> bool:
    """A rule, a row of units, or the names under a row of groups."""
    if all(_RULE.fullmatch(cell) for cell in row if cell):
        return True
    if any(is_figure(row[column]) for column in figures):
        return False
    words = sum(is_word(row[column]) for column in figures)
    return any(_UNIT.fullmatch(row[column] or "") for column in figures) or (words > 1 and 2 * words >= len(figures))


def _guess(grid: Grid, first: Row, glance: Glance, figures: list[int], request: Request) -> bool:
    named = [cell for cell in first if cell is not None]
    if request.like and 2 * sum(request.counterpart(name) is not None for name in named) > len(named):
        return True
    if len(grid) == 1 and glance.is_word.any():
        return True
    judged = np.array(figures, int) if len(grid) > 1 else np.arange(grid.width)
    words, numbers = glance.is_word[judged, 0].sum(), [first[at] or "" for at in judged[glance.is_figure[judged, 0]]]
    if words and words >= len(numbers):
        return True
    if not words and not numbers:
        if 2 * _recurring(grid, first) >= len(named):
            return _data(tr("The file is all text. Its first row recurs below, so it is read as data."), True, request)
        return _names(tr("The file is all text. Its first row is read as the names of the columns."), request)
    if words or _is_series(numbers, grid.rows(1, 1 + sample_size(grid)), figures):
        return _names(tr("The first row holds numbers, and is read as the names of the columns."), request)
    return _data(tr("The file has no header, so the names of the columns are made up."), False, request)


def _names(text: str, request: Request) -> bool:
    request.note(text, Fix(tr("Read it as data"), reading={"header": False}), doubt=True)
    return True


def _data(text: str, doubt: bool, request: Request) -> bool:
    request.note(text, Fix(tr("Take names from the first row"), reading={"header": True}), doubt)
    return False


def _recurring(grid: Grid, first: Row) -> int:
    """How many cells of the first row come again in their columns."""
    return int(grid.between(0, 100_000).repeats(first)[:, 1:].any(axis=1).sum())


def _is_series(cells: list[str], rows: list[Row], figures: list[int]) -> bool:
    """Years, dates or pandas' 0, 1, 2, over rows that are nothing of the kind."""
    if not rows or len(cells) < len(figures) - 1:
        return False
    below = [[cell for column in figures if (cell := row[column])] for row in rows]
    if len(cells) > 2 and cells in ([str(first + step) for step in range(len(cells))] for first in (0, 1)):
        return len(cells) > 9 or not all(cell.isdecimal() for row in below for cell in row)
    return _run_on(cells) and not any(map(_run_on, below))


def _run_on(cells: list[str]) -> bool:
    if len(cells) > 2 and all(re.fullmatch(r"\d+([-/])\d+\1\d+|\d{4}-\d\d", cell) for cell in cells):
        return True
    if len(cells) < 2 or not all(re.fullmatch(r"[0-9]{1,5}", cell) for cell in cells):
        return False
    numbers = [int(cell) for cell in cells]
    steps = {after - before for before, after in pairwise(numbers)}
    return all(1800 <= number <= 2100 for number in numbers) and (min(steps) > 0 or max(steps) < 0)
