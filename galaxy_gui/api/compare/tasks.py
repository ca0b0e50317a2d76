"""The unit of work, one cross-validation or split, which is the same wherever it runs."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from galaxy_gui.core.data.cells import exact_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, GalaxyError, Stopped
from galaxy_gui.core.goal import Losses
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Learner
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.sampling.stratified_split import stratified_split
from galaxy_gui.core.steps.pipeline import with_steps
from galaxy_gui.core.steps.preparation import Preparation
from galaxy_gui.evaluation.experiment import TESTED, Cell, fold_scores
from galaxy_gui.evaluation.splits import Folds, TestPlan
from galaxy_gui.evaluation.testing import run_folds

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class CellTask:
    """`place` is the cell's data set and learner. A repeat's number, from 1, is also its seed."""

    place: tuple[int, int]
    learner: Learner
    plan: TestPlan
    repeat: int
    quick: bool
    losses: Losses = ()

    def run(self, preparation: Preparation) -> Cell:
        """Any failure but Stop is an answer, so that the other cells go on."""
        try:
            folds = self._folds(preparation.shown)
            trial = run_folds(with_steps(self.learner, preparation), preparation.data, preparation.shown, folds)
            share = {TESTED: [len(folds.tested) / folds.row_count]} if self.plan.method == "split" else {}
            return Cell(fold_scores(trial.predictions, self.quick, self.losses) | share)
        except Stopped:
            raise
        except GalaxyError as error:
            return Cell(failure=error.message)
        except MemoryError:
            return Cell(failure=memory.exhausted().message)
        except Exception as error:
            _log.exception("Unexpected error in %s", self.learner.spec)
            return Cell(failure=tr("The learner failed unexpectedly: {error}", error=repr(error)))

    def _folds(self, data: Dataset) -> Folds:
        if self.plan.method == "cv":
            return replace(self.plan, seed=self.repeat).folds(data, self.learner.uses_row_order)
        train, test = stratified_split(data, self.plan.amount, JavaRandom(self.repeat))
        if not (len(train) and len(test)):
            raise DataError(tr("A split at {share}% leaves no rows on one side.", share=exact_number(self.plan.amount)))
        return Folds(
            len(data), test, np.array([0, len(test)]), (lambda _: train) if self.learner.uses_row_order else None
        )


Receiver: TypeAlias = Callable[[CellTask, Cell], None]


def run_locally(tasks: Sequence[CellTask], preparations: dict[int, Preparation], receive: Receiver) -> None:
    parallel_map(lambda task: receive(task, task.run(preparations[task.place[0]])), tasks)
