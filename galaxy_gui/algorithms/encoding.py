"""Rows as a matrix of numbers: a 0/1 column for each label, scaled values, and means in the gaps."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, Literal, TypeAlias

import numpy as np

from galaxy_gui.core import jobs, memory
from galaxy_gui.core.arrays import Array, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import LimitError, Note
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.parallel import blocks
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored
from galaxy_gui.core.wording import listed

# "centre" takes off the mean, and "standard" also divides by the deviation; both leave 0/1 columns their size.
# "range" maps every column onto -1..1. "spacing" sets neighbouring values about 1 apart, so that float32 keeps them.
Scaling: TypeAlias = Literal["none", "centre", "standard", "range", "spacing"]

NUMBER = -1
MAX_CELLS = 500_000_000
_BLOCK_CELLS = 2**17
_SPACING_SAMPLE = 4096
_FINEST_SPACING = 1e-25


@stored("encoding")
@dataclass(frozen=True, kw_only=True, eq=False)
class Encoding:
    """One entry a matrix column: the attribute that it comes from, and its label's code or NUMBER.

    A cell is (value - centre) / scale. A missing value counts as the column's training mean, so a missing label
    is spread over the labels by their shares.
    """

    sources: Rows
    codes: Rows
    means: Floats
    centres: Floats
    scales: Floats

    @classmethod
    def of(
        cls, data: Dataset, scaling: Scaling, *, pair_as_one: bool = True, most_labels: int | None = None
    ) -> "Encoding":
        """With `pair_as_one`, two labels share a column. Past `most_labels`, the rarest labels get none."""
        columns: list[tuple[float, ...]] = []
        for index in data.schema.inputs:
            jobs.checkpoint()
            if not data.schema[index].is_coded:
                columns.append((index, NUMBER, *number_scaling(data.column(index), data.given_weights, scaling)))
                continue
            counts = data.label_weights(index)
            codes = np.sort(np.argsort(-counts, kind="stable")[:most_labels])
            for code in codes[1:] if pair_as_one and len(counts) == 2 else codes:
                share = counts[code] / (counts.sum() or 1)
                centre, scale = {"range": (0.5, 0.5), "centre": (share, 1), "standard": (share, 1)}.get(scaling, (0, 1))
                columns.append((index, code, share, centre, scale))
        sources, labels, means, centres, scales = np.array(columns, float).reshape(-1, 5).T.copy()
        return cls(
            sources=sources.astype(np.int64), codes=labels.astype(np.int64), means=means, centres=centres, scales=scales
        )

    def __len__(self) -> int:
        return len(self.sources)

    def check(self, schema: Schema) -> None:
        """Raise ValueError unless this fits the schema. For models that are read from a file."""
        if any(
            part.shape != (len(self),) for part in (self.sources, self.codes, self.means, self.centres, self.scales)
        ):
            raise ValueError("parts of different lengths")
        for source, code in zip(self.sources.tolist(), self.codes.tolist(), strict=True):
            if not (0 <= source < len(schema) and NUMBER <= code < len(schema[source].labels)):
                raise ValueError("a column outside the schema")

    def names(self, schema: Schema) -> tuple[str, ...]:
        return tuple(
            schema[source].name if code == NUMBER else f"{schema[source].name} = {schema[source].labels[code]}"
            for source, code in zip(self.sources.tolist(), self.codes.tolist(), strict=True)
        )

    @cached_property
    def spans(self) -> dict[int, slice]:
        """The matrix columns of each attribute, by its position in the schema."""
        spans, start = {}, 0
        for source, run in groupby(self.sources.tolist()):
            spans[source] = slice(start, start := start + len(list(run)))
        return spans

    def row_blocks(self, count: int) -> list[slice]:
        """Parts of `count` rows whose matrices stay in the cache."""
        return blocks(count, max(_BLOCK_CELLS // max(len(self), 1), 512))

    def block(self, data: Dataset, rows: slice, fill: bool = True) -> Floats:
        """Part of the matrix, stored column by column. Without `fill`, missing values are NaN."""
        columns = np.empty((len(self), len(range(len(data))[rows])))
        for source, span in self.spans.items():
            values = data.column(source)[rows]
            if self.codes[span.start] == NUMBER:
                columns[span] = values
            else:
                columns[span] = self.codes[span, np.newaxis] == values
                columns[span, values < 0] = np.nan
        if fill:
            np.copyto(columns, self.means[:, np.newaxis], where=np.isnan(columns))
        columns -= self.centres[:, np.newaxis]
        columns /= self.scales[:, np.newaxis]
        return columns.T

    def matrix(self, data: Dataset, fill: bool = True, dtype: Any = np.float64) -> Array:
        """All rows, stored row by row."""
        check_cells(len(data), len(self))
        memory.require(len(data) * len(self) * np.dtype(dtype).itemsize)
        matrix, largest = np.empty((len(data), len(self)), dtype), np.finfo(dtype).max
        for rows in self.row_blocks(len(data)):
            jobs.checkpoint()
            np.clip(self.block(data, rows, fill), -largest, largest, out=matrix[rows])
        return matrix


def number_scaling(column: Floats, weights: Floats | None, scaling: Scaling) -> tuple[float, float, float]:
    """The mean, centre and scale of the known values. A constant column keeps a scale of 1."""
    known = ~np.isnan(column) if weights is None else ~np.isnan(column) & (weights > 0)
    if not known.all():
        column, weights = column[known], None if weights is None else weights[known]
    if not len(column):
        return 0.0, 0.0, 1.0
    low, high = float(column.min()), float(column.max())
    middle, reach = low / 2 + high / 2, high / 2 - low / 2
    if reach == 0:
        return low, 0.0 if scaling == "none" else low, 1.0
    # On -1..1, sums neither overflow nor lose the digits of values with a large offset.
    unit = (column - middle) / reach
    unit_mean = float(np.average(unit, weights=weights))
    mean = middle + reach * unit_mean
    match scaling:
        case "range":
            return mean, middle, reach
        case "standard":
            return mean, mean, reach * float(np.average((unit - unit_mean) ** 2, weights=weights)) ** 0.5
        case "spacing":
            distinct = np.unique(np.append(column[:: len(column) // _SPACING_SAMPLE + 1], (low, high)))
            # Only an offset is taken off, and a few stray values do not hide one.
            strays = len(distinct) // 20
            offset = float(np.clip(0, distinct[strays], distinct[-1 - strays]))
            return mean, offset, max(float(np.diff(distinct).min()), reach * _FINEST_SPACING)
    return mean, mean if scaling == "centre" else 0.0, 1.0


def width_of(schema: Schema, most_labels: int | None = None) -> int:
    """The most columns that an encoding of these inputs has."""
    return sum(len(schema[index].labels[:most_labels]) or 1 for index in schema.inputs)


def rare_label_notes(schema: Schema, most_labels: int) -> tuple[Note, ...]:
    names = [schema[index].name for index in schema.inputs if len(schema[index].labels) > most_labels]
    text = tr(
        "Only the {count} most frequent labels are told apart in: {names}.", count=most_labels, names=listed(names)
    )
    return (Note(text),) if names else ()


def check_cells(rows: int, width: int) -> None:
    if rows * width > MAX_CELLS:
        raise too_wide(
            tr(
                "{rows} rows by {width} columns are past the limit of {limit} cells.",
                rows=rows,
                width=width,
                limit=MAX_CELLS,
            )
        )


def too_wide(reason: str) -> LimitError:
    advice = tr("Each label takes a column: ignore attributes with many labels, or take a sample of the rows.")
    return LimitError(f"{reason} {advice}")
