"""The kernels: how alike two rows are."""

from functools import reduce
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.kernel_machines import gram
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number

MAX_DEGREE = 10
# The kernels that go by the distance between two rows.
RADIAL = ("rbf", "exponential")
_KINDS = {"linear": gram.LINEAR, "polynomial": gram.POLYNOMIAL, "rbf": gram.RBF}


class KernelFunction(NamedTuple):
    """Linear: x·y. RBF: exp(−gamma |x − y|²). Polynomial: (gamma x·y + offset)^degree.

    Exponential: exp(−√(gamma |x − y|²)), which has no `formula`.
    A `normalized` polynomial is divided by √(K(x, x) K(y, y)).
    """

    kernel: str
    gamma: float = 1.0
    degree: int = 1
    offset: float = 0.0
    normalized: bool = False

    @property
    def is_sound(self) -> bool:
        return self.kernel in (*_KINDS, *RADIAL) and 1 <= self.degree <= MAX_DEGREE

    @property
    def formula(self) -> gram.Formula:
        kind = gram.NORMALIZED if self.kernel == "polynomial" and self.normalized else _KINDS[self.kernel]
        return gram.Formula(kind, self.gamma, self.offset, self.degree)

    def text(self) -> str:
        if self.kernel == "linear":
            return "K(x, y) = x·y"
        gamma = "" if self.gamma == 1 else f"{short_number(self.gamma)} "
        if self.kernel == "rbf":
            return f"K(x, y) = exp(−{gamma}|x − y|²)"
        if self.kernel == "exponential":
            return f"K(x, y) = exp(−√({gamma}|x − y|²))"
        power = f"({gamma}x·y{' + 1' if self.offset else ''})^{self.degree}"
        return f"K(x, y) = P(x, y) / √(P(x, x) P(y, y)), P(x, y) = {power}" if self.normalized else f"K(x, y) = {power}"

    # Far rows may overflow, which the caller reports.
    @np.errstate(over="ignore", invalid="ignore")
    def values(self, rows: Any, vectors: Any, vector_squares: Floats) -> Floats:
        """Indexed [row, vector]. Either matrix may be sparse."""
        values = dense(rows @ vectors.T)
        if self.kernel == "linear":
            return values
        if self.kernel in RADIAL:
            values *= 2
            values -= vector_squares
            values -= squares(rows)[:, np.newaxis]
            values *= self.gamma
            np.minimum(values, 0, out=values)
            if self.kernel == "exponential":
                np.negative(np.sqrt(np.abs(values, out=values), out=values), out=values)
            return np.exp(values, out=values)
        values *= self.gamma
        values += self.offset
        if self.normalized:
            lengths = np.sqrt(np.outer(*(self.gamma * each + self.offset for each in (squares(rows), vector_squares))))
            values /= np.where(lengths, lengths, 1)
        # Multiplying is many times quicker than a power.
        return reduce(np.multiply, repeat(values, self.degree))


def dense(matrix: Any) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else np.asarray(matrix.toarray())


@np.errstate(over="ignore")
def squares(rows: Any) -> Floats:
    """Each row's squared length."""
    return np.asarray((rows * rows).sum(axis=1))


@np.errstate(over="ignore", invalid="ignore")
def suited_gamma(rows: Any, is_centred: bool = False) -> float:
    """One over the columns times the cells' variance, as in scikit-learn. Sparse rows may stand for centred ones."""
    if isinstance(rows, np.ndarray):
        variance = rows.var()
    else:
        variance = (rows * rows).mean() - np.mean(rows.mean(axis=0 if is_centred else None) ** 2)
    return 1 / (rows.shape[1] * float(variance) or 1)
