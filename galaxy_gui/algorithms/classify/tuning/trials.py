"""Testing a learner on the inner folds of a search."""

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.learner import Learner
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.splits import Folds
from galaxy_gui.evaluation.testing import run_folds


def trial(learner: Learner, data: Dataset, folds: Folds) -> Predictions | DataError:
    """Its answers for the rows that the folds test, or why it refused one of them."""
    try:
        with jobs.without_previews():
            ordered = folds if learner.uses_row_order else folds.reordered(np.sort)
            return run_folds(learner, data, data, ordered).predictions
    except DataError as error:
        return error
