"""Labels as numbers."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Codes, Floats
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option

Coding = Annotated[Literal["0/1", "-1/1"], Option(mark("Numbers"), mark("What stands for no, and what for yes."))]
NOT_LABELS = mark("{title} works on labels, and “{name}” has none.")


def number_for_no(coding: str) -> float:
    return 0.0 if coding == "0/1" else -1.0


def indicators(column: Codes, codes: Iterable[int], no: float) -> Iterator[Floats]:
    """For each code: 1 where the column has it, NaN where the column is missing, and `no` elsewhere."""
    # The last place is for missing values, and the one before it for a label that these rows lack.
    places, table = column.astype(np.intp), np.append(np.full(column.max(initial=-1) + 2, no), np.nan)
    for code in codes:
        jobs.checkpoint()
        place = code if 0 <= code < len(table) - 2 else -2
        table[place] = 1
        yield table.take(places)
        table[place] = no
