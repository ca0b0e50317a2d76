"""One split of a repeated percentage split, as WEKA's Experimenter makes it."""

import numpy as np

from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.sampling.folds import group_leaders, with_followers
from galaxy_gui.core.sampling.java_random import JavaRandom


def stratified_split(data: Dataset, percentage: float, random: JavaRandom) -> tuple[Rows, Rows]:
    """The training rows and the test rows, shuffled. A group goes as one row would, by the class of its first.

    Each class gives the percentage of its rows. Where that is not a whole number, chance rounds it up or down.
    """
    order = random.shuffled(group_leaders(data))
    classes, is_stratified = data.target[order], data.schema.target.is_categorical
    if is_stratified:
        count = len(data.schema.target.labels)
        codes = classes % (count + 1)
        parts = np.split(
            order[np.argsort(codes, kind="stable")], np.cumsum(np.bincount(codes, minlength=count))[:count]
        )
    else:
        parts = [order]
    wanted = np.array([len(part) for part in parts]) * percentage / 100
    sizes = wanted.astype(int) + (random.doubles(len(parts)) < wanted % 1)
    train, test = map(np.concatenate, zip(*map(np.split, parts, sizes[:, np.newaxis]), strict=True))
    if is_stratified:
        train, test = random.shuffled(train), random.shuffled(test)
    order, starts = with_followers(data, np.append(train, test))
    return order[: starts[len(train)]], order[starts[len(train)] :]
