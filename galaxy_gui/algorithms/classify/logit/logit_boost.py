"""LogitBoost: a logistic model whose scores are sums of any regressions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.boosting import FLAGS, STUMP, SWITCHES, Booster, Percent, Seed, Shrinkage, in_round
from galaxy_gui.algorithms.classify.ensemble import EnsembleModel, error_of, measured_rows, rounds_plot
from galaxy_gui.algorithms.classify.logit.equation import probability_steps
from galaxy_gui.algorithms.classify.logit.rounds import RESPONSE_LIMIT, add_answers, advance, softmax, working_response
from galaxy_gui.algorithms.classify.stump_boosting import logit_stumps
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.data.priors import class_weights
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.learner import Learner, LearnerGroup, Model, labelled
from galaxy_gui.core.options import Option
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.specs.weka_flags import idle
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, TableView, View, Working, WorkingStep
from galaxy_gui.core.wording import sentences
from galaxy_gui.core.wrapping import (
    Resample,
    merged_notes,
    numeric_class_schema,
    with_numeric_class,
)


@dataclass(frozen=True, kw_only=True)
class LogitBoost(Booster):
    name = "logit-boost"
    title = mark("LogitBoost")
    summary = mark("Fits a regression for each class again and again, and adds the answers up to log-odds.")
    keywords = ("ensemble", "boosting", "additive logistic regression")
    paper = (
        "J. Friedman, T. Hastie and R. Tibshirani (2000). Additive logistic regression: a statistical view of "
        "boosting. Annals of Statistics 28(2), 337-407."
    )
    weka = (
        WekaName(
            "weka.classifiers.meta.LogitBoost",
            defaults={"resample": "as-weka"},
            values={
                **FLAGS,
                "-H": "shrinkage",
                "-Z": "response_limit",
                "-L": lambda text: {"least_gain": max(float(text), 0.0)},
                "-O": idle(int),
                "-E": idle(int),
            },
            switches={**SWITCHES, "-use-estimated-priors": {"from_priors": True}},
        ),
    )
    rank = 88

    learner: Annotated[Learner, Option(mark("Learner"), mark("Predicts a number for each class."))] = STUMP
    rounds: Annotated[
        int, Option(mark("Rounds"), mark("Each round adds one regression for each class."), minimum=1, maximum=10_000)
    ] = 10
    shrinkage: Shrinkage = 1.0
    response_limit: Annotated[
        float,
        Option(
            mark("Largest response"),
            mark("Limits the number that a member is asked to predict for a badly fitted row."),
            above=0,
            maximum=1e6,
            advanced=True,
        ),
    ] = RESPONSE_LIMIT
    least_gain: Annotated[
        float,
        Option(
            mark("Least gain"),
            mark("Boosting ends at a round that changes the mean log-likelihood by less."),
            minimum=0,
            advanced=True,
        ),
    ] = 0.0
    from_priors: Annotated[
        bool,
        Option(mark("Start from the class shares"), mark("Otherwise all classes start equally likely."), advanced=True),
    ] = False
    percent: Percent = 100.0
    resample: Resample = "if-needed"
    seed: Seed = 1

    def _passed_on(self, accepted: Capabilities) -> Capabilities:
        return replace(accepted, categorical_class=accepted.numeric_class)

    def _member_data(self, data: Dataset) -> Dataset:
        return with_numeric_class(data, data.target)

    def responses(self, data: Dataset, shares: Floats, label: int) -> tuple[Floats, Floats]:
        """What a class's next member should predict, and the rows' weights, given their present probabilities."""
        responses, weights = np.empty((2, len(data)))
        classes, given = np.array(data.target, np.int32), np.array(data.weights)
        if not working_response(shares, classes, given, label, self.response_limit, responses, weights):
            # Every row is fitted perfectly, so there is nothing to add.
            responses, weights = np.zeros(len(data)), given
        return responses, weights

    def _fit(self, data: Dataset) -> Model:
        target, counts = data.schema.target, class_weights(data)
        # Laplace's count of 1 gives a class with no rows a finite score.
        logs = np.log((counts + 1) / (counts + 1).sum())
        start = logs - logs.mean() if self.from_priors else 0 * counts
        scores, labels = np.outer(start, np.ones(len(data))), _fitted_labels(target.labels)
        if self.boosts_stumps:
            settings = self.shrinkage, self.response_limit, self.least_gain
            models = logit_stumps(self._member_data(data), self.rounds, data.target, scores, *settings)
            states = [int(JavaRandom(self.seed).state[0])] * len(models)
        else:
            models, states = map(list, zip(*self._members(data, scores, len(labels)), strict=True))
        return LogitBoostModel(
            schema=data.schema,
            notes=(*merged_notes(models), *self._notes()),
            models=tuple(models),
            names=tuple(f"{target.name} = {label}" for label in labels) * (len(models) // len(labels)),
            learner=self,
            start=start,
            random_states=np.array(states, np.int64),
        )

    def _notes(self) -> Iterator[Note]:
        if self.learner.group is LearnerGroup.TREES and self.learner != STUMP and self.rounds > 1:
            yield Note(
                tr(
                    "The figures may differ from WEKA's. Java rounds the last digit of the rows' weights in its own "
                    "way, which can settle a tie in a tree otherwise."
                )
            )

    def _members(self, data: Dataset, scores: Floats, width: int) -> Iterator[tuple[Model, int]]:
        """`width` of them a round, each with the state of the generator that drew its rows."""
        members, inputs, shares = self.member_rows(data), self._member_data(data), _probabilities(scores)
        classes, weights, answers = (
            np.array(data.target, np.int32),
            np.array(data.weights),
            np.empty((width, len(data))),
        )
        for number in range(self.rounds):
            for label in range(width):
                state = int(members.random.state[0])
                with in_round(number * width + label, self.rounds * width):
                    model = self.learner.fit(members.rows(*self.responses(data, shares, label)))
                answers[label] = model.scores(inputs)
                yield model, state
            if advance(answers, self.shrinkage, self.least_gain, classes, weights, scores, shares):
                return


def _fitted_labels(labels: Sequence[str]) -> Sequence[str]:
    """Of two classes, the second's answers are the first's with the sign changed."""
    return labels[:1] if len(labels) == 2 else labels


def _probabilities(scores: Floats) -> Floats:
    shares = np.empty(scores.shape)
    softmax(scores, shares)
    return shares


@stored("logit-boost")
@dataclass(frozen=True, kw_only=True, eq=False)
class LogitBoostModel(EnsembleModel):
    """Its members come round by round, and class by class within a round. `start` has each class's first score."""

    learner: LogitBoost
    start: Floats
    random_states: Rows

    def _check_attributes(self) -> None:
        schema, labels = numeric_class_schema(self.schema), self.schema.target.labels
        fits = labels and self.start.shape == (len(labels),) and self.random_states.shape == (len(self.models),)
        if not fits or len(self.models) % self._width or any(each.schema != schema for each in self.models):
            raise ValueError("members that do not fit the classes")

    @property
    def _width(self) -> int:
        """The members in a round."""
        return len(_fitted_labels(self.schema.target.labels))

    def _member_votes(self, data: Dataset) -> Floats:
        return super()._member_votes(with_numeric_class(data, np.zeros(len(data))))

    def _running(self, votes: Floats) -> Iterator[Floats]:
        """The scores at the start and after each round."""
        yield (scores := np.outer(self.start, np.ones(votes.shape[1])))
        for first in range(0, len(votes), self._width):
            add_answers(votes[first : first + self._width], self.learner.shrinkage, scores := scores.copy())
            yield scores

    def _scores_after(self, votes: Floats, rounds: int) -> Floats:
        return next(islice(self._running(votes), rounds, None))

    def _combined(self, votes: Floats) -> Floats:
        return _probabilities(self._scores_after(votes, len(votes) // self._width)).T.copy()

    def part_rows(self, position: int, data: Dataset) -> Dataset:
        known, (rounds, label) = labelled(data), divmod(position, self._width)
        members = self.learner.member_rows(known)
        members.random.state[0] = self.random_states[position]
        shares = _probabilities(self._scores_after(self._member_votes(known), rounds))
        return members.rows(*self.learner.responses(known, shares, label))

    def _name(self, position: int) -> str:
        return f"{tr('Round {number}', number=position // self._width + 1)}: {self.names[position]}"

    def summary(self) -> str:
        count = len(self.start)
        rule = tr(
            "A class's score grows by {factor} × (its member's answer − the mean of the round's answers).",
            factor=short_number(self.learner.shrinkage * (count - 1) / count),
        )
        mirrored = tr("The second class's answer is the first's with the sign changed.") if count == 2 else ""
        return sentences(tr_n("{n} round.", "{n} rounds.", len(self.models) // self._width), rule, mirrored)

    def views(self, data: Dataset) -> tuple[View, ...]:
        rows, sampled = measured_rows(data)
        errors = np.array([error_of(each.argmax(axis=0), rows) for each in self._running(self._member_votes(rows))])
        return (rounds_plot(tr("Error rate"), {tr("All members so far"): errors}, 0, sampled),)

    def explain_row(self, row: Dataset) -> Working:
        target, votes = self.schema.target, self._member_votes(row)
        running, shares = np.hstack(list(self._running(votes))).T, self._combined(votes)[0]
        answers = votes.reshape(-1, self._width)
        columns = [Column(tr("Round"), np.arange(1, len(running)), "d")]
        for code in np.sort(np.argsort(-shares, kind="stable")[: showing.MOST_TERMS]):
            if code < self._width:
                columns.append(Column(tr("Answer for {label}", label=target.labels[code]), answers[:, code]))
            columns.append(Column(tr("Score of {label}", label=target.labels[code]), running[1:, code]))
        table = TableView(key="votes", title=tr("The members' answers"), columns=tuple(columns))
        steps = (
            WorkingStep(tr("Each class's score"), self.summary(), views=(table,)),
            *probability_steps(target, dict(zip(target.labels, running[-1].tolist(), strict=True)), shares),
        )
        return Working(key="row", title=tr("The members' answers"), steps=steps, answer=tuple(shares))
