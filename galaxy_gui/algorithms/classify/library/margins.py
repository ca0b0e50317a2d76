"""A fitted SVM's answers, by matrix products. libsvm takes a pair of rows at a time, and is many times slower."""

from functools import reduce
from itertools import repeat
from typing import Any

import numpy as np

from galaxy_gui.core import blas
from galaxy_gui.core.arrays import Floats
from galaxy_gui.core.parallel import blocks, parallel_map

_STRIP_CELLS = 1 << 17
_FEWEST_STRIP_ROWS = 8


def margins(live: Any, rows: Floats) -> Floats:
    """What `decision_function` gives, or `predict` for a numeric class; always with a second axis."""
    vectors, count = live.support_vectors_, len(live.dual_coef_) + 1
    squares = np.einsum("ij,ij->i", vectors, vectors)

    # Far rows may overflow, which the caller reports.
    @np.errstate(over="ignore", invalid="ignore")
    def of_strip(strip: slice) -> Floats:
        values = _kernel_values(live, rows[strip], squares)
        return values @ live.dual_coef_.T + live.intercept_ if count == 2 else _votes(live, values, count)

    strips = blocks(len(rows), max(_STRIP_CELLS // max(len(vectors), count**2), _FEWEST_STRIP_ROWS))
    with blas.one_thread():
        return np.concatenate(parallel_map(of_strip, strips))


def _kernel_values(live: Any, rows: Floats, squares: Floats) -> Floats:
    """Indexed [row, support vector]."""
    values = rows @ live.support_vectors_.T
    if live.kernel == "linear":
        return values
    if live.kernel == "poly":
        base = live._gamma * values + live.coef0
        # Multiplying is many times quicker than a power.
        return reduce(np.multiply, repeat(base, live.degree))
    values *= 2
    values -= squares
    values -= np.einsum("ij,ij->i", rows, rows)[:, np.newaxis]
    values *= live._gamma
    return np.exp(np.minimum(values, 0, out=values), out=values)


def _votes(live: Any, values: Floats, count: int) -> Floats:
    """Each class's wins over the others, and less than a third of a win for its summed margins."""
    # Indexed [class, rival, row]. A class's vectors have a line of coefficients for each rival.
    pulls, ends = np.zeros((count, count, len(values))), np.cumsum(live.n_support_)
    for own, vectors in enumerate(map(slice, ends - live.n_support_, ends)):
        lines = live.dual_coef_[:, vectors] @ values[:, vectors].T
        pulls[own, :own], pulls[own, own + 1 :] = lines[:own], lines[own:]
    first, second = np.triu_indices(count, 1)
    duels = pulls[first, second] + pulls[second, first] + live.intercept_[:, np.newaxis]
    pulls[first, second], pulls[second, first] = duels, -duels
    sums, wins = pulls.sum(axis=1), np.zeros(pulls.shape, bool)
    wins[first, second], wins[second, first] = duels >= 0, duels < 0
    return (wins.sum(axis=1) + sums / (3 * (np.abs(sums) + 1))).T
