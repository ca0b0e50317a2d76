"""Dropping incomplete rows."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter
from galaxy_gui.algorithms.filters.common.rows import RowFilter
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Mask
from galaxy_gui.core.dataset import Dataset, is_missing
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.schema import Attribute


@dataclass(frozen=True, kw_only=True)
class DropMissing(AttributeFilter, RowFilter):
    name = "drop-missing"
    title = mark("Drop rows with missing values")
    summary = mark("Drops every row that lacks a value of one of the attributes.")
    keywords = ("missing", "incomplete", "remove")
    rank = 21

    def _is_default(self, attribute: Attribute) -> bool:
        return attribute.is_input

    def kept(self, data: Dataset) -> Mask:
        positions = data.schema.positions(self.chosen(data.schema))
        incomplete = np.zeros(len(data), bool)
        for places in data.batches(positions):
            jobs.checkpoint()
            incomplete |= is_missing(data.block(positions[places])).any(axis=0)
        return ~incomplete
