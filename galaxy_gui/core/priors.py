"""What can be said of the class without looking at any input."""

import numpy as np

from galaxy_gui.core.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.learner import labelled


def class_weights(data: Dataset) -> Floats:
    return data.label_weights(data.schema.target.name)


def class_prior(data: Dataset) -> Floats:
    """Each class's share, counted from 1; or the mean of a numeric class, as an array of one."""
    if data.schema.target.is_categorical:
        counts = class_weights(data) + 1
        return counts / counts.sum()
    known = labelled(data)
    return np.array([np.average(known.target, weights=known.weights)])
