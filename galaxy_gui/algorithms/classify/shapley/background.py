"""Rows that stand for the training rows in a model file, without being any of them."""

from collections.abc import Sequence

import numpy as np

from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset, is_missing
from galaxy_gui.core.sampling.subsets import some_rows

BACKGROUND_ROWS = 50
_PROBED_ROWS, _NEIGHBOURS = 500, 5


def made_up_rows(data: Dataset, names: Sequence[str]) -> Floats:
    """Indexed [row, attribute], with values in the named columns only.

    A row takes its values from several neighbouring rows in turn, so attributes still go together as they did.
    Then each column is replaced, rank for rank, by evenly spaced quantiles, so that it is spread as it was.
    """
    probed, random = data.take(some_rows(len(data), _PROBED_ROWS)), np.random.default_rng(0)
    spaced = ((np.arange(BACKGROUND_ROWS) + 0.5) * len(probed) / BACKGROUND_ROWS).astype(np.int64)
    centres, ordered = random.permutation(len(probed))[spaced], {name: np.sort(probed.column(name)) for name in names}
    distances = np.zeros((BACKGROUND_ROWS, len(probed)), np.float32)
    for name in names:
        ranks = ordered[name].searchsorted(probed.column(name)).astype(np.float32)
        gaps = abs(ranks[centres, np.newaxis] - ranks)
        distances += gaps > 0 if data.schema[name].is_coded else gaps * np.float32(2 / len(probed))
    count = min(_NEIGHBOURS, len(probed))
    neighbours = distances.argpartition(count - 1, axis=1)[:, :count]
    cells = np.full((BACKGROUND_ROWS, len(data.schema)), np.nan)
    for turn, name in enumerate(names):
        order = np.lexsort((random.random(BACKGROUND_ROWS), probed.column(name)[neighbours[:, turn % count]]))
        values = ordered[name][spaced]
        cells[order, data.schema.index(name)] = np.where(is_missing(values), np.nan, values)
    return cells
