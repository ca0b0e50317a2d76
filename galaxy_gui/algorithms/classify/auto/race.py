"""`tune`'s search against the clock: it takes one fold at a time, and the poor and the slow drop out."""

import math
import time
from collections.abc import Callable, Sequence

import numpy as np

from galaxy_gui.algorithms.classify.auto.blend import Blend, Standing
from galaxy_gui.algorithms.classify.library.boosting import Boosting
from galaxy_gui.algorithms.classify.tuning.search import Candidate, InnerFold, Search
from galaxy_gui.core import jobs
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import GalaxyError, Stopped
from galaxy_gui.core.runtime.parallel import own_share
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.splits import Folds
from galaxy_gui.evaluation.testing import ask

# More test rows than this would not rank the candidates any better.
_MOST_TESTED = 20_000
# The part of the spare time that the first fold may take.
_FIRST_FOLD_SHARE = 0.47
# Of its turn, a booster adds rounds for this part. It needs the rest to read its trees and to answer.
_ROUNDS_SHARE = 0.8
# A candidate is poor if its loss is above the leader's by this many standard errors, and by this share.
_POOR_ERRORS, _POOR_SHARE = 4.0, 0.05
_SECONDS_AFTER_STOP = 2.0


class Race(Search):
    """It leaves time to fit `best` on all rows before `ends`, by the monotonic clock. A trial may take `turn` seconds.

    While time is not short, nothing depends on it, and the race is the same every time.
    """

    def __init__(self, data: Dataset, folds: Folds, measure: str, ends: float, turn: float) -> None:
        super().__init__(data)
        # In time, the last fold has the most to learn from.
        self._folds, self._numbers = folds, range(len(folds))[::-1]
        self._measure, self._ends, self._fold_ends, self._turn = measure, ends, ends, turn
        self._growth = (len(data) / len(folds[self._numbers[0]].train)) ** 2
        self.candidates: list[Candidate] = []
        self.best: Blend | None = None

    @property
    def spare_seconds(self) -> float:
        """Those that fitting the best blend will leave."""
        return self._ends - time.monotonic() - (0 if self.best is None else self._fitting_seconds(self.best))

    @property
    def is_complete(self) -> bool:
        return self.best is not None and self.best.folds == len(self._folds)

    def run(self, newcomers: Sequence[Candidate], show: Callable[[], object]) -> None:
        """They join those that finished an earlier run. `show` is called whenever there is a new best."""
        self.candidates += [each for each in newcomers if each not in self.candidates]
        field = [each for each in self.candidates if each in newcomers or len(each.tests) == len(self._folds)]
        for done in range(len(self._folds)):
            self._next_fold([each for each in field if len(each.tests) == done], done)
            field = [each for each in field if len(each.tests) > done]
            # A blend that has lost a member to the clock is no step forward.
            if not field or (self.best is not None and any(each.candidate not in field for each in self.best.members)):
                return
            blend = Blend.of([Standing.of(each, done + 1) for each in field], self._measure)
            if self.best is None or blend.folds >= self.best.folds:
                self.best = self.in_time(blend)
                jobs.has_a_best()
                show()
            if jobs.is_finishing() or not (field := self._survivors(blend)):
                return

    def in_time(self, blend: Blend) -> Blend:
        """The blend, without the members that there is no time to fit."""
        left = min(self._ends - time.monotonic(), _SECONDS_AFTER_STOP if jobs.is_finishing() else math.inf)
        while len(blend.members) > 1 and self._fitting_seconds(blend) > left:
            # The one that gives least for its time goes.
            worth = {each: picks / each.candidate.seconds[0] for each, picks in blend.members.items()}
            del worth[min(worth, key=worth.__getitem__)]
            blend = Blend.of(list(worth), self._measure)
        return blend

    def _fitting_seconds(self, blend: Blend) -> float:
        return self._growth * _side_by_side([each.candidate for each in blend.members])

    def _survivors(self, blend: Blend) -> list[Candidate]:
        """The blend's members, if there is time for their next fold, and as many of the best others as fit."""
        assert self.best is not None
        weights, left = blend.field[0].answers.weights, len(self._folds) - blend.folds
        means = blend.losses @ weights / (weights.sum() or 1)
        errors = (blend.losses - blend.losses[means.argmin()]).std(axis=1) / math.sqrt(len(weights))
        is_poor = means - means.min() > np.maximum(_POOR_ERRORS * errors, _POOR_SHARE * means.min())
        members = self.best.members if self.best.folds == blend.folds else blend.members
        kept = [each.candidate for each in blend.field if len(each.candidate.tests) > blend.folds]
        paying = [each.candidate for each in members if each.candidate not in kept]
        spare = self.spare_seconds
        if not left or 1.2 * _side_by_side(paying) > spare:
            return []
        for at in means.argsort(kind="stable"):
            if (candidate := blend.field[at].candidate) in kept or candidate in paying:
                continue
            if is_poor[at] or left * _side_by_side([*paying, candidate]) > spare:
                candidate.fate = "poor" if is_poor[at] else "no-time"
            else:
                paying.append(candidate)
        return [each.candidate for each in blend.field if each.candidate in kept or each.candidate in paying]

    def _next_fold(self, field: list[Candidate], done: int) -> None:
        test, train = self._folds[self._numbers[done]]
        test = np.sort(test)[some_rows(len(test), _MOST_TESTED)]
        fold = Folds(len(self._data), test, np.array([0, len(test)]), lambda _: train, self._folds.by_time)
        self._fold_ends = time.monotonic() + self.spare_seconds * (1 if done else _FIRST_FOLD_SHARE)
        # With the longest first, the cores end together.
        self.test(sorted(field, key=lambda each: -each.seconds[0]) if done else field, fold)

    def _trial(self, candidate: Candidate, fold: InnerFold) -> Predictions | None:
        started, answers = time.monotonic(), None
        # Without the first, there might be nothing at all to show for the time.
        is_first = candidate is self.candidates[0] and not candidate.tests
        left, needed = self._fold_ends - started, candidate.seconds[0] if candidate.tests else self._turn / 4
        if jobs.is_finishing() or (left < needed and not is_first):
            candidate.fate = "no-time" if candidate.tests else ""
            return None
        candidate.fate = "slow"
        with jobs.part(jobs.Job(), math.inf if is_first else min(1.5 * self._turn, left)):
            answers = self._answers(candidate, fold, min(self._turn, left))
            candidate.fate = "failed" if answers is None else ""
            candidate.seconds += [] if answers is None else [time.monotonic() - started]
        return answers

    def _answers(self, candidate: Candidate, fold: InnerFold, seconds: float) -> Predictions | None:
        learner, (test, train) = candidate.learner, fold.rows
        try:
            if not isinstance(learner, Boosting):
                return super()._trial(candidate, fold)
            # One fit tries every number of rounds.
            stopped, model = learner.stopped_early(self._data, np.sort(train), test, _ROUNDS_SHARE * seconds)
            answers = ask(model, fold.test, fold.test, fold.prior)
        except Stopped:
            raise
        except GalaxyError:
            return None
        candidate.rounds.append(stopped.rounds * (len(self._data) / len(train)) ** 0.6)
        return answers


def _side_by_side(candidates: Sequence[Candidate]) -> float:
    """How long a fold of each takes, on the cores that are free."""
    seconds = [float(np.mean(each.seconds)) for each in candidates]
    return max([sum(seconds) / own_share(), *seconds])
