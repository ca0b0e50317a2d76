"""Deleting rows by their numbers."""

import base64
import re
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.filters.common.rows import RowFilter, check_row_number
from galaxy_gui.core.data.arrays import Mask, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, SpecError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option

_RANGE = re.compile(r"\s*([1-9][0-9]{0,11})\s*(?:-\s*([1-9][0-9]{0,11})\s*)?")
_PACKED = "bits:"
_MOST_RANGES = 30
_MAX_PACKED_BYTES = 2**25


@dataclass(frozen=True, kw_only=True)
class DeleteRows(RowFilter):
    name = "delete-rows"
    title = mark("Delete rows")
    summary = mark("Deletes rows by their numbers.")
    keywords = ("remove", "instances")
    rank = 91

    rows: Annotated[
        str, Option(mark("Rows"), mark("Their numbers in the data as opened, counted from 1, as in 3,10-20."))
    ] = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        _ = self._edges

    @classmethod
    def of(cls, row_ids: Rows) -> "DeleteRows":
        """A scattered selection is written as a compressed bitmap, which stays quick to save and read."""
        marked = np.bincount(row_ids) > 0
        runs = _edges_of(marked).reshape(-1, 2)
        if len(runs) <= _MOST_RANGES:
            return cls(rows=",".join(f"{a + 1}-{b}" if b > a + 1 else str(b) for a, b in runs))
        return cls(rows=_PACKED + base64.b64encode(zlib.compress(np.packbits(marked).tobytes(), 1)).decode())

    @cached_property
    def _edges(self) -> Rows:
        """The row ids at which deletion starts and stops, in turn."""
        try:
            return _unpacked(self.rows.removeprefix(_PACKED)) if self.rows.startswith(_PACKED) else _listed(self.rows)
        except (ValueError, zlib.error):
            raise SpecError(tr("rows must look like 3,10-20, not “{value}”.", value=self.rows[:40])) from None

    @property
    def count(self) -> int:
        return int((self._edges[1::2] - self._edges[::2]).sum())

    @property
    def is_editable(self) -> bool:
        return not self.rows.startswith(_PACKED)

    def settings(self) -> dict[str, str]:
        """A bitmap is of no use to a reader, so only `full_spec` has it."""
        return super().settings() if self.is_editable else {"rows": f'"{self.count} selected"'}

    def check(self, data: Dataset) -> None:
        if not self.count:
            raise DataError(tr("Give the numbers of the rows to delete, as in 3,10-20."))
        check_row_number(self._edges[0] + 1, data)

    def kept(self, data: Dataset) -> Mask:
        if not len(data):
            return np.ones(0, bool)
        # Ids below 0 are those of new rows, which stay.
        ids, turns = np.maximum(data.row_ids + 1, 0), self._edges + 1
        lengths = np.diff(np.minimum(turns, ids.max() + 1), prepend=0, append=ids.max() + 1)
        return np.repeat(np.arange(len(lengths)) & 1 == 0, lengths).take(ids)


def _edges_of(marked: Mask) -> Rows:
    return np.flatnonzero(np.diff(marked, prepend=False, append=False))


def _unpacked(text: str) -> Rows:
    reader = zlib.decompressobj()
    packed = reader.decompress(base64.b64decode(text, validate=True), _MAX_PACKED_BYTES)
    if not reader.eof:
        raise ValueError("cut short, or too long")
    return _edges_of(np.unpackbits(np.frombuffer(packed, np.uint8)).view(bool))


def _listed(text: str) -> Rows:
    spans = []
    for part in text.split(",") if text else ():
        if not (match := _RANGE.fullmatch(part)):
            raise ValueError("not a range")
        ends = [int(end) for end in match.groups() if end]
        spans.append((min(ends) - 1, max(ends)))
    edges: list[int] = []
    for start, stop in sorted(spans):
        if edges and start <= edges[-1]:
            edges[-1] = max(edges[-1], stop)
        else:
            edges += [start, stop]
    return np.array(edges, np.int64)
