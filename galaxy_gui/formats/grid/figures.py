"""Tells figures, which are numbers, times and dates, from words. Headers and notes are found by that."""

import numpy as np

from galaxy_gui.core.data.arrays import Mask, Rows
from galaxy_gui.formats.grid.cells import Grid
from galaxy_gui.formats.grid.date_spellings import are_dates, is_date
from galaxy_gui.formats.grid.numbers import NO_NUMBER, is_number
from galaxy_gui.formats.grid.shapes import Shapes
from galaxy_gui.formats.grid.times import is_time


def _is_number_or_time(cell: str) -> bool:
    return is_number(cell) or is_time(cell)


def is_figure(cell: str | None) -> bool:
    return cell is not None and (_is_number_or_time(cell) or is_date(cell))


def is_word(cell: str | None) -> bool:
    return cell is not None and cell not in NO_NUMBER and not is_figure(cell)


class CellKinds:
    """Which cells of a few rows are figures and which are words, with a line for each column."""

    def __init__(self, rows: Grid) -> None:
        self.is_figure, self.is_word = np.zeros((2, rows.width, len(rows)), bool)
        for span, slab in rows.placed:
            shapes = Shapes(slab.cells)
            is_figure = shapes.where(_is_number_or_time) | are_dates(shapes)
            is_word = shapes.where(lambda shape: shape not in NO_NUMBER) & ~is_figure
            self.is_figure[: slab.width, span] = is_figure.reshape(-1, slab.height)
            self.is_word[: slab.width, span] = is_word.reshape(-1, slab.height)

    def figure_columns(self, rows: slice | Mask) -> Rows:
        """The columns that hold mostly figures in these rows."""
        figures, words = self.is_figure[:, rows].sum(axis=1), self.is_word[:, rows].sum(axis=1)
        return np.flatnonzero((figures > 0) & (figures >= 0.6 * (figures + words)))


def sample_size(grid: Grid) -> int:
    """How many rows to look at. A wide table shows as much in fewer."""
    return min(max(5000 // grid.width, 5), 40)
