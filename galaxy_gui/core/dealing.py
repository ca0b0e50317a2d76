"""Dealing rows into folds in WEKA's order. Tests use it, and so do learners that hold rows back."""

import numpy as np

from galaxy_gui.core.arrays import Codes, Rows
from galaxy_gui.core.compiled import entry_point
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.java_random import JavaRandom


def dealt(data: Dataset, folds: int, random: JavaRandom) -> tuple[Rows, list[slice]]:
    """The rows in the order that they are dealt, and the part of that order which each fold tests."""
    order = random.shuffled(np.arange(len(data)))
    if data.schema.target.is_categorical:
        order = stratified(order, data.target, folds)
    bounds = fold_bounds(len(data), folds)
    return order, list(map(slice, bounds, bounds[1:]))


def stratified(order: Rows, classes: Codes, folds: int) -> Rows:
    """`order` rearranged so that each of `fold_bounds`' consecutive parts has its share of every class."""
    grouped = np.array(order, np.int64)
    _group_by_class(grouped, np.array(classes[order], np.int32))
    return np.concatenate([grouped[fold::folds] for fold in range(folds)])


def fold_bounds(count: int, folds: int) -> Rows:
    """Where each part starts, and the last one ends. The first `count % folds` parts are one row longer."""
    fold = np.arange(folds + 1)
    return fold * (count // folds) + np.minimum(fold, count % folds)


@entry_point
def _group_by_class(order: Rows, classes: Codes) -> None:
    free = 0
    while free < len(order):
        wanted = classes[free]
        free += 1
        for position in range(free, len(order)):
            if classes[position] == wanted:
                order[free], order[position] = order[position], order[free]
                classes[free], classes[position] = classes[position], classes[free]
                free += 1
