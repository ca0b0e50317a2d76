"""Tells figures, which are numbers and dates, from words. Headers and notes are found by that."""

import numpy as np

from galaxy_gui.formats.grid.cells import Grid
from galaxy_gui.formats.grid.dates import are_dates, is_date
from galaxy_gui.formats.grid.numbers import NO_NUMBER, is_number
from galaxy_gui.formats.grid.shapes import Shapes


def is_figure(cell: str | None) -> bool:
    return cell is not None and (is_number(cell) or is_date(cell))


def is_word(cell: str | None) -> bool:
    return cell is not None and cell not in NO_NUMBER and not is_figure(cell)


def figure_columns(rows: Grid) -> list[int]:
    """The columns that hold mostly figures in these few rows."""
    known, figures = np.zeros((2, rows.width), np.int64)
    for slab in rows.slabs:
        shapes = Shapes(slab.cells)
        is_known = shapes.where(lambda shape: shape not in NO_NUMBER)
        known[: slab.width] += is_known.reshape(-1, slab.height).sum(axis=1)
        figures[: slab.width] += (shapes.where(is_number) | are_dates(shapes)).reshape(-1, slab.height).sum(axis=1)
    return np.flatnonzero((known > 0) & (figures >= 0.6 * known)).tolist()


def sample_size(grid: Grid) -> int:
    """How many rows to look at. A wide table shows as much in fewer."""
    return min(max(5000 // grid.width, 5), 40)
