"""How a fitted SVM answers: by matrix products. libsvm takes a pair of rows at a time, and is many times slower."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify.kernel_machines.calibration import coupled, logistic
from galaxy_gui.algorithms.classify.kernel_machines.model import KernelModel
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.dataset import Dataset

_MOST_WEIGHTS = 1 << 22
_MOST_CLASSES_OUTLINED = 10


@dataclass(frozen=True, kw_only=True, eq=False)
class Machines(KernelModel):
    """The support `vectors` come class by class, `sizes` of each, with a line of `coefficients` for each rival class.

    There is an intercept for each pair of classes. As in libsvm, they and the coefficients speak for the second of
    two classes, but for the first of each pair of several. A numeric class has one line and one intercept, and the
    answer is `mean` + `scale` × the margin.

    With `counts_votes`, the scores are the classes' shares of the pairs' votes; or, with `curves`, come from each
    pair's `logistic_curve`.
    """

    sizes: Rows
    coefficients: Floats
    intercepts: Floats
    mean: float
    scale: float
    counts_votes: bool = False
    curves: Floats | None = None
    # A linear machine's, as its solver summed them, indexed [column, pair].
    weights: Floats | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        count, vectors = len(self.classes) or 2, self.size
        if not (
            self.coefficients.shape == (count - 1, vectors)
            and self.intercepts.shape == (count * (count - 1) // 2,)
            and (self.curves is None or self.curves.shape == (len(self.intercepts), 3))
            and (self.weights is None or self.weights.shape == (len(self.encoding), len(self.intercepts)))
            and (count == 2 or (self.sizes.shape == (count,) and self.sizes.min() >= 0 and self.sizes.sum() == vectors))
        ):
            raise ValueError("support vectors that do not fit the attributes")

    @cached_property
    def pairs(self) -> tuple[Rows, Rows]:
        """The first and second class of each machine, as places in `classes`."""
        first, second = np.triu_indices(len(self.classes) or 2, 1)
        return first, second

    @cached_property
    def pair_intercepts(self) -> Floats:
        """Each for the second class of its pair, as all that follows is."""
        return -self.intercepts if len(self.classes) > 2 else self.intercepts

    @cached_property
    def _spans(self) -> list[slice]:
        ends = np.cumsum(self.sizes)
        return list(map(slice, ends - self.sizes, ends))

    def pair_coefficients(self, pair: int) -> Floats:
        """One for every vector."""
        if len(self.classes) <= 2:
            return np.asarray(self.coefficients[0])
        (first, second), line = (side[pair] for side in self.pairs), np.zeros(self.size)
        for own, rival in (first, second - 1), (second, first):
            line[self._spans[own]] = -self.coefficients[rival, self._spans[own]]
        return line

    def pair_weights(self, pair: int) -> Floats:
        """A linear machine's weight for each column."""
        return np.asarray(self.pair_coefficients(pair) @ self.matrix)

    def _sums(self, values: Any) -> Floats:
        """Each pair's sum of coefficient × value, indexed [row, pair]. `values` is indexed [row, vector]."""
        count = len(self.classes)
        if count <= 2:
            return np.asarray(values @ self.coefficients.T)
        # Indexed [class, rival, row].
        pulls = np.array([self.coefficients[:, span] @ values[:, span].T for span in self._spans])
        first, second = self.pairs
        return np.asarray(-(pulls[first, second - 1] + pulls[second, first]).T)

    @cached_property
    def _weights(self) -> Floats | None:
        """Indexed [column, pair]. They spare a linear machine a product with every support vector."""
        if self.weights is not None:
            return self.weights
        has_weights = self.kernel == "linear" and len(self.intercepts) * len(self.encoding) <= _MOST_WEIGHTS
        return self._sums(self.matrix.T) if has_weights else None

    def _strip_margins(self, rows: Any) -> Floats:
        if self.weights is not None:
            from scipy.sparse import csr_array

            # A sparse product adds its terms in order, so a row right on the boundary falls on WEKA's side.
            rows = csr_array(rows).sorted_indices()
        totals = self._sums(self.kernel_values(rows)) if self._weights is None else rows @ self._weights
        return np.asarray(totals + self.pair_intercepts)

    @property
    def _strip_cells(self) -> int:
        return max(self.size if self._weights is None else 0, len(self.classes) ** 2)

    def pair_margins(self, rows: Any) -> Floats:
        """Indexed [row, pair]. Above 0, the pair's second class wins."""
        return self._by_strips(rows, self._strip_margins, self._strip_cells)

    def _outputs(self, rows: Any) -> Floats:
        return self._by_strips(rows, lambda strip: self._from_margins(self._strip_margins(strip)), self._strip_cells)

    def _from_margins(self, margins: Floats) -> Floats:
        count = len(self.classes)
        if not count:
            return self.mean + self.scale * margins
        if self.curves is not None:
            slopes, intercepts, weights = self.curves.T
            return coupled(logistic(slopes * margins + intercepts), weights, count)
        if self.counts_votes:
            # Every class also beats each one that training lacked. A margin that overflowed leaves no answer.
            return self.wins(margins) + len(self.schema.target.labels) - count + 0 * margins.sum(axis=1, keepdims=True)
        if count == 2:
            # What one of two classes gains, the other loses.
            return 2 * margins
        # Less than a third of a win for a class's summed margins.
        totals = self._by_class(-margins, margins)
        return self.wins(margins) + totals / (3 * (np.abs(totals) + 1))

    def wins(self, margins: Floats) -> Floats:
        """How many pairs each class wins, indexed [row, class]."""
        return self._by_class(margins <= 0, margins > 0)

    def _by_class(self, for_first: Any, for_second: Any) -> Floats:
        (first, second), count = self.pairs, len(self.classes)
        table = np.zeros((count, count, len(for_first)))
        table[first, second], table[second, first] = for_first.T, for_second.T
        return np.asarray(table.sum(axis=1).T)

    def _probabilities(self, outputs: Floats) -> Floats:
        if not self.counts_votes:
            return super()._probabilities(outputs)
        shares = np.zeros((len(outputs), len(self.schema.target.labels)))
        shares[:, self.classes] = outputs / outputs.sum(axis=1, keepdims=True)
        return shares

    def margins(self, data: Dataset) -> Floats | None:
        if not 2 <= len(self.classes) <= _MOST_CLASSES_OUTLINED:
            return None
        margins = self.pair_margins(self.rows_of(data))
        # A pair's margin matters only where its two classes lead.
        leaders = np.sort(np.argsort(-self.wins(margins), axis=1, kind="stable")[:, :2], axis=1)
        return np.where((leaders[:, :1] == self.pairs[0]) & (leaders[:, 1:] == self.pairs[1]), margins, np.nan)

    def support_row_ids(self) -> Rows | None:
        return self.row_ids
