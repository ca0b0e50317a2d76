"""Correcting one value."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import OneAttribute, named_attribute
from galaxy_gui.algorithms.filters.common.columns import Unchanged
from galaxy_gui.algorithms.filters.common.labels import as_numbers, check_number, with_label
from galaxy_gui.algorithms.filters.common.rows import check_row_number
from galaxy_gui.core.data.cells import MISSING_TEXT
from galaxy_gui.core.dataset import MISSING_CODE, Dataset
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option
from galaxy_gui.core.stored import stored

_MISSING = ("", MISSING_TEXT)


@dataclass(frozen=True, kw_only=True)
class EditCell(Filter):
    name = "edit-cell"
    title = mark("Edit a cell")
    summary = mark("Corrects one value of one row. New rows and test files are left alone.")
    keywords = ("value", "correct", "change")
    rank = 90
    effect = Effect.FIXED

    row: Annotated[int, Option(mark("Row"), mark("Its number in the data as opened, counted from 1."), minimum=1)] = 1
    attribute: OneAttribute = ""
    value: Annotated[str, Option(mark("Value"), mark("Empty or ? for a missing value."))] = ""

    def check(self, data: Dataset) -> None:
        attribute = named_attribute(self, self.attribute, data)
        check_row_number(self.row, data)
        if not attribute.is_coded and self.value not in _MISSING:
            check_number(attribute, self.value)

    def fit(self, data: Dataset) -> Transform:
        if self.attribute not in data.schema:
            return Unchanged()
        return CellEdit(row_id=self.row - 1, name=self.attribute, text=self.value)


@stored("cell-edit")
@dataclass(frozen=True, kw_only=True, eq=False)
class CellEdit(Transform):
    row_id: int
    name: str
    text: str

    def apply(self, data: Dataset) -> Dataset:
        pairs, index = data.held_items(), data.schema.index(self.name)
        attribute, column = data.schema[index], data.column(index)
        if not attribute.is_coded:
            value = as_numbers([self.text], attribute)[0]
        elif self.text in _MISSING:
            value = MISSING_CODE
        else:
            # A new label is declared whether or not the row is among these, so that all parts agree.
            attribute, value = with_label(attribute, self.text)
        edited = data.row_ids == self.row_id
        pairs[index] = attribute, np.where(edited, value, column) if edited.any() else column
        return data.with_columns(pairs)
