"""Labels, scaling, weights, missing values and Stop, for any learner that a library fits."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, TypeVar

import numpy as np

from galaxy_gui.algorithms.classify.library.model import Coding, ConstantModel, input_matrix
from galaxy_gui.algorithms.encoding import (
    Encoding,
    check_cells,
    is_mostly_zero,
    number_scaling,
    rare_label_notes,
    width_of,
)
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.data.priors import class_weights
from galaxy_gui.core.dataset import Dataset, held_cells
from galaxy_gui.core.errors import DataError, Fix, LimitError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import busy_core, own_share
from galaxy_gui.core.runtime.stoppable import in_process, in_thread
from galaxy_gui.core.schema import Schema

T = TypeVar("T")

MOST_LABELS = 256
MAX_HOURS = 2
# The largest of these samples that takes at most this long is offered instead.
_SAMPLES, _SAMPLE_SECONDS = (200_000, 50_000, 10_000, 2000), 120
# A fit expected to take longer goes to a worker process, which Stop can kill.
_LONG_SECONDS = 1.0
# On fewer rows, a library's threads mostly wait for each other.
THREADED_ROWS = 20_000

Seed = Annotated[int, Option(mark("Seed"), mark("Settles the random choices."), minimum=0, below=2**32, advanced=True)]
MaxDepth = Annotated[
    int | None,
    Option(mark("Greatest depth"), mark("The most tests from the root to a leaf, or none."), minimum=1, maximum=10**6),
]
MinLeaf = Annotated[
    int, Option(mark("Least rows in a leaf"), mark("Larger leaves give a smoother model."), minimum=1, maximum=10**9)
]


@dataclass(frozen=True)
class Problem:
    """The size of a fit. Of the `width` columns, `numbers` are not a label's 0 and 1.

    For sparse rows, `width` counts only the cells that a row has.

    `classes` is 0 for a numeric class.
    """

    rows: int
    width: int
    numbers: int
    classes: int

    @property
    def threads(self) -> int:
        """How many a library may use now. Folds that run side by side share the cores between them."""
        return own_share() if self.rows >= THREADED_ROWS else 1


@dataclass(frozen=True, eq=False)
class Examples:
    """What a library fits: the input matrix, and the class as `Coding` has it."""

    rows: Any
    wanted: Array
    weights: Floats | None
    row_ids: Rows


@dataclass(frozen=True, kw_only=True)
class LibraryLearner(Learner):
    capabilities = Capabilities(numeric_class=True)
    # Trees take missing values as they are. The rest get means in their place, and standardised inputs.
    grows_trees: ClassVar[bool] = False
    # Whether the estimator reads float32, which spares it a copy.
    single_precision: ClassVar[bool] = False
    # Whether it takes a sparse matrix.
    takes_sparse: ClassVar[bool] = False

    @abstractmethod
    def _model(self, problem: Problem, examples: Examples, coding: Coding) -> Model:
        """Has the library fit, and keeps the arrays that it found."""

    @abstractmethod
    def _seconds(self, problem: Problem) -> float:
        """A rough guess at the time of a fit."""

    @abstractmethod
    def _bytes(self, problem: Problem) -> float:
        """About the least memory that a fit takes, besides its rows."""

    def _width(self, schema: Schema) -> int:
        """The most columns that `_dense_rows` has."""
        return schema.derived(width_of, MOST_LABELS)

    def _dense_rows(self, encoding: Encoding, data: Dataset, dtype: Any) -> Array:
        # Trees read a column at a time.
        return np.asarray(input_matrix(encoding, data, not self.grows_trees, dtype, "F" if self.grows_trees else "C"))

    def _problem(self, data: Dataset) -> Problem:
        width = self._width(data.schema) or 1
        if self.takes_sparse and is_mostly_zero(data):
            # Time and memory go by the cells that a row has.
            width = held_cells(data, data.schema.inputs) // len(data) + 1
        return Problem(len(data), width, len(data.schema.numeric_inputs), len(data.schema.target.labels))

    def expected_seconds(self, data: Dataset) -> float:
        """A rough guess at the time of a fit, if the data is hard."""
        return self._most_seconds(self._problem(data))

    def check(self, data: Dataset) -> None:
        super().check(data)
        problem = self._problem(data)
        check_cells(problem.rows, problem.width)
        if (hours := self._seconds(problem) / 3600) > MAX_HOURS:
            message = tr(
                "{title} would take about {hours} hours to fit once; the limit is {limit}. Take a sample of the rows, "
                "or choose quicker settings or another learner.",
                title=tr(self.title),
                hours=math.ceil(hours),
                limit=MAX_HOURS,
            )
            raise LimitError(message, self._sample_fix(problem))

    def _sample_fix(self, problem: Problem) -> Fix | None:
        rows = next((rows for rows in _SAMPLES if self._seconds(replace(problem, rows=rows)) < _SAMPLE_SECONDS), None)
        return None if rows is None else Fix(tr("Take a sample"), f"sample rows={rows}")

    def _fit(self, data: Dataset) -> Model:
        with busy_core():
            model = self._coded_fit(data.drop_zero_weight())
        if notes := rare_label_notes(data.schema, MOST_LABELS):
            return replace(model, notes=notes + model.notes)
        return model

    def _coded_fit(self, data: Dataset) -> Model:
        return self._through_coding(data, self._model)

    def _through_coding(self, data: Dataset, fit: Callable[[Problem, Examples, Coding], Model]) -> Model:
        encoding = Encoding.of(data, "spacing" if self.grows_trees else "standard", most_labels=MOST_LABELS)
        if is_sparse := self.takes_sparse and is_mostly_zero(data):
            encoding = encoding.uncentred(data)
        wanted: Array
        if data.schema.target.is_categorical:
            counts = class_weights(data)
            coding, constant = Coding(data.schema, encoding, np.flatnonzero(counts), 0.0, 1.0), counts / counts.sum()
            wanted = np.searchsorted(coding.classes, data.target)
        else:
            mean, _, scale = number_scaling(data.target, data.weights, "standard")
            coding, constant = Coding(data.schema, encoding, np.empty(0, np.int64), mean, scale), np.array([mean])
            wanted = (data.target - mean) / scale
        if not len(encoding) or wanted.min() == wanted.max():
            return ConstantModel(schema=data.schema, title=self.title, answer=constant)
        problem = replace(self._problem(data), classes=len(coding.classes))
        dtype = np.float32 if self.single_precision else np.float64
        if is_sparse:
            rows = input_matrix(encoding, data, not self.grows_trees, dtype, may_be_sparse=True)
        else:
            rows = self._dense_rows(encoding, data, dtype)
        if self.grows_trees and not is_sparse:
            # A column with no values is as useless as a constant one, and would be slower.
            rows[:, np.isnan(np.fmin.reduce(rows))] = 0
        try:
            return fit(problem, Examples(rows, wanted, data.given_weights, data.row_ids), coding)
        except ValueError as error:
            message = tr("{title} could not be fitted: {reason}", title=tr(self.title), reason=error)
            raise DataError(message) from error

    def _most_seconds(self, problem: Problem) -> float:
        """The guess for hard data, where that takes far longer than most."""
        return self._seconds(problem)

    def _stoppably(self, problem: Problem, examples: Examples, fit: Callable[[], T]) -> T:
        """Run a fit by scikit-learn, which cannot be interrupted."""
        is_long = self._most_seconds(problem) > _LONG_SECONDS
        # A worker has its own copy of the rows.
        memory.require(self._bytes(problem) + is_long * 8 * problem.rows * problem.width)
        return in_process(fit, "sklearn") if is_long else in_thread(fit)
