"""Labels as numbers."""

from typing import Annotated, Literal

import numpy as np

from galaxy_gui.core.arrays import Codes, Floats
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Attribute

Coding = Annotated[Literal["0/1", "-1/1"], Option(mark("Numbers"), mark("What stands for no, and what for yes."))]
NOT_LABELS = mark("{title} works on labels, and “{name}” has none.")


def number_for_no(coding: str) -> float:
    return 0.0 if coding == "0/1" else -1.0


def indicator(attribute: Attribute, column: Codes, code: int, no: float) -> Floats:
    """1 where the column has this code, NaN where it is missing, and `no` elsewhere."""
    table = np.full(len(attribute.labels) + 1, no)
    table[code] = 1
    table[-1] = np.nan
    return table.take(column)
