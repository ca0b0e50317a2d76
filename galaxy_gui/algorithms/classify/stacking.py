"""Stacking: a last learner combines the members, and learns how from their answers for rows that they did not see."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial, reduce
from operator import and_
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.ensemble import EnsembleModel
from galaxy_gui.algorithms.classify.linear.least_squares import LeastSquares
from galaxy_gui.algorithms.classify.via_regression import ViaRegression
from galaxy_gui.algorithms.classify.vote import Vote
from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note, SpecError
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.learner import Learner, LearnerGroup, Member, Model, labelled
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.sampling.folds import deal_folds
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.schema import Attribute, Schema
from galaxy_gui.core.specs.weka_flags import idle
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, TableView, Working, WorkingStep
from galaxy_gui.core.wording import sentences
from galaxy_gui.core.wrapping import Wrapper, merged_notes
from galaxy_gui.evaluation.splits import inner_folds

# A member's probabilities add up to 1, so the regression needs a ridge.
_MEMBERS, _COMBINER = Vote().learners, ViaRegression(learner=LeastSquares(ridge=1.0))
_NEGLIGIBLE = 1e-6
# If half of a column's values lie this close, a fold's C4.5 may still take it for one in tiny units.
_CROWDED = 1e-2


@dataclass(frozen=True, kw_only=True)
class Stacking(Wrapper):
    name = "stacking"
    title = mark("Stacking")
    summary = mark("Fits several learners, and one more that learns how to combine their answers.")
    keywords = ("ensemble", "stacked generalization", "meta learner", "blending")
    paper = "D. H. Wolpert (1992). Stacked generalization. Neural Networks 5, 241-259."
    group = LearnerGroup.ENSEMBLES
    weka = (
        WekaName(
            "weka.classifiers.meta.Stacking",
            defaults={"learners": (ZeroR(),), "combiner": ZeroR()},
            values={"-B": "learners", "-M": "combiner", "-X": "folds", "-S": "seed", "-num-slots": idle(int)},
        ),
    )
    spare_members = Vote.spare_members
    rank = 88

    learners: Annotated[
        tuple[Learner, ...], Option(mark("Learners"), mark("The members whose answers are combined."))
    ] = _MEMBERS
    combiner: Annotated[
        Learner, Option(mark("Combiner"), mark("Its inputs are the members' probabilities or numbers."))
    ] = _COMBINER
    folds: Annotated[
        int, Option(mark("Inner folds"), mark("The folds that give the combiner its training rows."), minimum=2)
    ] = 10
    seed: Annotated[int, Option(mark("Seed"), mark("Settles the inner folds."), advanced=True)] = 1

    def _passed_on(self, accepted: Capabilities) -> Capabilities:
        """The combiner sees none of the inputs."""
        if not self.learners:
            raise SpecError(tr("{algorithm} needs at least one learner.", algorithm=self.name))
        return replace(
            reduce(and_, (learner.capabilities for learner in self.learners)),
            categorical_class=accepted.categorical_class,
            numeric_class=accepted.numeric_class,
            row_weights=accepted.row_weights,
        )

    @property
    def uses_row_order(self) -> bool:
        return True

    def _check_members(self, data: Dataset) -> None:
        for learner in self.learners:
            learner.check(data)

    def dealt(self, data: Dataset) -> tuple[Rows, list[slice], JavaRandom]:
        """The rows in the order of the inner folds, the part that each tests, and the generator that goes on."""
        random = JavaRandom(self.seed)
        return *deal_folds(data, self.folds, random), random

    def _cuts_probabilities(self, data: Dataset) -> bool:
        return data.schema.has_classes and any(weka.short in ("J48", "PART") for weka in self.combiner.weka)

    def combiner_rows(self, data: Dataset) -> Dataset:
        """For each row, its class and the answers of members that were fitted without its fold."""
        order, parts, random = self.dealt(data)
        # One row or group leaves nothing to hold back.
        trains = [random.shuffled(np.delete(order, part)) for part in parts] if len(parts) > 1 else [order]
        if data.times is not None and (folds := inner_folds(data, self.folds, self.seed)):
            # The earliest rows have no earlier ones to be answered from, so the combiner does without them.
            order, trains = folds.tested, [fold.train for fold in folds]
            parts = list(map(slice, folds.bounds, folds.bounds[1:]))

        def held_out_votes(fold: int) -> list[Floats]:
            test, trained_on = data.take(order[parts[fold]]), cache(partial(_training_rows, data, trains[fold]))
            return [learner.fit(trained_on(learner.uses_row_order)).votes(test) for learner in self.learners]

        votes = np.concatenate(parallel_map(held_out_votes, range(len(parts))), axis=1)
        rows, schema = data.take(order), data.schema.derived(_combiner_schema, self.learners)
        columns = _columns(_uncrowded(votes) if self._cuts_probabilities(data) else votes)
        return rows.with_columns(zip(schema, [*columns, rows.target], strict=True))

    def _notes(self, answers: Dataset) -> Iterator[Note]:
        if self._cuts_probabilities(answers) and not jobs.is_unseen():
            distinct = (np.unique(answers.column(index)) for index in answers.schema.inputs)
            if any(len(each) > 3 and np.ptp(np.quantile(each, [0.25, 0.75])) < _CROWDED for each in distinct):
                yield Note(
                    tr("Probabilities very near to 0 or 1 are cut otherwise in WEKA, so its combiner may differ.")
                )

    def _fit(self, data: Dataset) -> Model:
        with jobs.without_previews():
            with jobs.stage(0, 0.85):
                answers = self.combiner_rows(data)
            rows = data.take(self.dealt(data)[0])
            work = [*((learner, rows) for learner in self.learners), (self.combiner, answers)]
            with jobs.stage(0.85, 1):
                *models, combiner = parallel_map(lambda job: job[0].fit(job[1]), work)
        return StackedModel(
            schema=data.schema,
            notes=(*merged_notes([*models, combiner]), *self._notes(answers)),
            models=tuple(models),
            names=tuple(learner.spec for learner in self.learners),
            combiner=combiner,
            learner=self,
        )


def _training_rows(data: Dataset, rows: Rows, keeps_order: bool) -> Dataset:
    return data.take(rows if keeps_order else np.sort(rows))


def _columns(votes: Floats) -> list[Floats]:
    """The combiner's inputs: a column for each member, or for each member and class."""
    return [column for own in votes for column in np.atleast_2d(own.T)]


def _uncrowded(shares: Floats) -> Floats:
    """In each member's column for each class, the probabilities next to 0 made one value, and those next to 1 another.

    C4.5 would take a crowd of values such as 1e-70 for a column in tiny units, and cut between them.
    """
    low, high = shares < _NEGLIGIBLE, shares > 1 - _NEGLIGIBLE
    lowest, highest = (shares * low).max(axis=1, keepdims=True), np.where(high, shares, 1).min(axis=1, keepdims=True)
    return np.where(low, lowest, np.where(high, highest, shares))


def _combiner_schema(schema: Schema, learners: tuple[Learner, ...]) -> Schema:
    target = schema.target
    endings = [f": {label}" for label in target.labels] or [f": {target.name}"]
    names = (f"{number}. {each.name}{ending}" for number, each in enumerate(learners, 1) for ending in endings)
    return Schema((*map(Attribute, names), target))


@stored("stacking")
@dataclass(frozen=True, kw_only=True, eq=False)
class StackedModel(EnsembleModel):
    """It does not keep the combiner's training rows: `learner` makes them again."""

    combiner: Model
    learner: Stacking

    @property
    def parts(self) -> tuple[Model, ...]:
        return (*self.models, self.combiner)

    def _check_attributes(self) -> None:
        schemas = [self.schema] * len(self.learner.learners) + [_combiner_schema(self.schema, self.learner.learners)]
        if [part.schema for part in self.parts] != schemas:
            raise ValueError("an inner model of other attributes")

    def members(self) -> Iterator[Member]:
        yield from super().members()
        yield Member(tr("Combiner"), self.combiner, partial(self.part_rows, len(self.models)))
        yield from self._members_of(len(self.models), tr("Combiner") + " › ")

    def part_rows(self, position: int, data: Dataset) -> Dataset:
        known = labelled(data)
        if position < len(self.models):
            return known.take(self.learner.dealt(known)[0])
        return self.learner.combiner_rows(known)

    def needs(self) -> frozenset[str]:
        return frozenset().union(*(model.needs() for model in self.models))

    def _as_rows(self, votes: Floats) -> Dataset:
        unknown = np.full(votes.shape[1], -1 if self.schema.target.is_categorical else np.nan)
        return Dataset(self.combiner.schema, [*_columns(votes), unknown])

    def _combined(self, votes: Floats) -> Floats:
        return self.combiner.scores(self._as_rows(votes))

    def decide(self, scores: Floats) -> Array:
        return self.combiner.decide(scores)

    def summary(self) -> str:
        rule = tr("Their answers are combined by {learner}.", learner=self.learner.combiner.spec)
        return sentences(tr_n("{n} member.", "{n} members.", len(self.models)), rule)

    def text(self) -> str:
        return f"{super().text()}\n\n{tr('Combiner')}\n{self.combiner.text()}"

    def explain_row(self, row: Dataset) -> Working:
        answers = self._as_rows(self._member_votes(row))
        scores, inner = self.combiner.scores(answers), self.combiner.explain_row(answers)
        values = answers.block(answers.schema.inputs)[:, 0]
        columns = (Column(tr("Member"), answers.schema.names[:-1], is_text=True), Column(tr("Answer"), values))
        table = TableView(key="combiner-inputs", title=tr("The combiner's inputs"), columns=columns)
        last = inner.steps if inner else (showing.answer_step(self.schema.target, self.decide(scores)[0]),)
        steps = (WorkingStep(tr("The members' answers"), self.summary(), views=(table,)), *last)
        return Working(key="row", title=tr("The members' answers"), steps=steps, answer=tuple(np.ravel(scores)))
