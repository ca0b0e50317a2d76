"""From a score for each class that training had to probabilities. Of two classes, only the second needs a score."""

import numpy as np

from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.schema import Schema


def check_classes(classes: Rows, schema: Schema) -> None:
    """Raise ValueError unless these are two or more of the class's codes, in order; or none, for a numeric class."""
    count = len(schema.target.labels)
    is_ordered = classes.ndim == 1 and classes.dtype.kind == "i" and (np.diff(classes, prepend=-1) > 0).all()
    if not (is_ordered and ((classes >= 0) & (classes < count)).all() and len(classes) >= min(2 * count, 2)):
        raise ValueError("classes that do not fit the attribute")


def scored_classes(classes: Rows) -> Rows:
    return classes[1:] if len(classes) == 2 else classes


def all_scores(scores: Floats) -> Floats:
    """With a column for every class: the first of two scores 0."""
    return np.hstack([np.zeros_like(scores), scores]) if scores.shape[1] == 1 else scores


# Far rows may overflow, which the caller reports.
@np.errstate(over="ignore", invalid="ignore")
def probabilities(scores: Floats, classes: Rows, schema: Schema) -> Floats:
    """The softmax of the scored classes' scores, indexed [row, label]. A class that training lacked gets 0."""
    scores = all_scores(scores)
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares = np.zeros((len(scores), len(schema.target.labels)))
    shares[:, classes] = powers / powers.sum(axis=1, keepdims=True)
    return shares
