"""The unit of work, one cross-validation, which is the same wherever it runs."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from galaxy_gui.core.errors import GalaxyError, Stopped
from galaxy_gui.core.goal import Losses
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Learner
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.steps.pipeline import with_steps
from galaxy_gui.core.steps.preparation import Preparation
from galaxy_gui.evaluation.experiment import Cell, fold_scores
from galaxy_gui.evaluation.splits import TestPlan
from galaxy_gui.evaluation.testing import run_folds

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class CellTask:
    """`place` is the cell's data set and learner. A repeat's number, from 1, is also its seed."""

    place: tuple[int, int]
    learner: Learner
    folds: int
    repeat: int
    quick: bool
    losses: Losses = ()

    def run(self, preparation: Preparation) -> Cell:
        """Any failure but Stop is an answer, so that the other cells go on."""
        try:
            folds = TestPlan("cv", self.folds, self.repeat).folds(preparation.shown, self.learner.uses_row_order)
            trial = run_folds(with_steps(self.learner, preparation), preparation.data, preparation.shown, folds)
            return Cell(fold_scores(trial.predictions, self.quick, self.losses))
        except Stopped:
            raise
        except GalaxyError as error:
            return Cell(failure=error.message)
        except MemoryError:
            return Cell(failure=memory.exhausted().message)
        except Exception as error:
            _log.exception("Unexpected error in %s", self.learner.spec)
            return Cell(failure=tr("The learner failed unexpectedly: {error}", error=repr(error)))


Receiver: TypeAlias = Callable[[CellTask, Cell], None]


def run_locally(tasks: Sequence[CellTask], preparations: dict[int, Preparation], receive: Receiver) -> None:
    parallel_map(lambda task: receive(task, task.run(preparations[task.place[0]])), tasks)
