"""A class as numbers to fit, and fitted numbers as class probabilities."""

import numpy as np

from galaxy_gui.algorithms.classify.showing import answer_step, share_formulas
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.views import WorkingStep
from galaxy_gui.core.wording import label_test


def output_names(target: Attribute, pair_as_one: bool = True) -> tuple[str, ...]:
    """One output for a number, and one for each class; but with `pair_as_one`, of two classes only the second."""
    if not target.is_categorical:
        return (target.name,)
    return tuple(label_test(target.name, label) for label in target.labels[pair_as_one and len(target.labels) == 2 :])


def wanted_outputs(target: Attribute, column: Array, pair_as_one: bool = True) -> Floats:
    """Indexed [row, output]. An output is 1 on the rows of its class, and 0 on the rest."""
    if not target.is_categorical:
        return column[:, np.newaxis]
    codes = np.arange(pair_as_one and len(target.labels) == 2, len(target.labels))
    return (column[:, np.newaxis] == codes).astype(np.float64)


def as_scores(target: Attribute, outputs: Floats) -> Floats:
    if not target.is_categorical:
        return outputs[:, 0]
    if outputs.shape[1] < len(target.labels):
        second = outputs.clip(0, 1)
        return np.hstack([1 - second, second])
    amounts = outputs.clip(0)
    silent = ~amounts.any(axis=1)
    amounts[silent] = outputs[silent] == outputs[silent].max(axis=1, keepdims=True)
    return amounts / amounts.sum(axis=1, keepdims=True)


def outputs_step(target: Attribute, outputs: Floats, scores: Floats) -> WorkingStep:
    """How one row's outputs became its class."""
    if len(outputs) < len(target.labels):
        first, second = target.labels
        text = tr("The output, kept between 0 and 1, stands for “{label}”, which wins above 0.5.", label=second)
        formulas: tuple[str, ...] = (
            f"P({second}) = {short_number(scores[1])}",
            f"P({first}) = 1 − {short_number(scores[1])} = {short_number(scores[0])}",
        )
    elif (outputs > 0).any():
        text = tr("The largest output wins. Outputs below 0 count as 0, and each is divided by their sum.")
        formulas = share_formulas(target.labels, outputs.clip(0), scores)
    else:
        text, formulas = tr("No output is above 0, so the largest ones share the probability equally."), ()
    return answer_step(target, float(scores.argmax()), text, formulas)
