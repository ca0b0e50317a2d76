"""Dropping repeated rows."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter
from galaxy_gui.algorithms.filters.common.rows import RowFilter
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Mask, Rows
from galaxy_gui.core.data.duplicates import first_duplicates
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option, Picks
from galaxy_gui.core.schema import Attribute, Role


@dataclass(frozen=True, kw_only=True)
class DropDuplicates(AttributeFilter, RowFilter):
    name = "drop-duplicates"
    title = mark("Drop duplicate rows")
    summary = mark("Keeps the first of each group of rows that have the same values.")
    keywords = ("unique", "distinct", "repeated", "remove")
    weka = (WekaName("weka.filters.unsupervised.instance.RemoveDuplicates"),)
    positions_reach_class = True
    rank = 51

    attributes: Annotated[
        tuple[str, ...],
        Option(mark("Compare by"), mark("With none chosen, the inputs and the class."), picks=Picks.ATTRIBUTE),
    ] = ()

    def _is_default(self, attribute: Attribute) -> bool:
        return attribute.role in (Role.INPUT, Role.CLASS)

    def stand_ins(self, data: Dataset) -> Rows:
        names = self.chosen(data.schema)
        return first_duplicates(data, names) if names else np.arange(len(data))

    def kept(self, data: Dataset) -> Mask:
        return self.stand_ins(data) == np.arange(len(data))
