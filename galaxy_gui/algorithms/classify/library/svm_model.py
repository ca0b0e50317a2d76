"""A fitted SVM. It answers by matrix products; libsvm takes a pair of rows at a time, and is many times slower."""

from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import repeat
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify.library.model import MatrixModel
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.runtime.parallel import blocks, parallel_map
from galaxy_gui.core.stored import stored

MAX_DEGREE = 10
_STRIP_CELLS = 1 << 17
_FEWEST_STRIP_ROWS = 8


@stored("svm-model")
@dataclass(frozen=True, kw_only=True, eq=False)
class SvmModel(MatrixModel):
    """The support `vectors` come class by class, `sizes` of each, with a line of `coefficients` for each rival class.

    There is an intercept for each pair of classes. A numeric class has one line and one intercept, and the answer is
    `mean` + `scale` × the margin.
    """

    kernel: str
    gamma: float
    degree: int
    vectors: Floats
    sizes: Rows
    coefficients: Floats
    intercepts: Floats
    mean: float
    scale: float

    def __post_init__(self) -> None:
        super().__post_init__()
        count, vectors = len(self.classes) or 2, len(self.vectors)
        if not (
            self.kernel in ("linear", "polynomial", "rbf")
            and 1 <= self.degree <= MAX_DEGREE
            and self.vectors.shape == (vectors, len(self.encoding))
            and self.coefficients.shape == (count - 1, vectors)
            and self.intercepts.shape == (count * (count - 1) // 2,)
            and (count == 2 or (self.sizes.shape == (count,) and self.sizes.min() >= 0 and self.sizes.sum() == vectors))
        ):
            raise ValueError("support vectors that do not fit the attributes")

    def facts(self) -> dict[str, Any]:
        return {"support_vectors": len(self.vectors)}

    def text(self) -> str:
        text = tr_n(
            "{n} support vector, with the {kernel} kernel.",
            "{n} support vectors, with the {kernel} kernel.",
            len(self.vectors),
            kernel=tr(self.kernel),
        )
        if len(self.classes):
            text += "\n" + tr("Its probabilities come from the margins. They rank rows, but are not calibrated.")
        return f"{tr('Support vector machine')}\n\n{text}"

    def _outputs(self, rows: Array) -> Floats:
        count = len(self.classes)

        # Far rows may overflow, which the caller reports.
        @np.errstate(over="ignore", invalid="ignore")
        def of_strip(strip: slice) -> Floats:
            values = self._kernel_values(rows[strip])
            if count > 2:
                return self._votes(values)
            margins: Floats = values @ self.coefficients.T + self.intercepts
            # What one of two classes gains, the other loses.
            return 2 * margins if count else self.mean + self.scale * margins

        size = max(_STRIP_CELLS // max(len(self.vectors), count**2, 1), _FEWEST_STRIP_ROWS)
        return np.concatenate(parallel_map(of_strip, blocks(len(rows), size)))

    @cached_property
    def _squares(self) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", self.vectors, self.vectors))

    def _kernel_values(self, rows: Floats) -> Floats:
        """Indexed [row, support vector]."""
        values = rows @ self.vectors.T
        if self.kernel == "linear":
            return values
        if self.kernel == "polynomial":
            # Multiplying is many times quicker than a power.
            return reduce(np.multiply, repeat(self.gamma * values + 1, self.degree))
        values *= 2
        values -= self._squares
        values -= np.einsum("ij,ij->i", rows, rows)[:, np.newaxis]
        values *= self.gamma
        return np.exp(np.minimum(values, 0, out=values), out=values)

    def _votes(self, values: Floats) -> Floats:
        """Each class's wins over the others, and less than a third of a win for its summed margins."""
        count, ends = len(self.classes), np.cumsum(self.sizes)
        # Indexed [class, rival, row].
        pulls = np.zeros((count, count, len(values)))
        for own, vectors in enumerate(map(slice, ends - self.sizes, ends)):
            lines = self.coefficients[:, vectors] @ values[:, vectors].T
            pulls[own, :own], pulls[own, own + 1 :] = lines[:own], lines[own:]
        first, second = np.triu_indices(count, 1)
        duels = pulls[first, second] + pulls[second, first] + self.intercepts[:, np.newaxis]
        pulls[first, second], pulls[second, first] = duels, -duels
        sums, wins = pulls.sum(axis=1), np.zeros(pulls.shape, bool)
        wins[first, second], wins[second, first] = duels >= 0, duels < 0
        return (wins.sum(axis=1) + sums / (3 * (np.abs(sums) + 1))).T
