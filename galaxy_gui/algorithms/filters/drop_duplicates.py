"""Dropping repeated rows."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter
from galaxy_gui.algorithms.filters.common.rows import RowFilter
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.arrays import Array, Mask, Rows
from galaxy_gui.core.compiled import entry_point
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
        positions = data.schema.positions(self.chosen(data.schema))
        if not len(positions):
            return np.ones(len(data), bool)
        batches, hashes = [positions[places] for places in data.batches(positions)], np.zeros(len(data), np.uint64)
        for some in batches:
            jobs.checkpoint()
            _mix_in(data.block(some), hashes)
        firsts = _first_with_same(hashes)
        # Equal hashes only name the suspects: a row goes once its values are seen to be equal.
        repeated = firsts != np.arange(len(data))
        for some in batches if repeated.any() else ():
            jobs.checkpoint()
            _clear_unlike(data.block(some), firsts, repeated)
        return ~repeated


def _first_with_same(hashes: Array) -> Rows:
    firsts = np.empty(len(hashes), np.int64)
    _find_firsts(hashes, np.zeros(2 << len(hashes).bit_length(), np.uint32), firsts)
    return firsts


@entry_point
def _mix_in(block: Array, hashes: Array) -> None:
    """Equal values have equal bits here: 0 and -0 alike, and every NaN alike."""
    for line in range(len(block)):
        for row in range(len(hashes)):
            value = block[line, row]
            mixed = hashes[row] ^ np.float64(value + 0.0 if value == value else np.nan).view(np.uint64)
            hashes[row] = (mixed ^ (mixed >> np.uint64(32))) * _ODD_MIXER


@entry_point
def _find_firsts(hashes: Array, slots: Array, firsts: Rows) -> None:
    """`slots` is a hash table of rows counted from 1, with a power of two as its size."""
    for row in range(len(hashes)):
        slot = np.int64(hashes[row] >> np.uint64(32)) & (len(slots) - 1)
        while slots[slot] and hashes[slots[slot] - 1] != hashes[row]:
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            slots[slot] = row + 1
        firsts[row] = slots[slot] - 1


@entry_point
def _clear_unlike(block: Array, firsts: Rows, repeated: Mask) -> None:
    for line in range(len(block)):
        for row in range(len(firsts)):
            own, first = block[line, row], block[line, firsts[row]]
            repeated[row] &= (own == first) | ((own != own) & (first != first))
