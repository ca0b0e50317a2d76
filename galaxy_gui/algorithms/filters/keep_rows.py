"""Keeping the rows that meet a condition."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import named_attribute
from galaxy_gui.algorithms.filters.common.labels import as_numbers, check_labels, check_number
from galaxy_gui.algorithms.filters.common.rows import RowFilter
from galaxy_gui.algorithms.filters.formula import FormulaStep
from galaxy_gui.algorithms.formulas.evaluation import (
    checked,
    columns_of,
    evaluate_on,
    fitted,
    has_statistics,
    reads_class,
)
from galaxy_gui.algorithms.formulas.values import Type
from galaxy_gui.algorithms.formulas.weka import SUBSET_BY_EXPRESSION
from galaxy_gui.core.data.arrays import Mask
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, SpecError
from galaxy_gui.core.filter import Effect
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option, Picks
from galaxy_gui.core.schema import Attribute, Kind, Schema

_COMPARISONS = {"below": np.less, "at-most": np.less_equal, "at-least": np.greater_equal, "above": np.greater}
_WITH_VALUES = ("is", "is-not", *_COMPARISONS, "contains")
_WITHOUT_FORMULA = {"expression": ("",)}


@dataclass(frozen=True, kw_only=True)
class KeepRows(FormulaStep, RowFilter):
    name = "keep-rows"
    title = mark("Keep rows by a condition")
    summary = mark("Keeps the rows in which an attribute meets a condition, or a formula is true.")
    keywords = ("where", "subset", "filter", "remove", "expression")
    weka = (SUBSET_BY_EXPRESSION,)
    rank = 50

    attribute: Annotated[
        str,
        Option(mark("Attribute"), mark("The attribute's name."), enabled_when=_WITHOUT_FORMULA, picks=Picks.ATTRIBUTE),
    ] = ""
    test: Annotated[
        Literal["is", "is-not", "below", "at-most", "at-least", "above", "contains", "missing", "known"],
        Option(
            mark("Condition"), mark("A missing value meets only “missing” and “is-not”."), enabled_when=_WITHOUT_FORMULA
        ),
    ] = "is"
    value: Annotated[
        tuple[str, ...],
        Option(
            mark("Value"),
            mark("A number, a date or a label. “is”, “is-not” and “contains” take several, with commas between."),
            enabled_when={"test": _WITH_VALUES, **_WITHOUT_FORMULA},
        ),
    ] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.expression and self.attribute:
            raise SpecError(tr("Give either a formula or an attribute to test, not both."))

    @property
    def effect(self) -> Effect:
        """A rule that is learned from the rows, such as one for outliers, must not pick the rows that are tested."""
        return Effect.TRAINING if has_statistics(self.tree) else Effect.ROWS

    def sees_class(self, schema: Schema) -> bool:
        return self.effect is Effect.TRAINING and reads_class(self.tree, schema)

    def check(self, data: Dataset) -> None:
        if self.expression:
            value = checked(self.expression, data)
            try:
                value.to(Type.CONDITION)
            except DataError as error:
                raise self.tree.mistake(error.message) from None
        else:
            self._check_test(data)

    def _check_test(self, data: Dataset) -> None:
        attribute = named_attribute(self, self.attribute, data)
        if self.test not in _WITH_VALUES:
            return
        if not self.value or (self.test in _COMPARISONS and len(self.value) > 1):
            raise DataError(tr("Give one value to compare “{name}” with.", name=attribute.name))
        if self.test in _COMPARISONS and attribute.kind in (Kind.NOMINAL, Kind.TEXT):
            raise DataError(tr("The labels of “{name}” have no order. Order them first.", name=attribute.name))
        if self.test == "contains" or attribute.is_coded:
            check_labels(attribute, () if self.test == "contains" else self.value)
        else:
            for text in self.value:
                check_number(attribute, text)

    def kept(self, data: Dataset) -> Mask:
        if self.expression and None not in columns_of(self.tree, data.schema):
            return np.equal(evaluate_on(fitted(self.tree, data), data).to(Type.CONDITION).cells, 1)
        if self.expression or self.attribute not in data.schema:
            return np.ones(len(data), bool)
        attribute, column = data.schema[self.attribute], data.column(self.attribute)
        if self.test not in _WITH_VALUES:
            return data.missing(self.attribute) == (self.test == "missing")
        if attribute.is_coded:
            meets = np.append(self._labels_that_meet(attribute), False)[column]
        elif self.test in _COMPARISONS:
            meets = _COMPARISONS[self.test](column, as_numbers(self.value, attribute)[0])
        else:
            meets = np.isin(column, as_numbers(self.value, attribute))
        return ~meets if self.test == "is-not" else meets

    def _labels_that_meet(self, attribute: Attribute) -> Mask:
        labels = attribute.labels
        if self.test in _COMPARISONS:
            return _COMPARISONS[self.test](np.arange(len(labels)), labels.index(self.value[0]))
        if self.test == "contains":
            parts = [text.casefold() for text in self.value]
            return np.array([any(part in label.casefold() for part in parts) for label in labels], bool)
        wanted = set(self.value)
        return np.array([label in wanted for label in labels], bool)
