"""What data a learner accepts, with the reason for each refusal."""

from dataclasses import dataclass, fields

import numpy as np

from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.data.fold_cache import FoldCache
from galaxy_gui.core.data.sparse import values_in
from galaxy_gui.core.dataset import Dataset, is_missing
from galaxy_gui.core.errors import DataError, Fix, LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.parallel import column_blocks
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.core.specs.spec_text import quoted

MAX_CLASSES = 1000
_FEW_VALUES = 20
_LARGEST_CLASS = 1e140


@dataclass(frozen=True, kw_only=True)
class Capabilities:
    """The data that a learner accepts. Dates count as numbers, and ordinal attributes as categories.

    Attributes:
        categorical_class: It predicts labels.
        numeric_class: It predicts numbers.
        numeric_inputs: It takes numbers.
        categorical_inputs: It takes labels.
        missing_inputs: It takes missing values.
        infinite_inputs: It takes infinite values.
        negative_inputs: It takes numbers below 0.
        row_weights: It takes weighted rows.
        needs_inputs: It needs at least one input.

    Example:
        >>> gx.train(gx.sample("iris"), "c45").algorithm.capabilities.numeric_class
        False
    """

    categorical_class: bool = True
    numeric_class: bool = False
    numeric_inputs: bool = True
    categorical_inputs: bool = True
    missing_inputs: bool = True
    infinite_inputs: bool = False
    negative_inputs: bool = True
    row_weights: bool = True
    needs_inputs: bool = False

    def __and__(self, other: "Capabilities") -> "Capabilities":
        """The data that both accept."""
        both = {each.name: getattr(self, each.name) and getattr(other, each.name) for each in fields(self)}
        return Capabilities(**both | {"needs_inputs": self.needs_inputs or other.needs_inputs})

    def check_class(self, title: str, data: Dataset) -> None:
        target = data.schema.target
        if target.kind is Kind.TEXT:
            message = tr("The class, “{name}”, is free text. Choose another class.", name=target.name)
            raise DataError(message, as_labels_fix(target))
        if target.is_categorical:
            self._check_categorical_class(title, target)
        else:
            self._check_numeric_class(title, data)
        known = ~data.missing(target.name)
        if len(data) and not known.any():
            raise DataError(tr("No row has a value for the class, “{name}”.", name=target.name))
        if data.is_weighted and len(data) and not data.weights[known].any():
            raise DataError(tr("Every row that has a class has a weight of 0."))

    def _check_categorical_class(self, title: str, target: Attribute) -> None:
        if not self.categorical_class:
            message = tr(
                "{title} predicts numbers, and the class, “{name}”, holds categories.",
                title=title,
                name=target.name,
            )
            raise DataError(message)
        if len(target.labels) > MAX_CLASSES:
            raise LimitError(
                tr(
                    "The class, “{name}”, has {count} labels; the limit is {limit}. Choose another class.",
                    name=target.name,
                    count=len(target.labels),
                    limit=MAX_CLASSES,
                )
            )

    def _check_numeric_class(self, title: str, data: Dataset) -> None:
        target = data.schema.target
        if not self.numeric_class:
            message = tr(
                "{title} predicts categories, and the class, “{name}”, is numeric.",
                title=title,
                name=target.name,
            )
            if len(np.unique(data.target[:10_000])) <= _FEW_VALUES:
                raise DataError(message, as_labels_fix(target))
            step = f"discretize attributes={quoted(target.name)} method=equal-frequency bins=3"
            raise DataError(message, Fix(tr("Discretize the class"), step))
        if np.isinf(data.target).any():
            raise DataError(tr("The class, “{name}”, holds an infinite value.", name=target.name))
        if (abs(data.target) > _LARGEST_CLASS).any():
            message = tr("The class, “{name}”, holds numbers too large to square. Use larger units.", name=target.name)
            raise DataError(message)

    def check_inputs(self, title: str, data: Dataset) -> None:
        if not len(data):
            raise DataError(tr("The data has no rows."))
        if data.is_weighted and not self.row_weights:
            raise DataError(tr("{title} cannot use row weights, and this data has them.", title=title))
        if self.needs_inputs and not data.schema.inputs:
            raise DataError(tr("{title} needs at least one input attribute.", title=title))
        # The whole data is scanned once. A fold looks only at the columns that failed there, since its rows may pass.
        for index in FoldCache.of(data).get(self._unsuitable_inputs):
            if refusal := self._input_refusal(title, data, index):
                raise refusal

    def _unsuitable_inputs(self, data: Dataset) -> list[int]:
        """Those that `_input_refusal` refuses, found for many columns at a time."""

        def among_numbers(some: Rows) -> Rows:
            values = np.concatenate([values_in(data.held(index)) for index in some.tolist()])
            if np.isfinite(values).all() and (self.negative_inputs or not (values < 0).any()):
                return some[:0]
            values = data.block(some)
            gappy = is_missing(values).any(axis=1) & (not self.missing_inputs)
            negative = (values < 0).any(axis=1) & (not self.negative_inputs)
            return some[gappy | negative | (np.isinf(values).any(axis=1) & (not self.infinite_inputs))]

        numbers, categories = data.schema.numeric_inputs, data.schema.categorical_inputs
        found = [categories[:0] if self.categorical_inputs else categories]
        if not self.numeric_inputs:
            found.append(numbers)
        elif not (self.missing_inputs and self.infinite_inputs and self.negative_inputs):
            found += map(among_numbers, column_blocks(numbers, len(data)))
        if self.categorical_inputs and not self.missing_inputs:
            found += (some[is_missing(data.block(some)).any(axis=1)] for some in column_blocks(categories, len(data)))
        return sorted(np.concatenate(found).tolist())

    def _input_refusal(self, title: str, data: Dataset, index: int) -> DataError | None:
        attribute = data.schema[index]
        names = {"title": title, "name": attribute.name}
        if attribute.is_categorical and not self.categorical_inputs:
            message = tr("{title} needs numbers, and “{name}” holds categories.", **names)
            return DataError(message, Fix(tr("Code as numbers"), "one-hot"))
        if not attribute.is_categorical and not self.numeric_inputs:
            return DataError(needs_categories(title, attribute), Fix(tr("Discretize"), "discretize"))
        if not self.missing_inputs and data.missing(index).any():
            message = tr("{title} cannot use missing values, and “{name}” has some.", **names)
            return DataError(message, Fix(tr("Fill them in"), "impute"))
        if not (attribute.is_coded or self.infinite_inputs) and np.isinf(data.column(index)).any():
            return DataError(tr("{title} cannot use infinite values, and “{name}” has some.", **names))
        if not (attribute.is_coded or self.negative_inputs) and (data.column(index) < 0).any():
            message = tr("{title} needs counts, and “{name}” has numbers below 0.", **names)
            return DataError(message, Fix(tr("Scale to 0–1"), "normalize"))
        return None


def needs_categories(title: str, attribute: Attribute) -> str:
    if attribute.kind is Kind.DATE:
        return tr("{title} needs categories, and “{name}” holds dates.", title=title, name=attribute.name)
    return tr("{title} needs categories, and “{name}” is numeric.", title=title, name=attribute.name)


def as_labels_fix(attribute: Attribute) -> Fix:
    return Fix(tr("Treat its values as labels"), f"set-type attributes={quoted(attribute.name)} type=nominal")
