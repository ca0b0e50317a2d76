"""Labels as numbers."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Codes
from galaxy_gui.core.data.sparse import Values, compact
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option

Coding = Annotated[Literal["0/1", "-1/1"], Option(mark("Numbers"), mark("What stands for no, and what for yes."))]
NOT_LABELS = mark("{title} works on labels, and “{name}” has none.")


def number_for_no(coding: str) -> float:
    return 0.0 if coding == "0/1" else -1.0


def indicators(column: Codes, codes: Iterable[int], no: float) -> Iterator[Values]:
    """For each code: 1 where the column has it, NaN where the column is missing, and `no` elsewhere."""
    # Only for 16 bits does numpy's stable sort take linear time.
    order = np.argsort(column.astype(np.int16) if column.max(initial=0) < 2**15 else column, kind="stable")
    ordered = column[order]
    missing = order[: ordered.searchsorted(np.int32(0))]
    for code in codes:
        jobs.checkpoint()
        rows = order[slice(*ordered.searchsorted(np.array([code, code + 1], np.int32)))] if code >= 0 else order[:0]
        rows = np.sort(np.r_[rows, missing], kind="stable") if len(missing) else rows
        yield compact(len(column), rows, np.where(column[rows] < 0, np.nan, 1.0), no)
