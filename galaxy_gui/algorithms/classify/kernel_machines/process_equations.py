"""The linear equations of a Gaussian process, and what their solution shows of each input's relevance."""

from typing import Any, NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.kernel_machines.function import KernelFunction, dense, squares
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.sampling.subsets import some_rows

# So many rows show well enough which inputs matter.
_RELEVANCE_ROWS = 1500
_LEAST_STRETCH, _LEAST_DISTANCE = 1e-6, 1e-5


class Equations(NamedTuple):
    """`rows` may be sparse. `wanted` is indexed [row, output], and `variance` is that of its noise."""

    function: KernelFunction
    rows: Any
    wanted: Floats
    weights: Floats
    variance: float

    def solution(self) -> Floats | None:
        """Each row's coefficients, or for the linear kernel each column's. None if rounding swamps the noise."""
        from scipy.linalg import cho_factor, cho_solve

        function, rows, wanted, weights, variance = self
        # For the linear kernel, an equation for each column gives the same curve as one for each row.
        by_columns = function.kernel == "linear" and rows.shape[1] <= rows.shape[0]
        if by_columns:
            weighted = rows.T * weights
            matrix, wanted = dense(weighted @ rows), weighted @ wanted
        else:
            matrix = function.values(rows, rows, squares(rows))
        matrix[np.diag_indices(len(matrix))] += variance if by_columns else variance / weights
        try:
            found = cho_solve(cho_factor(matrix.T, overwrite_a=True), wanted)
        except (np.linalg.LinAlgError, ValueError):
            return None
        return np.asarray(rows.T @ found if function.kernel == "linear" and not by_columns else found)

    def stretched(self, stretches: Floats) -> "Equations":
        rows = self.rows * stretches
        return self._replace(rows=rows if isinstance(rows, np.ndarray) else rows.tocsr())

    def stretches(self, rounds: int) -> Floats:
        """A factor for each column: the root mean square of the last round's slopes along it, for a radial kernel.

        They are scaled so that the columns' variances keep their sum.
        """
        some = some_rows(len(self.weights), _RELEVANCE_ROWS)
        sample = self._replace(rows=self.rows[some], wanted=self.wanted[some], weights=self.weights[some])
        spreads = dense((sample.rows * sample.rows).mean(axis=0) - sample.rows.mean(axis=0) ** 2)
        stretches = np.ones(len(spreads))
        for _ in range(rounds):
            strengths = sample.stretched(stretches)._squared_slopes() * stretches**2
            if (total := strengths @ spreads) > 0:
                stretches = np.sqrt(strengths * spreads.sum() / total).clip(_LEAST_STRETCH)
        return stretches

    def _squared_slopes(self) -> Floats:
        """For each column, summed over the rows and outputs, but for a constant factor."""
        rows, summed = self.rows, np.zeros(self.rows.shape[1])
        if (solution := self.solution()) is None:
            return summed
        likeness = self.function.values(rows, rows, squares(rows))
        if self.function.kernel == "exponential":
            # This kernel has a peak at each row, with no slope.
            distances = -np.log(likeness.clip(np.finfo(float).tiny))
            likeness /= np.where(distances > _LEAST_DISTANCE, distances, np.inf)
        for coefficients in solution.T:
            checkpoint()
            # The slope at x is the sum of pull × (y − x) over the rows y.
            pulls = likeness * coefficients
            pulls[np.diag_indices(len(pulls))] -= pulls.sum(axis=1)
            summed += self.weights @ (pulls @ rows) ** 2
        return summed
