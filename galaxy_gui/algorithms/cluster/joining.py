"""Sets of rows that merge, for the methods that build clusters by linking rows."""

import numpy as np

from galaxy_gui.core.arrays import Array, Codes, Rows, frozen
from galaxy_gui.core.compiled import kernel


class Joins:
    """Union-find. Each set is known by its first row."""

    def __init__(self, count: int) -> None:
        self._parents = np.arange(count)

    def join(self, these: Array, those: Array) -> None:
        _join(self._parents, frozen(these, np.int64), frozen(those, np.int64))

    def numbered(self, rows: Array) -> Codes:
        """These rows' sets, numbered from 0 in order of their first rows."""
        firsts = self._parents
        while not np.array_equal(firsts, higher := firsts[firsts]):
            firsts = higher
        return np.unique(firsts[rows], return_inverse=True)[1].astype(np.int32)


@kernel
def _join(parents: Rows, these: Rows, those: Rows) -> None:
    for pair in range(len(these)):
        a, b = these[pair], those[pair]
        while parents[a] != parents[b]:
            if parents[a] < parents[b]:
                a, b = b, a
            # Rem's splice: hang the later branch under the earlier one while climbing it.
            above, parents[a] = parents[a], parents[b]
            a = above
