"""How much a file may hold. Past these, reading is refused before the memory is spent."""

from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime import memory

MAX_BYTES = 4 * 2**30
MAX_WORKBOOK_BYTES = 2**30
MAX_WORKBOOK_CELLS = 30_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 500_000_000


def check_shape(rows: int, columns: int, most_cells: int | None = None, cell_bytes: int = 0) -> None:
    """`cell_bytes` is the memory that the caller is about to take for each cell."""
    most_cells = most_cells or MAX_CELLS
    if columns > MAX_COLUMNS:
        message = tr(
            "It has {columns:,} columns, and the limit is {limit:,}. Keep fewer columns or items.",
            columns=columns,
            limit=MAX_COLUMNS,
        )
        raise LimitError(message)
    if rows * columns > most_cells:
        message = tr(
            "Its {rows:,} rows by {columns:,} columns are past the limit of {limit:,} cells. Keep fewer of either.",
            rows=rows,
            columns=columns,
            limit=most_cells,
        )
        raise LimitError(message)
    memory.require(rows * columns * cell_bytes)


def check_sparse_shape(columns: int, cells: int) -> None:
    """For a table that is held by its `cells` that are not 0."""
    check_shape(0, columns)
    memory.require(12 * cells)


def check_size(size: int, limit: int) -> None:
    if size > limit:
        message = tr("Unpacked, it is past the limit of {limit:,} MB. Keep fewer rows or columns.", limit=limit >> 20)
        raise LimitError(message)
