"""Finding rows that have the same values."""

from collections.abc import Sequence

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Rows, frozen
from galaxy_gui.core.data.sparse import values_in
from galaxy_gui.core.dataset import Dataset, is_missing
from galaxy_gui.core.schema import Kind

_ODD_MIXER = np.uint64(0x9E3779B97F4A7C15)


def row_hashes(data: Dataset, names: Sequence[str]) -> Array:
    """Equal for rows that agree in these columns, here or in another data set with the same schema."""
    hashes, fills = np.zeros(len(data), np.uint64), np.zeros(1, np.uint64)
    texts = [name for name in names if data.schema[name].kind is Kind.TEXT]
    positions = np.setdiff1d(data.schema.positions(names), data.schema.positions(texts))
    plain, sparse = positions[~data.is_sparse[positions]], positions[data.is_sparse[positions]]
    for places in data.batches(plain):
        jobs.checkpoint()
        _add_cells(data.block(plain[places]), plain[places], hashes)
    for position, column in zip(sparse, data.sparse_columns(sparse), strict=True):
        cells = np.zeros(len(column.rows) + 1, np.uint64)
        _add_cells(values_in(column)[np.newaxis], np.array([position]), cells)
        hashes[column.rows] += cells[:-1] - cells[-1:]
        fills += cells[-1:]
    for name in texts:
        # Each data set numbers its free text in its own way.
        by_text = np.array([*map(hash, data.schema[name].labels), 0], np.float64)
        block = frozen(by_text[np.newaxis, data.column(name)], np.float64)
        _add_cells(block, data.schema.positions([name]), hashes)
    return hashes + fills


def first_duplicates(data: Dataset, names: Sequence[str]) -> Rows:
    """For each row, the position of the first that agrees with it in these columns."""
    _, firsts, sets = np.unique(row_hashes(data, names), return_index=True, return_inverse=True)
    firsts, positions = firsts[sets], data.schema.positions(names)
    # Equal hashes only name the suspects: a row counts once its values are seen to be equal.
    repeats = np.flatnonzero(firsts != np.arange(len(data)))
    for places in data.batches(positions) if len(repeats) else ():
        jobs.checkpoint()
        block = data.block(positions[places])
        own, first = block[:, repeats], block[:, firsts[repeats]]
        unlike = repeats[((own != first) & ~(is_missing(own) & is_missing(first))).any(axis=0)]
        firsts[unlike] = unlike
    return firsts


@kernel
def _add_cells(block: Array, positions: Rows, hashes: Array) -> None:
    """A row's hash is the sum of its cells', in any order. 0 and -0 are alike, and so is every NaN."""
    for line in range(len(block)):
        salt = np.uint64(positions[line] + 1) * _ODD_MIXER
        for row in range(len(hashes)):
            value = block[line, row]
            mixed = np.float64(value + 0.0 if value == value else np.nan).view(np.uint64) ^ salt
            mixed = (mixed ^ (mixed >> np.uint64(32))) * _ODD_MIXER
            mixed = (mixed ^ (mixed >> np.uint64(29))) * _ODD_MIXER
            hashes[row] += mixed ^ (mixed >> np.uint64(32))
