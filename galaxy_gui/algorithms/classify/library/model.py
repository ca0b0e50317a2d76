"""How rows and their class become a library's numbers, and the models that answer from those."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal

import numpy as np

from galaxy_gui.algorithms.classify.class_scores import check_classes, probabilities
from galaxy_gui.algorithms.encoding import Encoding
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Model
from galaxy_gui.core.runtime import blas
from galaxy_gui.core.runtime.parallel import blocks, parallel_map
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored

# Cells are kept within this, so that float32 holds them.
LARGEST_CELL = 1e30
_PART_CELLS = 2**20


@dataclass(frozen=True, eq=False)
class Coding:
    """What a library's numbers stand for.

    Its columns are those of `encoding`. Its class i is the label `classes[i]`; or, with no classes, its number y is
    `mean` + `scale` × y.
    """

    schema: Schema
    encoding: Encoding
    classes: Rows
    mean: float
    scale: float


def input_matrix(
    encoding: Encoding,
    data: Dataset,
    fill: bool = True,
    dtype: Any = np.float64,
    order: Literal["C", "F"] = "C",
    *,
    may_be_sparse: bool = False,
) -> Any:
    """The rows as a library reads them, in fitting and in predicting. Without `fill`, missing values are NaN.

    With `may_be_sparse`, sparse rows give a sparse matrix if the encoding is `uncentred`.
    """
    if may_be_sparse and encoding.keeps_sparse(data):
        cells = (encoding if fill else replace(encoding, means=np.full(len(encoding), np.nan))).sparse(data)
        cells.data.clip(-LARGEST_CELL, LARGEST_CELL, out=cells.data)
        return cells.astype(dtype, copy=False)
    rows = encoding.matrix(data, fill, dtype, order=order)
    return rows.clip(-LARGEST_CELL, LARGEST_CELL, out=rows)


@stored("constant-model")
@dataclass(frozen=True, kw_only=True, eq=False)
class ConstantModel(Model):
    """The model of rows that leave nothing to learn. `answer` holds the classes' shares, or the mean."""

    title: str
    answer: Floats

    def __post_init__(self) -> None:
        if self.answer.shape != (len(self.schema.target.labels) or 1,):
            raise ValueError("an answer that does not fit the class")

    def scores(self, data: Dataset) -> Floats:
        scores = np.tile(self.answer, (len(data), 1))
        return scores if self.schema.target.is_categorical else scores[:, 0]

    def text(self) -> str:
        return f"{tr(self.title)}\n\n{tr('The rows leave nothing to learn, so every row gets the same answer.')}"


@dataclass(frozen=True, kw_only=True, eq=False)
class MatrixModel(Model, ABC):
    """A model that answers from the input matrix. `classes` are those that training had."""

    # Whether `_outputs` can take a sparse matrix.
    takes_sparse: ClassVar[bool] = False

    encoding: Encoding
    classes: Rows

    def __post_init__(self) -> None:
        self.encoding.check(self.schema)
        check_classes(self.classes, self.schema)

    @abstractmethod
    def _outputs(self, rows: Array) -> Floats:
        """Indexed [row, scored class], or one column of numbers."""

    def _probabilities(self, outputs: Floats) -> Floats:
        """Indexed [row, label]."""
        return probabilities(outputs, self.classes, self.schema)

    def scores(self, data: Dataset) -> Floats:
        scores = np.empty((len(data), len(self.schema.target.labels) or 1))
        is_sparse = self.takes_sparse and self.encoding.keeps_sparse(data)

        def score(part: slice) -> None:
            outputs = self._outputs(input_matrix(self.encoding, data.part(part), may_be_sparse=is_sparse))
            scores[part] = self._probabilities(outputs) if len(self.classes) else outputs

        width = 0 if is_sparse else len(self.encoding)
        with blas.one_thread():
            parallel_map(score, blocks(len(data), max(_PART_CELLS // (width + scores.shape[1]), 1)))
        return scores if len(self.classes) else scores[:, 0]
