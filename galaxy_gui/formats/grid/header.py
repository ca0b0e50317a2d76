"""Finds the rows that head a table, if there are any, and the names in them."""

import re
from collections import Counter
from itertools import accumulate, pairwise

import numpy as np

from galaxy_gui.core.errors import Fix
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.wording import some_of
from galaxy_gui.formats.grid.bounds import heads_groups
from galaxy_gui.formats.grid.cells import Grid, Row
from galaxy_gui.formats.grid.figures import CellKinds, is_figure, is_word, sample_size
from galaxy_gui.formats.settings import Request

# A ruled line, or the field codes with which Qualtrics ends its header.
_LAST_OF_HEADER = re.compile(r":?[-=–—]{3,}:?|:-+:?|\{.ImportId.*")
_UNIT = re.compile(r"[(\[]\D.*[)\]]|\[-\]")
# What SurveyMonkey writes under a question that has one column.
_RESPONSE = re.compile(r"(Open-Ended )?Response")
_MOST_ROWS = 4


def split_header(grid: Grid, request: Request) -> tuple[Row | None, Grid]:
    """The names, if there are any, and the rows of data."""
    top = grid.between(0, 1 + sample_size(grid))
    rows, glance = top.rows(0, _MOST_ROWS), CellKinds(top)
    figures = glance.figure_columns(slice(1, None)).tolist()
    has_groups = len(grid) > 2 and heads_groups(rows[0], rows[1], figures)
    has_header = request.options.header
    if has_header is None:
        has_header = has_groups or _guess(grid, rows[0], glance, figures, request)
    request.found["header"] = has_header
    if not has_header:
        return None, grid
    height = max((at + 1 for at in range(1, len(rows)) if _ends_header(rows[at])), default=1 + has_groups)
    while height < min(len(rows), len(grid) - 1) and _is_subheader(grid, height, figures, request):
        height += 1
    body = grid.between(height)
    if glance.is_word[figures, 0].any() or (not figures and grid.width > 2 and len(set(rows[0])) == grid.width):
        for row in rows[:height]:
            body = _without_repeats(body, row, request)
    if height == 1:
        return rows[0], body
    text = tr("The header is read as {count} rows, as row {row} is unlike the data.", count=height, row=grid.lines[1])
    is_sure = _ends_header(rows[height - 1])
    request.note(text, Fix(tr("Take the names from it"), reading={"first_row": int(grid.lines[1])}), not is_sure)
    return rows[0] if _ends_header(rows[1]) else _joined(rows[0], rows[1]), body


def _ends_header(row: Row) -> bool:
    return all(_LAST_OF_HEADER.fullmatch(cell) for cell in row if cell)


def _is_subheader(grid: Grid, position: int, figures: list[int], request: Request) -> bool:
    """Whether the row holds units, questions or the members of groups, where the rows below hold values."""
    row, rest = grid.row(position), grid.between(position, position + 1000)
    has_figures = any(is_figure(row[column]) for column in figures)
    responses = [cell if _RESPONSE.fullmatch(cell or "") else None for cell in row]
    if (
        any(responses)
        and not (has_figures and row[0])
        and not rest.repeats(responses)[list(map(bool, responses)), 1:].any()
    ):
        return True
    if has_figures:
        return False
    if any(_UNIT.fullmatch(row[column] or "") for column in figures):
        return True
    if figures and not "".join(filter(None, row)).strip("-–—"):
        # A dash is the unit of a plain number. It may be a new row's missing value, if others have it too.
        return request.like is None or (grid.width > 1 and not rest.repeats(row)[list(map(bool, row)), 1:].any())
    known = zip(map(request.counterpart, (name or "" for name in grid.row(0))), row, strict=True)
    if any(attribute and cell in attribute.labels for attribute, cell in known):
        return False
    words = [cell for column in figures if is_word(cell := row[column])]
    if len(words) > 1 and 2 * len(words) >= len(figures):
        # One word throughout, such as "unknown", stands for missing values in a row whose labels recur.
        return len(set(words)) > 1 or not _recurring(rest, row)
    if (
        len(words) < len(figures)
        or len(rest) < 4
        or not any((cell or "").endswith("?") and is_word(cell) for cell in row)
    ):
        return False
    # With few figures to go by, each question must be longer than its answers.
    sizes = np.array([[len(cell or "") for cell in other] for other in rest.rows(0, sample_size(grid))])
    return grid.width > 1 and bool(np.all(sizes[0] > 2 * np.median(sizes[1:], axis=0)))


def _joined(upper: Row, lower: Row) -> Row:
    """A name that several columns share, or that spans them, is told apart by the row under it."""
    pairs = zip(upper, lower, strict=True)
    spread = [
        name for name, _ in accumulate(pairs, lambda left, own: own if own[0] or not own[1] else (left[0], own[1]))
    ]
    counts = Counter(spread)
    return [
        " ".join(dict.fromkeys(filter(None, (name, member)))) or None if name is None or counts[name] > 1 else name
        for name, member in zip(spread, lower, strict=True)
    ]


def _without_repeats(body: Grid, header: Row, request: Request) -> Grid:
    """Files that were joined end to end repeat the header, as do sections."""
    named = [at for at, name in enumerate(header) if name]
    (repeats,) = body.only(named[:1]).repeats([header[named[0]]])
    if repeats.any():
        repeats[repeats] = body.where(repeats).repeats(header)[named].all(axis=0)
    if repeats.any():
        rows = some_of(body.lines[repeats])
        request.note(tr("The header is repeated in these rows, which were passed over: {rows}.", rows=rows))
    return body.where(~repeats)


def _guess(grid: Grid, first: Row, glance: CellKinds, figures: list[int], request: Request) -> bool:
    named = [cell for cell in first if cell is not None]
    if request.like and 2 * sum(request.counterpart(name) is not None for name in named) > len(named):
        return True
    if request.trained_without_header and not glance.is_word[figures, 0].any():
        return False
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
