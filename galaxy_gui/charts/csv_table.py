"""The numbers behind a chart, as one table."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from galaxy_gui.core import jobs, views
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.cells import date_texts, exact_numbers
from galaxy_gui.core.runtime.parallel import blocks

# Columns by heading: arrays of numbers, CodedTexts, or lists of texts. A single text stands for every row.
Block = dict[str, Any]
_TEXTS_A_TURN = 10_000


class CodedTexts(NamedTuple):
    """A million rows name a few classes without a million Python objects."""

    codes: Array
    names: Sequence[str]


def csv_table(view: views.View, parts: Iterable[Block]) -> views.TableView:
    """A view's blocks, one under another. They leave empty the columns that they lack."""
    tables = list(parts)
    lengths = [max(map(_length, block.values())) for block in tables]
    headings = dict.fromkeys(heading for block in tables for heading in block)
    columns = (_column(heading, [block.get(heading) for block in tables], lengths) for heading in headings)
    return views.TableView(key=view.key, title=view.title, columns=tuple(columns))


def _length(values: Any) -> int:
    return 0 if isinstance(values, str) else len(values.codes if isinstance(values, CodedTexts) else values)


def _column(heading: str, parts: list[Any], lengths: list[int]) -> views.Column:
    jobs.checkpoint()
    ends = np.cumsum(lengths).tolist()
    filled = [
        (slice(end - length, end), part)
        for end, length, part in zip(ends, lengths, parts, strict=True)
        if part is not None
    ]
    if all(isinstance(part, np.ndarray) for _, part in filled):
        numbers = np.full(ends[-1], np.nan)
        for rows, part in filled:
            numbers[rows] = part
        return views.Column(heading, numbers)
    codes, names = np.zeros(ends[-1], np.int32), [""]
    for rows, part in filled:
        texts = _as_texts(part)
        codes[rows] = texts.codes + len(names)
        names += texts.names
    return views.Column(heading, codes, describe=lambda row: names[codes[row]], keys_settle_text=True)


def _as_texts(values: Any) -> CodedTexts:
    if isinstance(values, CodedTexts):
        return values
    if isinstance(values, str):
        return CodedTexts(np.zeros(1, int), [values])
    if isinstance(values, np.ndarray):
        values = _texts_of(values, exact_numbers, ~np.isnan(values))
    return CodedTexts(np.arange(len(values)), values)


def _texts_of(values: Array, show: Callable[[Array], list[str]], known: Array) -> list[str]:
    texts: list[str] = []
    for some in blocks(len(values), _TEXTS_A_TURN):
        jobs.checkpoint()
        texts += show(np.where(known[some], values[some], 0))
    for place in np.flatnonzero(~known).tolist():
        texts[place] = ""
    return texts


def block_of(*columns: tuple[str, Any]) -> Block:
    """A block from headings with their values. None is left out, and a heading that is taken gets a number."""
    block: Block = {}
    for heading, values in columns:
        name, count = heading, 1
        while name in block:
            count += 1
            name = f"{heading} ({count})"
        if values is not None:
            block[name] = values
    return block


def labels_of(codes: Array, names: Sequence[str]) -> CodedTexts:
    """Codes as their names. A code outside the names is left empty."""
    known = np.isfinite(codes) & (codes > -0.5) & (codes < len(names) - 0.5)
    return CodedTexts(np.rint(np.where(known, codes, len(names))).astype(np.int32), [*names, ""])


def axis_column(axis: views.Axis, values: Array, fallback: str) -> tuple[str, Any]:
    """A heading, and positions as their axis shows them: labels, dates or numbers."""
    if axis.labels:
        return axis.title or fallback, labels_of(values, axis.labels)
    if axis.dates:
        dates, codes = np.unique(values, return_inverse=True)
        return axis.title or fallback, CodedTexts(codes, _texts_of(dates, date_texts, np.isfinite(dates)))
    return axis.title or fallback, values
