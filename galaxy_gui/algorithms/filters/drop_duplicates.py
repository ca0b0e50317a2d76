"""Dropping repeated rows."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter
from galaxy_gui.algorithms.filters.common.rows import RowFilter
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.arrays import Array, Mask
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option, Picks
from galaxy_gui.core.schema import Attribute, Role

_ODD_MIXER = np.uint64(0x9E3779B97F4A7C15)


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

    def kept(self, data: Dataset) -> Mask:
        names = self.chosen(data.schema)
        kept, hashes = np.ones(len(data), bool), np.zeros(len(data), np.uint64)
        for name in names:
            jobs.checkpoint()
            hashes ^= _bits(data.column(name))
            hashes ^= hashes >> np.uint64(32)
            hashes *= _ODD_MIXER
        if not names or np.diff(np.sort(hashes)).all():
            return kept
        _, firsts, groups = np.unique(hashes, return_index=True, return_inverse=True)
        repeats = np.flatnonzero(firsts[groups] != np.arange(len(data)))
        originals, same = firsts[groups[repeats]], np.ones(len(repeats), bool)
        # Equal hashes only name the suspects: a row goes once its values are seen to be equal.
        for column in map(data.column, names):
            jobs.checkpoint()
            same &= _bits(column[repeats]) == _bits(column[originals])
        kept[repeats[same]] = False
        return kept


def _bits(column: Array) -> Array:
    """Equal for equal values: 0 and -0 alike, and every NaN alike."""
    values = column + 0.0
    values[np.isnan(values)] = np.nan
    return values.view(np.uint64)
