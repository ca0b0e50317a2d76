"""AdaBoost.M1: each member learns from rows weighted towards the mistakes of those before it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any, NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.boosting import (
    FLAGS,
    STUMP,
    SWITCHES,
    Booster,
    MemberRows,
    Percent,
    Rounds,
    Seed,
    in_round,
    total_weight,
)
from galaxy_gui.algorithms.classify.ensemble import EnsembleModel, error_of, measured_rows, one_hot, rounds_plot
from galaxy_gui.algorithms.classify.stump_boosting import NEARLY, adaboost_stumps, is_useful
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Array, Floats, Mask, Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset, is_missing
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.learner import Learner, LearnerGroup, Model, labelled
from galaxy_gui.core.options import Option
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, TableView, View, Working, WorkingStep
from galaxy_gui.core.wording import sentences
from galaxy_gui.core.wrapping import (
    Resample,
    merged_notes,
    reseeded,
)

# A member that makes no mistake is fitted to another sample, up to so many in all.
_MOST_SAMPLES = 10


class Round(NamedTuple):
    """A member, tested on the rows with the weights of its round."""

    weights: Floats
    answers: Array
    is_wrong: Mask
    error: float

    @classmethod
    def of(cls, model: Model, data: Dataset, weights: Floats) -> "Round":
        answers = model.decide(model.scores(data))
        is_wrong = answers != data.target
        return cls(weights, answers, is_wrong, total_weight(weights * is_wrong) / total_weight(weights))

    def next_weights(self) -> Floats:
        raised = np.where(self.is_wrong, self.weights * ((1 - self.error) / self.error), self.weights)
        return raised * total_weight(self.weights) / total_weight(raised)


@dataclass(frozen=True, kw_only=True)
class AdaBoost(Booster):
    name = "adaboost"
    title = mark("AdaBoost")
    summary = mark("Fits a classifier again and again, with more weight on the rows that it got wrong. All then vote.")
    keywords = ("ensemble", "boosting", "committee")
    paper = (
        "Y. Freund and R. E. Schapire (1996). Experiments with a new boosting algorithm. Proceedings of ICML, 148-156."
    )
    weka = (
        WekaName("weka.classifiers.meta.AdaBoostM1", defaults={"resample": "as-weka"}, values=FLAGS, switches=SWITCHES),
    )
    rank = 87

    learner: Annotated[Learner, Option(mark("Classifier"), mark("Is fitted in each round."))] = STUMP
    rounds: Rounds = 10
    percent: Percent = 100.0
    resample: Resample = "if-needed"
    seed: Seed = 1

    def first_weights(self, data: Dataset) -> Floats:
        return data.weights / total_weight(data.weights) if self.resamples else data.weights

    def _fit(self, data: Dataset) -> Model:
        if self.boosts_stumps:
            models, errors = adaboost_stumps(data, self.rounds)
            states = [int(JavaRandom(self.seed).state[0])] * len(models)
        else:
            models, errors, states = map(list, zip(*self._members(data), strict=True))
        kept = slice(None if is_useful(errors[-1]) or len(models) == 1 else -1)
        return AdaBoostModel(
            schema=data.schema,
            notes=(*merged_notes(models[kept]), *self._notes(data, errors[0])),
            models=tuple(models[kept]),
            names=(self.learner.name,) * len(models[kept]),
            learner=self,
            errors=np.array(errors[kept]),
            random_states=np.array(states[kept], np.int64),
            stopping_error=None if is_useful(errors[-1]) else errors[-1],
        )

    def _members(self, data: Dataset) -> Iterator[tuple[Model, float, int]]:
        """Each with its error and its `random_states`, up to the first that is of no use."""
        members, weights = self.member_rows(data), self.first_weights(data)
        for number in range(self.rounds):
            with in_round(number, self.rounds):
                model, tested, state = self._fit_member(data, weights, members)
            yield model, tested.error, state
            if not is_useful(tested.error):
                return
            weights = tested.next_weights()

    def _fit_member(self, data: Dataset, weights: Floats, members: MemberRows) -> tuple[Model, Round, int]:
        """With the state of the generator that drew its rows."""
        for _ in range(_MOST_SAMPLES if self.resamples else 1):
            state = int(members.random.state[0])
            learner = self.learner if self.resamples else reseeded(self.learner, members.random)
            model = learner.fit(members.rows(data.target, weights))
            if (tested := Round.of(model, data, weights)).error >= NEARLY:
                break
        return model, tested, state

    def _notes(self, data: Dataset, first_error: float) -> Iterator[Note]:
        if first_error > 0.5 - NEARLY:
            yield Note(
                tr("The first member got half of the rows wrong, so it could not be boosted. Try a stronger learner.")
            )
        if self.percent < 100 and (self.resamples or self.learner.uses_row_order):
            yield Note(tr("WEKA puts rows of equal weight in another order, so its model may differ."))
        if self.learner.group is LearnerGroup.TREES and self.learner != STUMP and _has_blank_rows(data):
            yield Note(
                tr(
                    "Some rows have no known input, so a tree may find two classes equally likely for them. WEKA lets "
                    "rounding choose and Galaxy takes the first, so the figures may differ."
                )
            )


def _has_blank_rows(data: Dataset) -> bool:
    rows = np.arange(len(data))
    for index in data.schema.inputs:
        rows = rows[is_missing(data.column(index)[rows])]
        if not len(rows):
            return False
    return True


@stored("adaboost")
@dataclass(frozen=True, kw_only=True, eq=False)
class AdaBoostModel(EnsembleModel):
    """`errors` has each member's weighted error, and `stopping_error` that of a round which ended the boosting.

    It keeps no row weights: `_rounds` works them out again. A single member answers as it would alone.
    """

    learner: AdaBoost
    errors: Floats
    random_states: Rows
    stopping_error: float | None

    def __post_init__(self) -> None:
        super().__post_init__()
        is_boosted = len(self.models) == 1 or all(map(is_useful, self.errors))
        if not (self.errors.shape == self.random_states.shape == (len(self.models),) and is_boosted):
            raise ValueError("errors that do not fit the members")

    @property
    def vote_weights(self) -> Floats:
        return np.array([math.log((1 - error) / error) if is_useful(error) else 1.0 for error in self.errors])

    def _rounds(self, data: Dataset) -> Iterator[Round]:
        tested = None
        for model in self.models:
            jobs.checkpoint()
            tested = Round.of(
                model, data, self.learner.first_weights(data) if tested is None else tested.next_weights()
            )
            yield tested

    def part_rows(self, position: int, data: Dataset) -> Dataset:
        known = labelled(data)
        members = self.learner.member_rows(known)
        members.random.state[0] = self.random_states[position]
        return members.rows(known.target, next(islice(self._rounds(known), position, None)).weights)

    def _weighted(self, votes: Floats) -> Floats:
        """Each member's vote weight, on the class that it answers."""
        return one_hot(votes.argmax(axis=2), votes.shape[2]) * self.vote_weights[:, np.newaxis, np.newaxis]

    def _combined(self, votes: Floats) -> Floats:
        if len(votes) == 1:
            return np.asarray(votes[0])
        totals = self._weighted(votes).sum(axis=0)
        amounts = np.exp(totals - totals.max(axis=1, keepdims=True))
        return np.asarray(amounts / amounts.sum(axis=1, keepdims=True))

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"errors": self.errors.tolist(), "vote_weights": self.vote_weights.tolist()}

    def summary(self) -> str:
        count = tr_n("{n} member.", "{n} members.", len(self.models))
        rule = tr("Each votes for one class, with its own weight.") if len(self.models) > 1 else ""
        return sentences(count, rule, self._why_it_stopped())

    def _why_it_stopped(self) -> str:
        if self.stopping_error is None:
            return ""
        if self.stopping_error < NEARLY:
            return tr("Boosting stopped at a member that made no mistake.")
        error = short_number(self.stopping_error)
        return tr("Boosting stopped at a member whose weighted error, {error}, was not below 0.5.", error=error)

    def _member_text(self, position: int) -> str:
        weight = tr("Vote weight: {weight}", weight=short_number(self.vote_weights[position]))
        return super()._member_text(position) + (f"\n{weight}" if len(self.models) > 1 else "")

    def views(self, data: Dataset) -> tuple[View, ...]:
        rows, sampled = measured_rows(data)
        totals, together = np.zeros((len(rows), len(self.schema.target.labels))), np.empty(len(self.models))
        for number, (model, weight) in enumerate(zip(self.models, self.vote_weights, strict=True)):
            jobs.checkpoint()
            totals[np.arange(len(rows)), model.decide(model.scores(rows))] += weight
            together[number] = error_of(totals.argmax(axis=1), rows)
        errors = {tr("All members so far"): together, tr("This member, on its weighted rows"): self.errors}
        columns = (
            self._name_column(),
            Column(tr("Weighted error"), self.errors),
            Column(tr("Vote weight"), self.vote_weights),
            Column(tr("All members so far"), together),
        )
        table = TableView(key="member-errors", title=tr("As a table"), caption=self.summary(), columns=columns)
        return rounds_plot(tr("Error rate"), errors, remark=sampled), table

    def explain(self, data: Dataset) -> Working:
        known = labelled(data)
        rounds = enumerate(islice(self._rounds(known), showing.MOST_STEPS))
        steps = [self._round_step(known, position, tested) for position, tested in rounds]
        cut = showing.shown_part(len(steps), len(self.models), tr("The first {shown} of {total} members are shown."))
        steps.append(WorkingStep(tr("The members' votes"), sentences(self.summary(), cut)))
        title, answer = tr("Boosting, round by round"), tuple(self.vote_weights)
        return Working(key="working", title=title, steps=tuple(steps), answer=answer, playable=True)

    def _round_step(self, data: Dataset, position: int, tested: Round) -> WorkingStep:
        heading, total = tr("Round {number}", number=position + 1), tested.weights.sum()
        error, labels = short_number(tested.error), self.schema.target.labels
        text = tr(
            "The member gets {wrong} of {total} rows wrong. Its error e is their share of the weight.",
            wrong=int(tested.is_wrong.sum()),
            total=len(data),
        )
        if not is_useful(tested.error):
            return WorkingStep(heading, text, (f"e = {error}",))
        rule = tr("The wrong rows' weights are multiplied by (1 − e) / e, and then all are scaled to add up to 1.")
        formulas = (
            f"e = {error}",
            f"(1 − e) / e = (1 − {error}) / {error} = {short_number((1 - tested.error) / tested.error)}",
            tr("vote weight = ln((1 − e) / e) = {weight}", weight=short_number(self.vote_weights[position])),
        )
        # A short table keeps the rows' order. A long one has those that will count most.
        after = tested.next_weights()
        shown = np.sort(np.argsort(-after, kind="stable")[: showing.MOST_LINES])
        columns = (
            Column(tr("Row"), data.row_ids[shown] + 1, "d"),
            Column(self.schema.target.name, tuple(labels[code] for code in data.target[shown]), is_text=True),
            Column(tr("Answer"), tuple(labels[code] for code in tested.answers[shown]), is_text=True),
            Column(tr("Weight"), tested.weights[shown] / total),
            Column(tr("Next weight"), after[shown] / total),
        )
        table = TableView(
            key=f"weights-{position + 1}",
            title=tr("Row weights"),
            caption=showing.shown_part(len(shown), len(data), tr("The heaviest {shown} of {total} rows are shown.")),
            columns=columns,
            emphasised=tuple(np.flatnonzero(tested.is_wrong[shown]).tolist()),
        )
        return WorkingStep(heading, sentences(text, rule), formulas, (table,))

    def explain_row(self, row: Dataset) -> Working:
        if len(self.models) == 1:
            return super().explain_row(row)
        target, votes = self.schema.target, self._member_votes(row)
        weighted, scores = self._weighted(votes)[:, 0], self._combined(votes)
        answers = Column(tr("Answer"), tuple(target.labels[code] for code in weighted.argmax(axis=1)), is_text=True)
        columns = (self._name_column(), answers, Column(tr("Vote weight"), self.vote_weights))
        sums = (
            f"{label}: {showing.chain([*map(short_number, own[own > 0])] or ['0'])} = {short_number(own.sum())}"
            f" → P = {short_number(share)}"
            for label, own, share in zip(target.labels, weighted.T, scores[0], strict=True)
        )
        text = tr("Each class adds up the weights of its votes. The probabilities are in proportion to exp(sum).")
        table = TableView(key="votes", title=tr("The members' votes"), columns=columns)
        steps = (
            WorkingStep(tr("Each member votes"), views=(table,)),
            showing.answer_step(target, self.decide(scores)[0], text, showing.bounded(sums, len(target.labels))),
        )
        return Working(key="row", title=tr("The members' votes"), steps=steps, answer=tuple(scores[0]))
