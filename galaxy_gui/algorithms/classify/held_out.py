"""A learner's answers for training rows that it has not seen, for wrappers that correct those answers."""

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.learner import Learner
from galaxy_gui.core.sampling.folds import deal_folds
from galaxy_gui.core.sampling.java_random import JavaRandom


def inner_folds(data: Dataset, count: int, seed: int) -> list[tuple[Rows, Rows]]:
    order, parts = deal_folds(data, min(count, len(data)), JavaRandom(seed))
    return [(order[part], np.delete(order, part)) for part in parts if len(parts) > 1]


def held_out_scores(learner: Learner, data: Dataset, folds: int, seed: int, enough: int) -> tuple[Rows, Floats]:
    """The rows that inner folds test, and their scores. Once there are `enough`, the other folds are spared.

    A fold that the learner refuses is passed over, so there may be no rows at all.
    """
    labels = data.schema.target.labels
    rows, scores = [np.empty(0, np.int64)], [np.empty((0, len(labels)) if labels else 0)]
    for number, (test, train) in enumerate(inner_folds(data, folds, seed)):
        if sum(map(len, rows)) >= enough:
            break
        with jobs.without_previews(), jobs.stage(number / folds, (number + 1) / folds):
            try:
                scores.append(learner.fit(data.take(train)).scores(data.take(test)))
            except DataError:
                continue
        rows.append(test)
    return np.concatenate(rows), np.concatenate(scores)
