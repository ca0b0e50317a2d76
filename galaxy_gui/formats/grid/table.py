"""A grid as a data set: the order in which the rules apply."""

import re
from collections.abc import Sequence

import numpy as np

from galaxy_gui.core.arrays import Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError, Fix
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.jobs import stage
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.spelling import plain_text
from galaxy_gui.core.wording import some_of
from galaxy_gui.formats import arrow
from galaxy_gui.formats.grid import baskets, orange
from galaxy_gui.formats.grid.bounds import below_titles, table_within, without_blank_rows
from galaxy_gui.formats.grid.cells import Grid, Row, Slab, encoded, tidied
from galaxy_gui.formats.grid.header import split_header
from galaxy_gui.formats.grid.kinds import read_columns
from galaxy_gui.formats.grid.roles import with_guessed_roles
from galaxy_gui.formats.naming import unique_names
from galaxy_gui.formats.settings import Request


def read_grid(grid: Grid, request: Request, extension: str = "") -> Dataset:
    grid, after_gap = without_blank_rows(grid, request)
    layout = request.options.layout
    if layout == "baskets" or (layout is None and baskets.look_like_baskets(grid, extension)):
        return baskets.read_baskets(below_titles(grid, after_gap, request), request)
    grid = table_within(grid, after_gap, request)
    if request.options.header is None and orange.has_declarations(grid):
        attributes, body = orange.split_declarations(grid, request)
        return _typed(body, attributes, request)
    request.found["layout"] = "table"
    names, body = _named_columns(grid, request)
    if layout == "pairs" or (layout is None and baskets.look_like_pairs(body, names)):
        return baskets.read_pairs(body, names, request)
    data = _typed(body, names, request)
    is_open = layout is None and request.like is None and not request.types
    return baskets.with_other_layouts(data, request) if is_open else data


def _typed(body: Grid, attributes: Sequence[Attribute | str], request: Request) -> Dataset:
    with stage(0.05, 0.95, tr("Finding the types of the columns")):
        columns = read_columns(body, attributes, request)
    return with_guessed_roles(columns, request)


def _named_columns(grid: Grid, request: Request) -> tuple[list[str], Grid]:
    grid = _with_row_names(grid, request)
    header, body = split_header(grid, request)
    if grid.lengths is not None:
        width = int(grid.lengths[0] if header else _usual_length(grid.lengths))
        _refuse_long_rows(body, width)
    names = header or [None] * grid.width
    kept = [at for at, is_used in enumerate(body.is_used.tolist()) if is_used or names[at]]
    if empty := len(names) - len(kept):
        text = tr_n(
            "{n} empty column with no name was passed over.", "{n} empty columns with no names were passed over.", empty
        )
        request.note(text)
    if body.lengths is not None and len(short := body.lines[body.lengths <= kept[-1]]):
        text = tr_n(
            "Line {lines} is short, and its last cells are read as missing.",
            "Lines {lines} are short, and their last cells are read as missing.",
            len(short),
            lines=some_of(short),
        )
        request.note(text)
    return unique_names(_cleaned([names[at] for at in kept]), request), body.only(kept)


def _usual_length(lengths: Rows) -> int:
    counts = np.bincount(lengths)
    return int(np.flatnonzero(counts == counts.max())[-1])


def _with_row_names(grid: Grid, request: Request) -> Grid:
    """R's write.table gives the row names no cell in the header, so the names stand one place too far left."""
    if grid.lengths is None or len(grid) < 3 or not np.all(grid.lengths[1:] == grid.lengths[0] + 1):
        return grid
    body = grid.between(1)
    if not body.is_used[grid.lengths[0]] or len(encoded(body.only([0]))[0]) < len(body):
        return grid
    if request.found["separator"] == ",":
        text = tr(
            "Each line has one cell more than the header, so its first cell is read as the name of the row. "
            "If a number has a comma in it, put quotes around it."
        )
        request.note(text, doubt=True)
    names = arrow.from_texts(["", *(name or "" for name in grid.row(0)[:-1])])
    return Grid([Slab(tidied(names), 1), *body.slabs], grid.width, grid.lines, np.full(len(grid), grid.lengths[1]))


def _refuse_long_rows(body: Grid, width: int) -> None:
    if body.lengths is not None and body.is_used[width:].any():
        row = np.flatnonzero(body.only(range(width, body.width)).filled)[0]
        message = tr(
            "Line {line} has {found} cells, but the table has {expected} columns. "
            "Put quotes around a cell that holds the separator, or choose another separator.",
            line=body.lines[row],
            found=body.lengths[row],
            expected=width,
        )
        raise FileError(message, Fix(tr("Read as baskets"), reading={"layout": "baskets"}))


def _cleaned(header: Row) -> list[str]:
    names = [name or "" for name in header]
    if not "".join(names).isprintable() or not "".join(names).isascii():
        names = [re.sub(r"[\r\n]+", " ", plain_text(name)) for name in names]
    # NumPy writes its header as a comment.
    names[0] = re.sub(r"^# (?=\w)(?!of )", "", names[0])
    if not names[0] and any(names) and "id" not in names:
        names[0] = "id"
    return names
