"""Additive regression: each member learns what those before it have left unexplained."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.boosting import STUMP, Rounds, Shrinkage, in_round, total_weight
from galaxy_gui.algorithms.classify.ensemble import EnsembleModel, error_of, measured_rows, rounds_plot
from galaxy_gui.algorithms.classify.stump_boosting import additive_stumps
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.learner import Learner, LearnerGroup, Model, labelled
from galaxy_gui.core.options import Option
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, TableView, View, Working, WorkingStep
from galaxy_gui.core.wording import sentences
from galaxy_gui.core.wrapping import Wrapper, merged_notes, with_class

# A round that lowers the summed error by no more than this is the last. For tiny errors it is a share of them.
_LEAST_GAIN = 1e-6


@dataclass(frozen=True, kw_only=True)
class AdditiveRegression(Wrapper):
    name = "additive-regression"
    title = mark("Additive regression")
    summary = mark("Fits a learner again and again to the errors that are left, and adds up the answers.")
    keywords = ("ensemble", "gradient boosting", "residuals", "shrinkage")
    paper = "J. H. Friedman (1999). Stochastic Gradient Boosting. Technical report, Stanford University."
    group = LearnerGroup.ENSEMBLES
    weka = (
        WekaName(
            "weka.classifiers.meta.AdditiveRegression",
            values={"-W": "learner", "-I": "rounds", "-S": "shrinkage"},
            switches={"-A": {"absolute": True}, "-resume": {}},
        ),
    )
    capabilities = Capabilities(categorical_class=False, numeric_class=True, infinite_inputs=True)
    spare_members = (STUMP,)
    rank = 88

    learner: Annotated[Learner, Option(mark("Learner"), mark("Is fitted in each round."))] = STUMP
    rounds: Rounds = 10
    shrinkage: Shrinkage = 1.0
    absolute: Annotated[
        bool,
        Option(
            mark("Absolute error"),
            mark("Start from the median, and stop by the absolute error in place of the squared one."),
            advanced=True,
        ),
    ] = False

    def _loss(self, residuals: Floats, weights: Floats) -> float:
        return float(weights @ (abs(residuals) if self.absolute else residuals**2))

    def _fit(self, data: Dataset) -> Model:
        # WEKA's median of n numbers is the one at place n // 2, counted from 1.
        middle = max(0, len(data) // 2 - 1)
        mean = total_weight(data.weights * data.target) / total_weight(data.weights)
        start = np.partition(data.target, middle)[middle] if self.absolute else mean
        residuals = data.target - start
        loss = self._loss(residuals, data.weights)
        least_gain = _LEAST_GAIN * min(1, loss)
        if self.learner == STUMP:
            models = additive_stumps(data, self.rounds, residuals, self.shrinkage, self.absolute, loss, least_gain)
        else:
            models = list(self._members(data, residuals, loss, least_gain))
        return AdditiveModel(
            schema=data.schema,
            notes=merged_notes(models),
            models=tuple(models),
            names=(self.learner.name,) * len(models),
            start=float(start),
            shrinkage=self.shrinkage,
        )

    def _members(self, data: Dataset, residuals: Floats, loss: float, least_gain: float) -> Iterator[Model]:
        for number in range(self.rounds):
            with in_round(number, self.rounds):
                model = self.learner.fit(with_class(data, residuals))
            yield model
            residuals = residuals - self.shrinkage * model.scores(data)
            before, loss = loss, self._loss(residuals, data.weights)
            if before - loss <= least_gain:
                return


@stored("additive-regression")
@dataclass(frozen=True, kw_only=True, eq=False)
class AdditiveModel(EnsembleModel):
    """It answers `start` plus `shrinkage` times the sum of its members' answers."""

    start: float
    shrinkage: float

    def _combined(self, votes: Floats) -> Floats:
        return np.asarray(self.start + self.shrinkage * votes.sum(axis=0))

    def part_rows(self, position: int, data: Dataset) -> Dataset:
        known = labelled(data)
        residuals = known.target - self.start
        for model in self.models[:position]:
            jobs.checkpoint()
            residuals = residuals - self.shrinkage * model.scores(known)
        return with_class(known, residuals)

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"start": self.start}

    def summary(self) -> str:
        rule = tr(
            "The answer is {start} plus {shrinkage} × the sum of the members' answers.",
            start=short_number(self.start),
            shrinkage=short_number(self.shrinkage),
        )
        return sentences(tr_n("{n} member.", "{n} members.", len(self.models)), rule)

    def _running(self, votes: Floats) -> Floats:
        """The answers after each round."""
        return np.asarray(self.start + self.shrinkage * votes.cumsum(axis=0))

    def views(self, data: Dataset) -> tuple[View, ...]:
        rows, sampled = measured_rows(data)
        answers = [np.full(len(rows), self.start), *self._running(self._member_votes(rows))]
        errors = np.array([error_of(each, rows) for each in answers])
        return (rounds_plot(tr("RMSE"), {tr("All members so far"): errors}, 0, sampled),)

    def explain_row(self, row: Dataset) -> Working:
        votes = self._member_votes(row)
        answer, terms = self._combined(votes)[0], showing.chain(list(map(showing.operand, votes[:, 0])))
        columns = (
            self._name_column(),
            Column(tr("Answer"), votes[:, 0]),
            Column(tr("All members so far"), self._running(votes)[:, 0]),
        )
        table = TableView(key="votes", title=tr("The members' answers"), columns=columns)
        formula = f"{short_number(self.start)} + {short_number(self.shrinkage)} × ({terms}) = {short_number(answer)}"
        steps = (
            WorkingStep(tr("Each member corrects those before it"), views=(table,)),
            showing.answer_step(self.schema.target, answer, formulas=(formula,)),
        )
        return Working(key="row", title=tr("The members' answers"), steps=steps, answer=(answer,))
