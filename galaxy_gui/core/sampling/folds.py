"""Dealing rows into folds in WEKA's order. Tests use it, and so do learners that hold rows back."""

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Codes, Rows
from galaxy_gui.core.data.groups import first_of_group
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.sampling.java_random import JavaRandom


def deal_folds(data: Dataset, folds: int, random: JavaRandom | None) -> tuple[Rows, list[slice]]:
    """The rows in the order that they are dealt, and the part of that order which each fold tests.

    A group is dealt as one row would be, by the class of its first. With few groups there are fewer folds.
    """
    leaders = group_leaders(data)
    order, folds = leaders if random is None else random.shuffled(leaders), min(folds, len(leaders))
    if data.schema.target.is_categorical:
        order = stratified(order, data.target, folds)
    order, starts = with_followers(data, order)
    bounds = starts[fold_bounds(len(leaders), folds)]
    return order, list(map(slice, bounds, bounds[1:]))


def group_leaders(data: Dataset) -> Rows:
    """The first row of each group. Without groups, every row."""
    return np.arange(len(data)) if data.groups is None else np.sort(np.unique(data.groups, return_index=True)[1])


def with_followers(data: Dataset, leaders: Rows) -> tuple[Rows, Rows]:
    """All rows, group by group in the order of their leaders; and where each group starts and the last one ends."""
    if data.groups is None:
        return leaders, np.arange(len(leaders) + 1)
    ranks = np.empty(len(data), np.int64)
    ranks[leaders] = np.arange(len(leaders))
    ranks = ranks[first_of_group(data.groups)]
    return np.argsort(ranks, kind="stable"), np.r_[0, np.cumsum(np.bincount(ranks))]


def stratified(order: Rows, classes: Codes, folds: int) -> Rows:
    """`order` rearranged so that each of `fold_bounds`' consecutive parts has its share of every class."""
    grouped = np.array(order, np.int64)
    _group_by_class(grouped, np.array(classes[order], np.int32))
    return np.concatenate([grouped[fold::folds] for fold in range(folds)])


def fold_bounds(count: int, folds: int) -> Rows:
    """Where each part starts, and the last one ends. The first `count % folds` parts are one row longer."""
    fold = np.arange(folds + 1)
    return fold * (count // folds) + np.minimum(fold, count % folds)


@kernel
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
