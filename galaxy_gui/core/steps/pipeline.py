"""Steps plus a learner are themselves a learner, so every fold refits its own steps."""

from dataclasses import dataclass, replace

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Transform
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.schema import Attribute, Role
from galaxy_gui.core.steps.preparation import REPLAYED, Preparation, needed_by, replayed
from galaxy_gui.core.steps.relabelling import relabelling
from galaxy_gui.core.stored import stored
from galaxy_gui.core.wrapping import WrappingModel


def with_steps(learner: Learner, preparation: Preparation) -> Learner:
    """A learner for the rows of `preparation.data`."""
    return Pipeline(learner=learner, preparation=preparation) if preparation.refitted else learner


@dataclass(frozen=True, kw_only=True)
class Pipeline(Learner):
    learner: Learner
    preparation: Preparation

    @property
    def uses_row_order(self) -> bool:
        return self.learner.uses_row_order

    def check(self, data: Dataset) -> None:
        self.learner.check(self.preparation.shown)

    def fit(self, data: Dataset) -> Model:
        # The inner learner checks the rows, and drops those without a class, once the steps have run.
        return self._fit(data)

    def _fit(self, data: Dataset) -> Model:
        with jobs.stage(0, 0.2):
            transforms, training = self.training_rows(data)
        with jobs.stage(0.2, 1):
            inner = self.learner.fit(training)
        return PipelineModel(schema=data.schema, notes=inner.notes, transforms=transforms, inner=inner)

    def training_rows(self, data: Dataset) -> tuple[tuple[Transform, ...], Dataset]:
        """The steps to replay, and the rows as the inner learner gets them."""
        transforms, data = [], self.preparation.with_dropped_rows(data)
        for position, step in enumerate(self.preparation.refitted):
            jobs.checkpoint()
            transform = step.fit(data)
            data = transform.apply(data)
            if step.effect in REPLAYED:
                transforms.append(transform)
            if (screen := self.preparation.named_labels.get(position)) is not None:
                transforms.append(relabelling(data, screen))
                data = transforms[-1].apply(data)
        # A refitted step may cut or scale the class its own way. The thing to predict is the same in all folds.
        shown = self.preparation.classes
        target, classes = self.preparation.shown.schema.target, shown.target[shown.positions_of(data.row_ids)]
        if target in data.schema.attributes and np.array_equal(data.target, classes, equal_nan=True):
            return tuple(transforms), data
        pinned = PinnedClass(for_inputs=tuple(transforms), for_class=self.preparation.to_shown, class_name=target.name)
        return (pinned,), _with_class(data, target, classes)


@stored("pinned-class")
@dataclass(frozen=True, kw_only=True, eq=False)
class PinnedClass(Transform):
    """Inputs as the refitted steps make them, beside the class as the steps made it on all rows."""

    for_inputs: tuple[Transform, ...]
    for_class: tuple[Transform, ...]
    class_name: str

    def apply(self, data: Dataset) -> Dataset:
        shown = replayed(self.for_class, data)
        return _with_class(replayed(self.for_inputs, data), shown.schema.target, shown.target)

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        own = outputs & {self.class_name}
        return needed_by(self.for_inputs, outputs - own) | needed_by(self.for_class, own)


@dataclass(frozen=True, kw_only=True, eq=False)
class ModelAfterSteps(WrappingModel):
    """A model whose rows first go through fitted steps."""

    transforms: tuple[Transform, ...]

    def _check_attributes(self) -> None:
        """The steps change the attributes, so the inner model's need not be these."""

    def prepared(self, data: Dataset) -> Dataset:
        return replayed(self.transforms, data)

    def needs(self) -> frozenset[str]:
        return needed_by(self.transforms, self.inner.needs())


@stored("pipeline")
@dataclass(frozen=True, kw_only=True, eq=False)
class PipelineModel(ModelAfterSteps):
    """Its steps are the run's own, so a trained model takes them over."""


def _with_class(data: Dataset, target: Attribute, classes: Array) -> Dataset:
    pairs = {
        attribute.name: (replace(attribute, role=Role.INPUT) if attribute.role is Role.CLASS else attribute, column)
        for attribute, column in data.held_items()
    }
    pairs[target.name] = (target, np.asarray(classes))
    return data.with_columns(pairs.values())
