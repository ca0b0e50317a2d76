"""Classification by one regression for each class, on a column that is 1 for the class and 0 for the others."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.ensemble import EnsembleModel, mean_answers, one_hot
from galaxy_gui.algorithms.classify.linear.least_squares import LeastSquares
from galaxy_gui.algorithms.classify.model_trees.learners import M5Tree
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, TableView, View, Working, WorkingStep
from galaxy_gui.core.wrapping import Wrapper, merged_notes, numeric_class_schema, with_numeric_class

_DEFAULT = LeastSquares()


@dataclass(frozen=True, kw_only=True)
class ViaRegression(Wrapper):
    name = "via-regression"
    title = mark("Classification by regression")
    summary = mark("Fits a regression for each class, to 1 for its rows and 0 for the others. The highest answer wins.")
    keywords = ("multi-response linear regression", "one against the rest", "indicator")
    paper = (
        "E. Frank, Y. Wang, S. Inglis, G. Holmes and I. H. Witten (1998). Using model trees for classification. "
        "Machine Learning 32(1), 63-76."
    )
    weka = (
        WekaName(
            "weka.classifiers.meta.ClassificationViaRegression",
            defaults={"learner": M5Tree()},
            values={"-W": "learner"},
        ),
    )
    capabilities = Capabilities(infinite_inputs=True)
    spare_members = (_DEFAULT,)
    rank = 91

    learner: Annotated[Learner, Option(mark("Learner"), mark("Predicts a number for each class."))] = _DEFAULT

    def _passed_on(self, accepted: Capabilities) -> Capabilities:
        return replace(accepted, categorical_class=accepted.numeric_class)

    def _member_data(self, data: Dataset) -> Dataset:
        return _indicating(data, 0)

    def _fit(self, data: Dataset) -> Model:
        target = data.schema.target
        with jobs.without_previews():
            models = parallel_map(lambda code: self.learner.fit(_indicating(data, code)), range(len(target.labels)))
        names = tuple(f"{target.name} = {label}" for label in target.labels)
        return ViaRegressionModel(schema=data.schema, notes=merged_notes(models), models=tuple(models), names=names)


def _indicating(data: Dataset, code: int) -> Dataset:
    """The rows with a class that is 1 for this label and 0 for the others."""
    return with_numeric_class(data, data.target == code)


@stored("via-regression")
@dataclass(frozen=True, kw_only=True, eq=False)
class ViaRegressionModel(EnsembleModel):
    """It has a member for each class, in the order of the labels."""

    def _check_attributes(self) -> None:
        schema = numeric_class_schema(self.schema)
        if len(self.models) != len(self.schema.target.labels) or any(each.schema != schema for each in self.models):
            raise ValueError("not one regression a class")

    def part_rows(self, position: int, data: Dataset) -> Dataset:
        return _indicating(data, position)

    def _member_votes(self, data: Dataset) -> Floats:
        return super()._member_votes(_indicating(data, 0))

    def _combined(self, votes: Floats) -> Floats:
        amounts = votes.T.clip(0, 1)
        # Where no answer is above 0, the highest takes all.
        amounts = np.where(amounts.any(axis=1, keepdims=True), amounts, one_hot(votes.argmax(axis=0), len(votes)))
        return np.asarray(amounts / amounts.sum(axis=1, keepdims=True))

    def summary(self) -> str:
        return tr("Each class has a regression. Their answers are kept between 0 and 1, and scaled to add up to 1.")

    def views(self, data: Dataset) -> tuple[View, ...]:
        title = tr("The mean answer of each regression")
        return (mean_answers(data, lambda rows: self._member_votes(rows).T, title, tr("Regression")),)

    def explain_row(self, row: Dataset) -> Working:
        votes = self._member_votes(row)
        scores = self._combined(votes)
        columns = (self._name_column(), Column(tr("Answer"), votes[:, 0]), Column(tr("Probability"), scores[0], ".3f"))
        table = TableView(key="votes", title=tr("The members' answers"), columns=columns)
        steps = (
            WorkingStep(tr("Each member answers"), self.summary(), views=(table,)),
            showing.answer_step(self.schema.target, self.decide(scores)[0]),
        )
        return Working(key="row", title=tr("The members' answers"), steps=steps, answer=tuple(scores[0]))
