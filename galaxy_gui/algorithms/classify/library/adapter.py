"""Labels, scaling, weights, missing values and Stop, for any scikit-learn estimator."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import Annotated, Any, ClassVar

import numpy as np

from galaxy_gui.algorithms.classify.library.cores import busy_core, own_share
from galaxy_gui.algorithms.classify.library.estimator import Estimator, openmp
from galaxy_gui.algorithms.classify.library.model import LibraryModel
from galaxy_gui.algorithms.encoding import Encoding, check_cells, number_scaling, rare_label_notes, width_of
from galaxy_gui.core import memory
from galaxy_gui.core.arrays import Array, Floats
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Fix, LimitError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.parallel import WORKERS
from galaxy_gui.core.priors import class_weights
from galaxy_gui.core.stoppable import in_process, in_thread

MOST_LABELS = 256
MAX_HOURS = 2
# The largest of these samples that takes at most this long is offered instead.
_SAMPLES, _SAMPLE_SECONDS = (200_000, 50_000, 10_000, 2000), 120
# A fit expected to take longer goes to a worker process, which Stop can kill.
_LONG_SECONDS = 1.0
# So does a shorter one that holds the GIL, if other folds are running beside it.
_SHARED_SECONDS = 0.5
# On fewer rows, OpenMP threads mostly wait for each other.
_OPENMP_ROWS = 20_000

Seed = Annotated[int, Option(mark("Seed"), mark("Settles the random choices."), minimum=0, below=2**32, advanced=True)]
MaxDepth = Annotated[
    int | None,
    Option(mark("Greatest depth"), mark("The most tests from the root to a leaf, or none."), minimum=1, maximum=10**6),
]
MinLeaf = Annotated[
    int, Option(mark("Least rows in a leaf"), mark("Larger leaves give a smoother model."), minimum=1, maximum=10**9)
]


@dataclass(frozen=True)
class Task:
    """Of the `width` columns, `numbers` are not a label's 0 and 1. `classes` is 0 for a numeric class."""

    rows: int
    width: int
    numbers: int
    classes: int


@dataclass(frozen=True, eq=False)
class Examples:
    rows: Array
    wanted: Array
    weights: Floats | None


@dataclass(frozen=True, kw_only=True)
class LibraryLearner(Learner):
    capabilities = Capabilities(numeric_class=True)
    # Trees take missing values as they are. The rest get means in their place, and standardised inputs.
    grows_trees: ClassVar[bool] = False
    # Whether the estimator reads float32, which spares it a copy.
    single_precision: ClassVar[bool] = False
    # Whether much of a fit is Python, so that folds gain nothing from threads.
    holds_gil: ClassVar[bool] = False

    @abstractmethod
    def _estimator(self, task: Task) -> Any:
        """Imports scikit-learn, and gives the estimator to fit."""

    @abstractmethod
    def _seconds(self, task: Task) -> float:
        """A rough guess at the time of a fit."""

    @abstractmethod
    def _bytes(self, task: Task) -> float:
        """About the least memory that a fit takes, besides its rows."""

    @abstractmethod
    def _described(self, model: LibraryModel, live: Any) -> LibraryModel:
        """The model with what it says of itself, so that showing a saved one needs no scikit-learn."""

    def check(self, data: Dataset) -> None:
        super().check(data)
        width = data.schema.derived(width_of, MOST_LABELS) or 1
        task = Task(len(data), width, len(data.schema.numeric_inputs), len(data.schema.target.labels))
        check_cells(task.rows, task.width)
        if (hours := self._seconds(task) / 3600) > MAX_HOURS:
            message = tr(
                "{title} would take about {hours} hours to fit once; the limit is {limit}. Take a sample of the rows, "
                "or choose quicker settings or another learner.",
                title=tr(self.title),
                hours=math.ceil(hours),
                limit=MAX_HOURS,
            )
            raise LimitError(message, self._sample_fix(task))

    def _sample_fix(self, task: Task) -> Fix | None:
        rows = next((rows for rows in _SAMPLES if self._seconds(replace(task, rows=rows)) < _SAMPLE_SECONDS), None)
        return None if rows is None else Fix(tr("Take a sample"), f"sample rows={rows}")

    def _fit(self, data: Dataset) -> Model:
        with busy_core():
            return self._fit_weighty(data.weighty())

    def _fit_weighty(self, data: Dataset) -> Model:
        encoding = Encoding.of(data, "spacing" if self.grows_trees else "standard", most_labels=MOST_LABELS)
        wanted: Array
        if data.schema.target.is_categorical:
            counts = class_weights(data)
            classes, constant, scale = np.flatnonzero(counts), counts / counts.sum(), 1.0
            wanted = np.searchsorted(classes, data.target)
        else:
            mean, _, scale = number_scaling(data.target, data.weights, "standard")
            classes, constant, wanted = np.empty(0, np.int64), np.array([mean]), (data.target - mean) / scale
        model = LibraryModel(
            schema=data.schema,
            notes=rare_label_notes(data.schema, MOST_LABELS),
            title=self.title,
            encoding=encoding,
            keeps_gaps=self.grows_trees,
            classes=classes,
            constant=constant,
            scale=scale,
        )
        if not len(encoding) or wanted.min() == wanted.max():
            return model
        task = Task(len(data), len(encoding), len(data.schema.numeric_inputs), len(classes))
        # Trees read a column at a time.
        rows = model.rows(data, np.float32 if self.single_precision else np.float64, "F" if self.grows_trees else "C")
        if self.grows_trees:
            # Boosting cannot bin a column that has no values.
            rows[:, np.isnan(np.fmin.reduce(rows))] = 0
        try:
            live = self._fitted(task, Examples(rows, wanted, data.given_weights))
        except ValueError as error:
            message = tr("scikit-learn could not fit {title}: {reason}", title=tr(self.title), reason=error)
            raise DataError(message) from error
        version = import_module("sklearn").__version__
        estimator = Estimator(spec=self.full_spec, version=version, width=task.width, live=live)
        return self._described(replace(model, estimator=estimator), live)

    def _fitted(self, task: Task, examples: Examples) -> Any:
        # Folds that run side by side share the cores between them.
        threads = own_share() if task.rows >= _OPENMP_ROWS else 1
        return self._stoppably(task, examples, partial(self._fit_estimator, task, examples, threads))

    def _fit_estimator(self, task: Task, examples: Examples, threads: int) -> Any:
        live = self._estimator(task)
        with openmp().limit(limits=threads):
            return live.fit(examples.rows, examples.wanted, sample_weight=examples.weights)

    def _most_seconds(self, task: Task) -> float:
        """The guess for hard data, where that takes far longer than most."""
        return self._seconds(task)

    def _stoppably(self, task: Task, examples: Examples, fit: Callable[[], Any]) -> Any:
        limit = _SHARED_SECONDS if self.holds_gil and own_share() < WORKERS else _LONG_SECONDS
        is_long = self._most_seconds(task) > limit
        # A worker has its own copy of the rows.
        memory.require(self._bytes(task) + is_long * examples.rows.nbytes)
        return in_process(fit, "sklearn") if is_long else in_thread(fit)
