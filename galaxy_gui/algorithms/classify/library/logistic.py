"""Logistic regression."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.library.adapter import Examples, LibraryLearner, Task
from galaxy_gui.algorithms.classify.library.model import LibraryModel
from galaxy_gui.algorithms.classify.linear.least_squares import Ridge
from galaxy_gui.algorithms.distances.points import Points
from galaxy_gui.core import blas, memory
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.arrays import Floats
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.sampling import some_rows
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, TableView, View
from galaxy_gui.core.weka_flags import idle

_ITERATIONS = 1000
# If half of this many rows are copies, merging all the copies saves more than it costs.
_PROBED_ROWS = 2048


@dataclass(frozen=True, kw_only=True)
class Logistic(LibraryLearner):
    name = "logistic"
    title = mark("Logistic regression")
    summary = mark("A linear classifier whose answers are well-founded probabilities.")
    keywords = ("logit", "odds", "softmax", "maximum entropy")
    weka = (
        WekaName(
            "weka.classifiers.functions.Logistic",
            defaults={"ridge": 1e-8},
            values={
                "-R": "ridge",
                "-M": lambda text: {"max_iterations": _ITERATIONS if int(text) < 0 else int(text)},
                "-num-decimal-places": idle(),
            },
        ),
    )
    capabilities = Capabilities()
    rank = 70

    ridge: Ridge = 0.5
    max_iterations: Annotated[
        int,
        Option(
            mark("Most iterations"),
            mark("The search gives up after this many."),
            minimum=1,
            maximum=10**9,
            advanced=True,
        ),
    ] = _ITERATIONS

    def _fit(self, data: Dataset) -> Model:
        return super()._fit(_copies_merged(data))

    def _estimator(self, task: Task) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(C=0.5 / self.ridge if self.ridge else np.inf, max_iter=self.max_iterations)

    def _fit_estimator(self, task: Task, examples: Examples, threads: int) -> Any:
        with blas.one_thread() if threads == 1 else nullcontext():
            return super()._fit_estimator(task, examples, threads)

    def _seconds(self, task: Task) -> float:
        return 3e-8 * task.rows * (task.width + 20) * (task.classes - 1)

    def _bytes(self, task: Task) -> float:
        """Scores and gradients, and the search's memory of its last steps."""
        return 8 * task.classes * (2 * task.rows + 30 * task.width)

    def _described(self, model: LibraryModel, live: Any) -> LibraryModel:
        slopes = live.coef_.T / model.encoding.scales[:, np.newaxis]
        parts = dict(vars(model))
        if live.n_iter_.max() >= self.max_iterations:
            text = tr(
                "Logistic regression had not settled after {count} iterations. Raise the ridge.",
                count=self.max_iterations,
            )
            parts["notes"] += (Note(text, doubt=True),)
        return LogisticModel(
            **parts, coefficients=np.vstack([slopes, live.intercept_ - model.encoding.centres @ slopes])
        )


def _copies_merged(data: Dataset) -> Dataset:
    """Equal rows become one row with their summed weight, which leaves the likelihood as it was."""
    if len(data) <= _PROBED_ROWS:
        return data
    names = (*(data.schema.names[index] for index in data.schema.inputs), data.schema.target.name)
    probed = Points.read(data.take(some_rows(len(data), _PROBED_ROWS)), names)
    if 2 * len(probed.distinct()[0]) > _PROBED_ROWS:
        return data
    memory.require(8 * len(data) * (len(names) + 5))
    firsts, which = Points.read(data, names).distinct()
    return data.take(firsts).replace(weights=np.bincount(which, data.weights))


@stored("logistic")
@dataclass(frozen=True, kw_only=True, eq=False)
class LogisticModel(LibraryModel):
    """`coefficients` are in the attributes' own units, by [column, class], with the intercepts last."""

    coefficients: Floats

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.coefficients.shape != (len(self.encoding) + 1, len(self._labels)):
            raise ValueError("coefficients that do not fit the attributes")

    @property
    def _labels(self) -> list[str]:
        return [self.schema.target.labels[code] for code in self.classes[len(self.classes) == 2 :]]

    def _table(self) -> TableView:
        columns = [Column(tr("Term"), [*self.encoding.names(self.schema), tr("(intercept)")])]
        columns += map(Column, self._labels, self.coefficients.T)
        caption = tr(
            "Each class's score is a sum of coefficient × value. Its probability is in proportion to exp(score)."
        )
        if len(self._labels) == 1:
            columns.append(Column(tr("Odds ratio"), np.exp(self.coefficients[:, 0].clip(max=700))))
            caption = tr("The sum of coefficient × value is the log of the odds of “{label}”.", label=self._labels[0])
        return TableView(key="coefficients", title=tr("Coefficients"), caption=caption, columns=tuple(columns))

    def text(self) -> str:
        table = self._table()
        return "\n\n".join([tr(self.title), showing.table_text(table), table.caption])

    def views(self, data: Dataset) -> tuple[View, ...]:
        return (self._table(),)
