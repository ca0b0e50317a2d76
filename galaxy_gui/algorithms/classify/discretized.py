"""A model of labels that takes numbers, by first cutting them where the class changes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from galaxy_gui.algorithms.filters.discretize import Discretize
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Transform
from galaxy_gui.core.learner import Model
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import View, Working


def fit_discretized(fit: Callable[[Dataset], Model], data: Dataset) -> Model:
    """The model that `fit` makes of the data, once Fayyad and Irani's method has cut its numbers."""
    if not len(data.schema.numeric_inputs):
        return fit(data)
    with jobs.stage(0, 0.3):
        intervals = Discretize(method="fayyad-irani").fit(data)
        labelled = intervals.apply(data)
    with jobs.stage(0.3, 1):
        inner = fit(labelled)
    return DiscretizedModel(schema=data.schema, notes=inner.notes, intervals=intervals, inner=inner)


@stored("discretized-model")
@dataclass(frozen=True, kw_only=True, eq=False)
class DiscretizedModel(Model):
    """It shows itself as `inner` does, whose labels name the intervals."""

    intervals: Transform
    inner: Model

    def scores(self, data: Dataset) -> Floats:
        return self.inner.scores(self.intervals.apply(data))

    def text(self) -> str:
        return self.inner.text()

    def facts(self) -> dict[str, Any]:
        return self.inner.facts()

    def views(self, data: Dataset) -> tuple[View, ...]:
        return self.inner.views(self.intervals.apply(data))

    def explain(self, data: Dataset) -> Working | None:
        return self.inner.explain(self.intervals.apply(data))

    def explain_row(self, row: Dataset) -> Working | None:
        return self.inner.explain_row(self.intervals.apply(row))
