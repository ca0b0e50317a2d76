"""What models that hold another model have in common."""

from dataclasses import dataclass
from typing import Any

from galaxy_gui.core.arrays import Array, Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.learner import Model
from galaxy_gui.core.views import View, Working


@dataclass(frozen=True, kw_only=True, eq=False)
class WrappingModel(Model):
    """Answers as `inner` does, until a subclass says otherwise."""

    inner: Model

    def __post_init__(self) -> None:
        if self.inner.schema != self.schema:
            raise ValueError("an inner model of other attributes")

    def prepared(self, data: Dataset) -> Dataset:
        """The rows as the inner model takes them."""
        return data

    def scores(self, data: Dataset) -> Floats:
        return self.inner.scores(self.prepared(data))

    def decide(self, scores: Floats) -> Array:
        return self.inner.decide(scores)

    def text(self) -> str:
        return self.inner.text()

    def facts(self) -> dict[str, Any]:
        return self.inner.facts()

    def losses(self) -> Floats | None:
        return self.inner.losses()

    def needs(self) -> frozenset[str]:
        return self.inner.needs()

    def views(self, data: Dataset) -> tuple[View, ...]:
        return self.inner.views(self.prepared(data))

    def explain(self, data: Dataset) -> Working | None:
        return self.inner.explain(self.prepared(data))

    def explain_row(self, row: Dataset) -> Working | None:
        return self.inner.explain_row(self.prepared(row))
