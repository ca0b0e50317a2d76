"""Rows beside what a model says of them."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.naming import free_names
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.evaluation.predictions import Predictions


def answer_columns(target: Attribute, scores: Floats, predicted: Array) -> list[tuple[Attribute, Array]]:
    """`predicted`, then p(label) for each class. These names are data, so they are never translated."""
    columns = [(replace(target, name="predicted"), predicted)]
    return columns + [(Attribute(f"p({label})"), scores[:, code]) for code, label in enumerate(target.labels)]


def with_added(data: Dataset, added: Iterable[tuple[Attribute, Array]]) -> Dataset:
    """The new columns keep their names; a column that had one of those names gets a suffix."""
    new = [(replace(attribute, role=Role.IGNORED), column) for attribute, column in added]
    moved = moved_names(data.schema.names, [attribute.name for attribute, _ in new])
    old = [(replace(a, name=moved[a.name]) if a.name in moved else a, column) for a, column in data.held_items()]
    return data.with_columns([*old, *new])


def moved_names(old: Collection[str], new: Collection[str]) -> dict[str, str]:
    """Another name for each of the old columns whose own a new column takes."""
    clashing = [name for name in dict.fromkeys(old) if name in new]
    return dict(zip(clashing, free_names(clashing, {*old, *new}, first=1), strict=True))


def with_texts(data: Dataset, texts: Dataset) -> Dataset:
    """The data after the texts that it was made from, so that they can be read beside the answers."""
    names = free_names(texts.schema.names, data.schema)
    first = [(replace(a, name=name), column) for name, (a, column) in zip(names, texts.held_items(), strict=True)]
    return data.with_columns([*first, *data.held_items()])


def prediction_rows(tested: Dataset, predictions: Predictions) -> Dataset:
    """The test rows with their answers. `tested` has a row for each prediction."""
    added = answer_columns(predictions.target, predictions.scores, predictions.predicted)
    if predictions.target.is_categorical:
        outcome = np.where(predictions.has_class, predictions.actual != predictions.predicted, -1)
        added.insert(1, (Attribute("outcome", Kind.NOMINAL, ("right", "wrong")), outcome))
    else:
        added.append((Attribute("residual"), predictions.actual - predictions.predicted))
    if len(predictions.priors) > 1:
        added.append((Attribute("fold"), predictions.folds + 1))
    return with_added(tested, added)
