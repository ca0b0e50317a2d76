"""A learner's answers for training rows that it has not seen, for wrappers that correct those answers."""

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.learner import Learner
from galaxy_gui.evaluation.splits import inner_folds


def held_out_scores(learner: Learner, data: Dataset, folds: int, seed: int, enough: int) -> tuple[Rows, Floats]:
    """The rows that inner folds test, and their scores. Once there are `enough`, the other folds are spared.

    A fold that the learner refuses is passed over, so there may be no rows at all.
    """
    labels = data.schema.target.labels
    rows, scores = [np.empty(0, np.int64)], [np.empty((0, len(labels)) if labels else 0)]
    parts = inner_folds(data, folds, seed)
    for number in range(len(parts)):
        if sum(map(len, rows)) >= enough:
            break
        # Of folds by time, the last is most like the rows to come.
        test, train = parts[len(parts) - 1 - number]
        with jobs.without_previews(), jobs.stage(number / folds, (number + 1) / folds):
            try:
                scores.append(learner.fit(data.take(train)).scores(data.take(test)))
            except DataError:
                continue
        rows.append(test)
    return np.concatenate(rows), np.concatenate(scores)
