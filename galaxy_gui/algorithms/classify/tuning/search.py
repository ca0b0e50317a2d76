"""The search of `tune` and `auto`: candidates are tested on the same inner folds."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.priors import class_prior
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.learner import Learner
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.runtime.time_share import TimeShare
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.splits import Fold, Folds
from galaxy_gui.evaluation.testing import ask, fit_part


@dataclass(eq=False)
class Candidate:
    """A learner with its answers on each inner fold so far, or its reason for refusing one."""

    learner: Learner
    tests: list[Predictions] = field(default_factory=list)
    refusal: DataError | None = None
    # Against the clock: its seconds on each fold, why it left the race, and the rounds that a booster calls for.
    seconds: list[float] = field(default_factory=list)
    fate: str = ""
    rounds: list[float] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class InnerFold:
    """The training rows in the data's order and as `dealt`. Candidates share them, and what is worked out from them."""

    rows: Fold
    train: Dataset
    dealt: Dataset
    test: Dataset
    prior: Floats


class Search:
    def __init__(self, data: Dataset) -> None:
        # A fresh handle, so that what the folds share is let go afterwards.
        self._data = data.replace() if data.taken_from is None else data
        self._prior = class_prior(data)

    def test(self, candidates: Sequence[Candidate], folds: Folds) -> None:
        """Add each one's answers on these folds to its `tests`."""
        data, time_share = self._data, TimeShare(len(candidates) * len(folds))

        def on_fold(number: int) -> list[Predictions | None]:
            test, train = rows = folds[number]
            fold = InnerFold(rows, data.take(np.sort(train)), data.take(train), data.take(test), self._prior)

            def run(candidate: Candidate) -> Predictions | None:
                with time_share.of_fold():
                    return None if candidate.refusal else self._trial(candidate, fold)

            return parallel_map(run, candidates)

        with jobs.without_previews():
            for answers in parallel_map(on_fold, range(len(folds))):
                for candidate, own in zip(candidates, answers, strict=True):
                    candidate.tests += [] if own is None else [own]

    def _trial(self, candidate: Candidate, fold: InnerFold) -> Predictions | None:
        learner = candidate.learner
        try:
            model = fit_part(learner, fold.dealt if learner.uses_row_order else fold.train)
            return ask(model, fold.test, fold.test, fold.prior)
        except DataError as error:
            candidate.refusal = error
            return None
