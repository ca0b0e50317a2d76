"""Random numbers that WEKA seeds from the text of one training row. So Galaxy writes that text too."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np

from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.data.cells import date_text
from galaxy_gui.core.data.fold_cache import FoldCache
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.schema import Attribute, Kind, Role

_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", '"': '\\"', "%": "\\%", "\t": "\\t", "\n": "\\n", "\r": "\\r"})
_NEED_QUOTES = frozenset(" ,{}")
_DECIMALS, _ROUNDING = Decimal("1e-6"), Context(400, ROUND_HALF_UP)


def row_random(data: Dataset, rows: Rows, seed: int) -> JavaRandom:
    """The generator of a learner that learns from these rows of the data."""
    fold = FoldCache.of(data)
    line = fold.rows[rows[JavaRandom(seed).next_int(len(rows))]]
    cells = [(attribute, column.item(line)) for attribute, column in fold.get(_written)]
    if 2 * np.count_nonzero(data.is_sparse) > len(cells):
        text = "{" + ",".join(f"{place} {_cell_text(*cell)}" for place, cell in enumerate(cells) if cell[1]) + "}"
    else:
        text = ",".join([_cell_text(*cell) for cell in cells])
    code = 0
    for unit in memoryview(text.encode("utf-16-le", "surrogatepass")).cast("H"):
        code = (31 * code + unit) & 0xFFFFFFFF
    return JavaRandom(code - (code >> 31 << 32) + seed)


def seed_notes(data: Dataset) -> tuple[Note, ...]:
    """What to tell of data whose rows WEKA may write otherwise."""
    if not any(data.schema[index].kind is Kind.DATE for index in data.schema.inputs):
        return ()
    text = tr("WEKA takes a seed from a row's text, and may write dates otherwise, so its model may differ.")
    return (Note(text),)


def _written(data: Dataset) -> list[tuple[Attribute, Rows]]:
    return [pair for pair in data.items() if pair[0].role in (Role.INPUT, Role.CLASS)]


def _cell_text(attribute: Attribute, value: float) -> str:
    if isinstance(value, int):
        return "?" if value < 0 else _quoted(attribute.labels[value])
    if math.isnan(value):
        return "?"
    if attribute.kind is Kind.DATE:
        return _quoted(date_text(value))
    text = repr(value)
    if "e" in text or len(text) - text.find(".") > 7:
        # Java rounds the exact value, but writes no more figures than tell it from its neighbours.
        text = f"{_ROUNDING.quantize(Decimal(value if abs(value) < 1e9 else text), _DECIMALS):f}"
    return text.rstrip("0").rstrip(".")


def _quoted(label: str) -> str:
    escaped = label.translate(_ESCAPES)
    return f"'{escaped}'" if escaped != label or label in ("", "?") or not _NEED_QUOTES.isdisjoint(label) else label
