"""A grid as a data set: the order in which the rules apply."""

import re
from collections.abc import Sequence

import numpy as np

from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.data.spelling import plain_text
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError, Fix
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.jobs import stage
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.wording import some_of
from galaxy_gui.formats import arrow
from galaxy_gui.formats.grid import baskets, orange
from galaxy_gui.formats.grid.basket_lines import look_like_baskets
from galaxy_gui.formats.grid.bounds import table_within, with_empty_rows, without_blank_rows
from galaxy_gui.formats.grid.cells import Grid, Row, Slab, encoded, tidied
from galaxy_gui.formats.grid.figures import is_figure, is_word
from galaxy_gui.formats.grid.header import split_header
from galaxy_gui.formats.grid.kinds import read_columns
from galaxy_gui.formats.grid.roles import with_guessed_roles
from galaxy_gui.formats.naming import unique_names
from galaxy_gui.formats.settings import Request


def read_grid(grid: Grid, request: Request, extension: str = "") -> Dataset:
    # A new row of missing values is owed an answer too.
    whole = grid if request.like is not None else None
    grid, after_gap = without_blank_rows(grid, request)
    layout = request.options.layout
    may_be_baskets = layout is None and baskets.suit(request.like)
    if layout == "baskets" or (may_be_baskets and look_like_baskets(grid, extension)):
        return baskets.read_baskets(grid, after_gap, request)
    grid = table_within(grid, after_gap, request)
    if request.options.header is None and orange.has_declarations(grid):
        attributes, body = orange.split_declarations(grid, request)
        return _typed(body, attributes, request)
    request.found["layout"] = "table"
    grid = _with_lacking_name(grid, request)
    header, body = split_header(grid, request)
    if grid.lengths is not None:
        _refuse_long_rows(body, int(grid.lengths[0] if header else _usual_length(grid.lengths)))
    names, body = _named_columns(header, body if whole is None else with_empty_rows(body, whole), request)
    if layout == "pairs" or (may_be_baskets and baskets.look_like_pairs(body, names)):
        return baskets.read_pairs(body, names, request)
    data = _typed(body, orange.with_flags(names, body), request)
    is_open = layout is None and request.like is None and not request.types
    return baskets.with_other_layouts(data, request) if is_open else data


def _typed(body: Grid, attributes: Sequence[Attribute | str], request: Request) -> Dataset:
    with stage(0.05, 0.95, tr("Finding the types of the columns")):
        columns = read_columns(body, attributes, request)
    return with_guessed_roles(columns, request)


def _named_columns(header: Row | None, body: Grid, request: Request) -> tuple[list[str], Grid]:
    names = _cleaned(header, body) if header else _made_up_names(body, request)
    unique = unique_names(names, request)
    is_kept = body.is_used | [
        bool(name) or request.counterpart(own) is not None for name, own in zip(names, unique, strict=True)
    ]
    kept = np.flatnonzero(is_kept).tolist()
    if empty := len(names) - len(kept):
        text = tr_n(
            "{n} empty column with no name was passed over.", "{n} empty columns with no names were passed over.", empty
        )
        request.note(text)
    if body.lengths is not None and len(short := body.lines[(body.lengths > 0) & (body.lengths <= kept[-1])]):
        text = tr_n(
            "Line {lines} is short, and its last cells are read as missing.",
            "Lines {lines} are short, and their last cells are read as missing.",
            len(short),
            lines=some_of(short),
        )
        request.note(text)
    return [unique[at] for at in kept], body.only(kept)


def _made_up_names(body: Grid, request: Request) -> list[str]:
    """Blank where a column is to be named by its position in the file, empty columns included."""
    used = np.flatnonzero(body.is_used)
    names = request.like.names if request.like is not None and request.trained_without_header else ()
    if len(used) <= len(names) <= used[-1] and names[-1] == f"column{len(names)}":
        # Wider than the training file by empty columns, such as a margin.
        return [
            name if is_used else ""
            for name, is_used in zip((names[at - 1] for at in body.is_used.cumsum()), body.is_used, strict=True)
        ]
    known = request.names_by_position(body.width) or request.names_by_position(int(used[-1]) + 1) or []
    return known + [""] * (body.width - len(known))


def _usual_length(lengths: Rows) -> int:
    counts = np.bincount(lengths)
    return int(np.flatnonzero(counts == counts.max())[-1])


def _with_lacking_name(grid: Grid, request: Request) -> Grid:
    """A header that is one cell short has no name for R's row names, or for the class at either end of a UCI file."""
    if grid.lengths is None or len(grid) < 3 or not np.all(grid.lengths[1:] == grid.lengths[0] + 1):
        return grid
    body, last = grid.between(1), int(grid.lengths[0])
    if not body.is_used[last]:
        return grid
    given, rows = [name or "" for name in grid.row(0)[:-1]], body.rows(0, 20)
    # A decimal comma without quotes also makes each line one cell longer.
    may_be_comma = request.found.get("separator") == "," and not any(
        "." in (cell or "") for row in rows for cell in row if is_figure(cell)
    )
    if len(encoded(body.only([0]))[0]) == len(body) and not any(
        "." in (row[0] or "") and is_figure(row[0]) for row in rows
    ):
        names = ["", *given]
        if request.found.get("separator") == ",":
            text = tr(
                "Each line has one cell more than the header, so its first cell is read as the name of the row. "
                "If a number has a comma in it, put quotes around it."
            )
            request.note(text, doubt=True)
    elif may_be_comma or not all(map(is_word, given)) or is_word(rows[0][0]) == is_word(rows[0][last]):
        return grid
    else:
        names = ["class", *given] if is_word(rows[0][0]) else [*given, "class"]
        request.note(tr("The header has no name for the column of labels, which is read as the class."))
    top = Slab(tidied(arrow.from_texts(names)), 1)
    return Grid([top, *body.slabs], grid.width, grid.lines, np.full(len(grid), grid.lengths[1]))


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


def _cleaned(header: Row, body: Grid) -> list[str]:
    names = [name or "" for name in header]
    if not "".join(names).isprintable() or not "".join(names).isascii():
        names = [re.sub(r"[\r\n]+", " ", plain_text(name)) for name in names]
    first = int(np.argmax(body.is_used | list(map(bool, names))))
    # NumPy writes its header as a comment.
    names[first] = re.sub(r"^# (?=\w)(?!of )", "", names[first])
    if not names[first] and "id" not in names:
        names[first] = "id"
    return names
