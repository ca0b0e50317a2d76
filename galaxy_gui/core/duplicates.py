"""Finding rows that have the same values."""

from collections.abc import Sequence

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Array, Rows, frozen
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.dataset import Dataset, gaps
from galaxy_gui.core.schema import Kind

_ODD_MIXER = np.uint64(0x9E3779B97F4A7C15)


def row_hashes(data: Dataset, names: Sequence[str]) -> Array:
    """Equal for rows that agree in these columns, here or in another data set with the same labels."""
    hashes = np.zeros(len(data), np.uint64)
    texts = [name for name in names if data.schema[name].kind is Kind.TEXT]
    positions = np.setdiff1d(data.schema.positions(names), data.schema.positions(texts))
    for places in data.batches(positions):
        jobs.checkpoint()
        _mix_in(data.block(positions[places]), hashes)
    for name in texts:
        # Each data set numbers its free text in its own way.
        by_text = np.array([*map(hash, data.schema[name].labels), 0], np.float64)
        _mix_in(frozen(by_text[np.newaxis, data.column(name)], np.float64), hashes)
    return hashes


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
        unlike = repeats[((own != first) & ~(gaps(own) & gaps(first))).any(axis=0)]
        firsts[unlike] = unlike
    return firsts


@kernel
def _mix_in(block: Array, hashes: Array) -> None:
    """Equal values have equal bits here: 0 and -0 alike, and every NaN alike."""
    for line in range(len(block)):
        for row in range(len(hashes)):
            value = block[line, row]
            mixed = hashes[row] ^ np.float64(value + 0.0 if value == value else np.nan).view(np.uint64)
            hashes[row] = (mixed ^ (mixed >> np.uint64(32))) * _ODD_MIXER
