"""A learner's answers as new attributes."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify.trees.c45 import C45
from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.algorithms.filters.common.columns import Unchanged, check_growth, new_attributes
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.matching import matched
from galaxy_gui.core.dataset import MISSING_CODE, Dataset, is_missing
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, Model, labelled
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Attribute, Kind, Role, Schema
from galaxy_gui.core.stored import stored

_FIRST_LEARNER = C45()


@dataclass(frozen=True, kw_only=True)
class AddPredictions(Filter):
    name = "add-predictions"
    title = mark("Add predictions")
    summary = mark("Fits a learner, and adds its answer for each row as an attribute.")
    keywords = ("classification", "probabilities", "errors", "residual")
    weka = (
        WekaName(
            "weka.filters.supervised.attribute.AddClassification",
            {"learner": ZeroR(), "answer": False},
            values={"-W": "learner"},
            switches={
                "-classification": {"answer": True},
                "-distribution": {"probabilities": True},
                "-error": {"error": True},
                "-remove-old-class": {"replace_class": True},
            },
        ),
    )
    rank = 45
    effect = Effect.LEARNED

    learner: Annotated[Learner, Option(mark("Learner"), mark("In a test, it sees the training rows only."))] = (
        _FIRST_LEARNER
    )
    answer: Annotated[bool, Option(mark("Prediction"), mark("Add the predicted class or number."))] = True
    probabilities: Annotated[bool, Option(mark("Probabilities"), mark("Add each class's probability."))] = False
    error: Annotated[
        bool,
        Option(
            mark("Error"), mark("Add whether it is wrong, or by how much. That tells the class, so learners ignore it.")
        ),
    ] = False
    replace_class: Annotated[
        bool,
        Option(mark("Replace the class"), mark("The class goes, and the prediction takes its role."), advanced=True),
    ] = False

    def sees_class(self, schema: Schema) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        self.learner.check(data)
        if self.probabilities:
            check_growth(len(data.schema.target.labels), len(data), tr("Leave out the probabilities."))

    def fit(self, data: Dataset) -> Transform:
        if data.schema.class_index is None or not len(labelled(data)):
            return Unchanged()
        target = data.schema.target
        answer = Attribute(
            "classification", target.kind, target.labels, Role.CLASS if self.replace_class else Role.INPUT
        )
        shares = [Attribute(f"distribution_{label}") for label in target.labels] or [Attribute("distribution")]
        error = Attribute("error", Kind.NOMINAL, ("no", "yes")) if target.is_categorical else Attribute("error")
        groups = [answer] * self.answer, shares * self.probabilities, [replace(error, role=Role.IGNORED)] * self.error
        answers, scores, errors = new_attributes(groups, data)
        model = self.learner.fit(data)
        return PredictionColumns(
            model=model, answers=answers, scores=scores, errors=errors, drops_class=self.replace_class
        )


@stored("prediction-columns")
@dataclass(frozen=True, kw_only=True, eq=False)
class PredictionColumns(Transform):
    """Each group of attributes is empty if it was not asked for."""

    model: Model
    answers: tuple[Attribute, ...]
    scores: tuple[Attribute, ...]
    errors: tuple[Attribute, ...]
    drops_class: bool

    def apply(self, data: Dataset) -> Dataset:
        rows = matched(data, self.model.schema, frozenset()).replace(row_ids=data.row_ids)
        scores = self.model.scores(rows) if len(rows) else np.empty((0, len(rows.schema.target.labels) or 1))
        predicted, target = self.model.decide(scores), rows.schema.target
        pairs = [pair for pair in data.held_items() if not (self.drops_class and pair[0].name == target.name)]
        pairs += [(attribute, predicted) for attribute in self.answers]
        pairs += zip(self.scores, np.atleast_2d(scores.T), strict=False)
        pairs += [(attribute, _errors(predicted, rows.target, target)) for attribute in self.errors]
        return data.with_columns(pairs)

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        made = outputs & {attribute.name for attribute in self.answers + self.scores + self.errors}
        own = {self.model.schema.target.name for attribute in self.errors if attribute.name in made}
        return (outputs - made) | self.model.needs() | own if made else outputs


def _errors(predicted: Array, actual: Array, target: Attribute) -> Array:
    return (
        np.where(is_missing(actual), MISSING_CODE, predicted != actual) if target.is_categorical else predicted - actual
    )
