"""What the kernel learners' models share: stored rows, and the kernel between them and new ones."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify.kernel_machines.function import KernelFunction, squares
from galaxy_gui.algorithms.classify.library.model import MatrixModel, input_matrix
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime.parallel import blocks, parallel_map
from galaxy_gui.core.stored import stored

_STRIP_CELLS = 1 << 17
_FEWEST_STRIP_ROWS = 8


@stored("sparse-rows")
@dataclass(frozen=True, eq=False)
class SparseRows:
    """A matrix in compressed sparse row form, as plain arrays."""

    cells: Floats
    columns: Rows
    starts: Rows


def kept_rows(rows: Any) -> Floats | SparseRows:
    """A matrix as a model stores it."""
    if isinstance(rows, np.ndarray):
        return rows
    return SparseRows(rows.data, rows.indices.astype(np.int64), rows.indptr.astype(np.int64))


@dataclass(frozen=True, kw_only=True, eq=False)
class KernelModel(MatrixModel):
    """It answers from the kernel between a row and its `vectors`. `row_ids` names the training rows that they are.

    The other fields are those of a `KernelFunction`.
    """

    takes_sparse = True

    kernel: str
    gamma: float
    degree: int
    offset: float = 1.0
    normalized: bool = False
    vectors: Floats | SparseRows
    row_ids: Rows | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (
            self.function.is_sound
            and self.matrix.shape[1:] == (len(self.encoding),)
            and (self.row_ids is None or self.row_ids.shape == (self.size,))
        ):
            raise ValueError("vectors that do not fit the attributes")

    @property
    def function(self) -> KernelFunction:
        return KernelFunction(self.kernel, self.gamma, self.degree, self.offset, self.normalized)

    @cached_property
    def matrix(self) -> Any:
        """The vectors, as numpy or scipy holds them."""
        if not isinstance(self.vectors, SparseRows):
            return self.vectors
        from scipy.sparse import csr_array

        parts = self.vectors.cells.copy(), self.vectors.columns.copy(), self.vectors.starts.copy()
        matrix = csr_array(parts, shape=(len(self.vectors.starts) - 1, len(self.encoding)))
        matrix.check_format()
        return matrix

    @property
    def size(self) -> int:
        return int(self.matrix.shape[0])

    @cached_property
    def _squares(self) -> Floats:
        return squares(self.matrix)

    def rows_of(self, data: Dataset) -> Any:
        return input_matrix(self.encoding, data, may_be_sparse=True)

    def kernel_values(self, rows: Any) -> Floats:
        """Indexed [row, vector]."""
        return self.function.values(rows, self.matrix, self._squares)

    def _by_strips(self, rows: Any, work: Callable[[Any], Floats], cells: int) -> Floats:
        """`work` on a few rows at a time, so that the `cells` that it makes for each stay in the processor's cache."""

        # Far rows may overflow, which the caller reports.
        @np.errstate(over="ignore", invalid="ignore")
        def of_strip(strip: slice) -> Floats:
            return work(rows[strip])

        size = max(_STRIP_CELLS // max(cells, 1), _FEWEST_STRIP_ROWS)
        return np.concatenate(parallel_map(of_strip, blocks(rows.shape[0], size)))
