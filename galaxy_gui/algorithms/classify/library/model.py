"""How rows and their class become a library's numbers, and the models that answer from those."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from galaxy_gui.algorithms.classify.class_scores import check_classes, probabilities
from galaxy_gui.algorithms.encoding import Encoding
from galaxy_gui.core import blas
from galaxy_gui.core.arrays import Array, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Model
from galaxy_gui.core.parallel import blocks, parallel_map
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
    encoding: Encoding, data: Dataset, fill: bool = True, dtype: Any = np.float64, order: Literal["C", "F"] = "C"
) -> Array:
    """The rows as a library reads them, in fitting and in predicting. Without `fill`, missing values are NaN."""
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

    encoding: Encoding
    classes: Rows

    def __post_init__(self) -> None:
        self.encoding.check(self.schema)
        check_classes(self.classes, self.schema)

    @abstractmethod
    def _outputs(self, rows: Array) -> Floats:
        """Indexed [row, scored class], or one column of numbers."""

    def scores(self, data: Dataset) -> Floats:
        scores = np.empty((len(data), len(self.schema.target.labels) or 1))

        def score(part: slice) -> None:
            outputs = self._outputs(input_matrix(self.encoding, data.part(part)))
            scores[part] = probabilities(outputs, self.classes, self.schema) if len(self.classes) else outputs

        with blas.one_thread():
            parallel_map(score, blocks(len(data), max(_PART_CELLS // (len(self.encoding) + scores.shape[1]), 1)))
        return scores if len(self.classes) else scores[:, 0]
