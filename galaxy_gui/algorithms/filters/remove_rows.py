"""Removing the rows that have certain labels, or small numbers."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import OneAttributeFilter, listed_positions
from galaxy_gui.algorithms.filters.common.labels import check_labels
from galaxy_gui.algorithms.filters.common.rows import RowFilter
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Mask
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option


@dataclass(frozen=True, kw_only=True)
class RemoveRows(OneAttributeFilter, RowFilter):
    name = "remove-rows"
    title = mark("Remove rows by value")
    summary = mark("Removes the rows that have certain labels, or a number below a limit.")
    keywords = ("delete", "drop", "values", "class")
    weka = (
        WekaName(
            "weka.filters.unsupervised.instance.RemoveWithValues",
            {"position": "last", "label_positions": "first-last"},
            values={"-C": "position", "-S": "below", "-L": lambda text: {"label_positions": text}},
            # Test rows and new rows are never removed, which is what -F asks for.
            switches={"-V": {"invert": True}, "-M": {"missing": True}, "-F": {}},
        ),
    )
    rank = 57

    labels: Annotated[tuple[str, ...], Option(mark("Labels"), mark("Rows with one of these are removed."))] = ()
    label_positions: Annotated[
        str, Option(mark("Labels by position"), mark("More labels, counted from 1, as in 1,3-5,last."), advanced=True)
    ] = ""
    below: Annotated[float, Option(mark("Below"), mark("For numbers: rows with a smaller one are removed."))] = 0.0
    invert: Annotated[bool, Option(mark("The other rows"), mark("Remove the rows with any other value instead."))] = (
        False
    )
    missing: Annotated[bool, Option(mark("Missing too"), mark("Also remove the rows that have no value."))] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        listed_positions(self.label_positions, 0)

    def check(self, data: Dataset) -> None:
        attribute = self.checked_attribute(data)
        if attribute.is_coded or self.labels:
            check_labels(attribute, self.labels)
        count = len(attribute.labels)
        if attribute.is_coded and count in listed_positions(self.label_positions.replace("last", "1"), count + 1):
            raise DataError(tr("“{name}” has no label at position {number}.", name=attribute.name, number=count + 1))

    def kept(self, data: Dataset) -> Mask:
        if (attribute := self.chosen(data.schema)) is None:
            return np.ones(len(data), bool)
        column, named = data.column(attribute.name), set(self.labels)
        if attribute.is_coded:
            is_listed = np.array([*(label in named for label in attribute.labels), False])
            is_listed[listed_positions(self.label_positions, len(attribute.labels))] = True
        meets = is_listed[column] if attribute.is_coded else column < self.below
        return np.where(data.missing(attribute.name), not self.missing, meets == self.invert)
