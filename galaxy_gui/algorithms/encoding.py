"""Rows as a matrix of numbers: a 0/1 column for each label, scaled values, and means in the gaps."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from galaxy_gui.algorithms.statistics.moments import column_moments
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats, Mask, Rows
from galaxy_gui.core.data.sparse import MOST_LISTED, entries
from galaxy_gui.core.dataset import Dataset, held_cells
from galaxy_gui.core.errors import LimitError, Note
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import blocks, column_blocks, parallel_map
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored
from galaxy_gui.core.wording import label_test, listed

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# "centre" takes off the mean, and "standard" also divides by the deviation; both leave 0/1 columns their size.
# "range" maps every column onto -1..1. "spacing" sets neighbouring values about 1 apart, so that float32 keeps them.
Scaling: TypeAlias = Literal["none", "centre", "standard", "range", "spacing"]

NUMBER, MISSING_LABEL = -1, -2
MAX_CELLS = 500_000_000
_BLOCK_CELLS = 2**17
_SPARSE_CELL_BYTES = 32
_SPACING_SAMPLE = 4096
_FINEST_SPACING = 1e-25
_LEAST_REACH = float(np.finfo(float).tiny)
_HALF = np.float32(0.5)


@stored("encoding")
@dataclass(frozen=True, kw_only=True, eq=False)
class Encoding:
    """One entry a matrix column: the attribute that it comes from, and its label's code, NUMBER or MISSING_LABEL.

    A cell is (value - centre) / scale. A missing value counts as the column's training mean, so a missing label
    is spread over the labels by their shares, unless `with_missing_labels` has given it a column.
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

        def of_block(some: Rows) -> Floats:
            if not data.schema.coded[some[0]]:
                if data.is_sparse[some[0]]:
                    figures = _sparse_scalings(data, some, scaling)
                else:
                    figures = number_scalings(data.block(some), data.given_weights, scaling)
                return np.vstack([some, np.full(len(some), NUMBER), figures])
            sources, codes, shares = _label_shares(data, some, pair_as_one, most_labels)
            centre = shares if scaling in ("centre", "standard") else 0.5 if scaling == "range" else 0.0
            return np.array(np.broadcast_arrays(sources, codes, shares, centre, 0.5 if scaling == "range" else 1.0))

        numbers = data.schema.numeric_inputs
        is_sparse = data.is_sparse[numbers]
        alike = numbers[~is_sparse], data.schema.categorical_inputs
        batches = [some for inputs in alike for some in column_blocks(inputs, len(data))]
        with jobs.stage(0, 0):
            parts = parallel_map(of_block, batches + column_blocks(numbers[is_sparse], 1))
        columns = np.hstack([np.empty((5, 0)), *parts])
        sources, codes, means, centres, scales = columns.take(columns[0].argsort(kind="stable"), axis=1)
        return cls(
            sources=sources.astype(np.int64), codes=codes.astype(np.int64), means=means, centres=centres, scales=scales
        )

    def with_missing_labels(self, data: Dataset) -> "Encoding":
        """With a 0/1 column for the missing label of each attribute that has one in `data`, after its labels."""
        attributes = self._layout[2]
        gappy = attributes[[data.missing(source).any() for source in attributes.tolist()]]
        places = self.sources.searchsorted(gappy, side="right")
        # `means` is what fills a gap.
        known = replace(self, means=np.where(np.isin(self.sources, gappy), 0, self.means))
        added: dict[str, Any] = {"sources": gappy, "codes": MISSING_LABEL, "means": 1, "centres": 0, "scales": 1}
        return Encoding(**{name: np.insert(getattr(known, name), places, value) for name, value in added.items()})

    def __len__(self) -> int:
        return len(self.sources)

    def check(self, schema: Schema) -> None:
        """Raise ValueError unless this fits the schema. For models that are read from a file."""
        if any(
            part.shape != (len(self),) for part in (self.sources, self.codes, self.means, self.centres, self.scales)
        ):
            raise ValueError("parts of different lengths")
        if not ((self.sources >= 0) & (self.sources < len(schema))).all():
            raise ValueError("a column outside the schema")
        is_code = (self.codes >= 0) & (self.codes < schema.derived(label_counts)[self.sources])
        is_code |= self.codes == MISSING_LABEL
        if not np.where(schema.coded[self.sources], is_code, self.codes == NUMBER).all():
            raise ValueError("a column that its attribute does not have")

    def names(self, schema: Schema) -> tuple[str, ...]:
        def name(source: int, code: int) -> str:
            attribute = schema[source]
            if code == MISSING_LABEL:
                return tr("{name} is missing", name=attribute.name)
            return attribute.name if code == NUMBER else label_test(attribute.name, attribute.labels[code])

        return tuple(map(name, self.sources.tolist(), self.codes.tolist()))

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
        part = data.part(rows)
        numbers, labels, attributes, lines = self._layout
        # Halves cannot overflow when the centre is taken off.
        if len(numbers) == len(self):
            columns = part.block(self.sources) * 0.5
        else:
            columns, codes = np.empty((len(self), len(part))), part.block(attributes)[lines]
            columns[numbers] = part.block(self.sources[numbers]) * 0.5
            columns[labels] = np.where(codes < 0, np.float32("nan"), (codes == self.codes[labels, np.newaxis]) * _HALF)
        if fill and (gaps := np.isnan(columns)).any():
            _clear(columns, gaps)
            columns += gaps * (self.means[:, np.newaxis] / 2)
        columns -= self.centres[:, np.newaxis] / 2
        with np.errstate(over="ignore"):
            columns /= self.scales[:, np.newaxis] / 2
        return columns.T

    @cached_property
    def _layout(self) -> tuple[Rows, Rows, Rows, Rows]:
        """The columns of numbers and those of labels; the labels' attributes, and each one's place among them."""
        numbers, labels = np.flatnonzero(self.codes == NUMBER), np.flatnonzero(self.codes != NUMBER)
        return numbers, labels, *np.unique(self.sources[labels], return_inverse=True)

    def unscaled(self) -> "Encoding":
        return replace(self, centres=np.zeros(len(self)), scales=np.ones(len(self)))

    def only(self, columns: Array | slice) -> "Encoding":
        return Encoding(**{field.name: getattr(self, field.name)[columns] for field in fields(self)})

    def matrix(
        self, data: Dataset, fill: bool = True, dtype: Any = np.float64, order: Literal["C", "F"] = "C"
    ) -> Array:
        """All rows, stored row by row or, in order F, column by column."""
        check_cells(len(data), len(self))
        memory.require(len(data) * len(self) * np.dtype(dtype).itemsize)
        matrix, largest = np.empty((len(data), len(self)), dtype, order), np.finfo(dtype).max
        for rows in self.row_blocks(len(data)):
            jobs.checkpoint()
            np.clip(self.block(data, rows, fill), -largest, largest, out=matrix[rows])
        return matrix

    def uncentred(self, data: Dataset) -> "Encoding":
        """So that a label which is absent, and the fill of a sparse column, come out as 0."""
        centres, is_sparse = np.where(self.codes == NUMBER, self.centres, 0), self.sparse_numbers(data)
        centres[is_sparse] = np.nan_to_num([column.fill for column in data.sparse_columns(self.sources[is_sparse])])
        return replace(self, centres=centres)

    def sparse_numbers(self, data: Dataset) -> Mask:
        """Which matrix columns come from numbers that are held sparse."""
        return data.is_sparse[self.sources] & (self.codes == NUMBER)

    def keeps_sparse(self, data: Dataset) -> bool:
        """Whether `sparse` is the way to get the matrix of these rows."""
        return is_mostly_zero(data) and np.array_equal(self.centres, self.uncentred(data).centres)

    def sparse(self, data: Dataset) -> "csr_array":
        """As `matrix`, in memory that grows with the cells that are not 0. The labels must not be centred."""
        from scipy import sparse

        numbers, labels, attributes, lines = self._layout
        assert not self.centres[labels].any()
        memory.require(_SPARSE_CELL_BYTES * held_cells(data, self.spans))
        matrix = sparse.csr_array((len(data), len(self)))
        if len(numbers):
            rows, values = zip(
                *(entries(data.held(int(self.sources[at])), self.centres[at]) for at in numbers), strict=True
            )
            columns, cells = np.repeat(numbers, list(map(len, rows))).astype(np.int32), np.concatenate(values)
            cells = np.where(np.isnan(cells), self.means[columns], cells)
            with np.errstate(over="ignore"):
                cells = (cells / 2 - self.centres[columns] / 2) / (self.scales[columns] / 2)
            matrix = sparse.csr_array((cells, (np.concatenate(rows), columns)), shape=matrix.shape)
        if not len(labels):
            return matrix
        # Each attribute has a slot for a gap and one for each label. A row of `meanings` holds a slot's columns.
        sizes = data.schema.derived(label_counts)[attributes] + 1
        gaps, is_known = np.cumsum(sizes) - sizes, self.codes[labels] >= 0
        slots = np.append(gaps[lines], (gaps[lines] + 1 + self.codes[labels])[is_known])
        columns, cells = np.append(labels, labels[is_known]), np.append(self.means[labels], np.ones(is_known.sum()))
        meanings = sparse.csr_array((cells / self.scales[columns], (slots, columns)), shape=(sizes.sum(), len(self)))
        meanings.eliminate_zeros()
        # A sparse column's first label needs no entries if it has no matrix column.
        unlisted = np.where(np.append(np.diff(meanings.indptr), 0)[gaps + 1] == 0, 0, np.nan)
        rows, values = zip(*map(entries, map(data.held, attributes.tolist()), unlisted), strict=True)
        chosen = np.concatenate([codes + first for codes, first in zip(values, gaps + 1, strict=True)])
        filled = sparse.csr_array((np.ones(len(chosen)), (np.concatenate(rows), chosen)), (len(data), sizes.sum()))
        return matrix + filled @ meanings


def is_mostly_zero(data: Dataset) -> bool:
    """Whether so many of the inputs are sparse that their matrix should be too."""
    inputs = data.schema.inputs
    return bool(data.is_sparse.any()) and held_cells(data, inputs) <= MOST_LISTED * len(data) * len(inputs)


def _sparse_scalings(data: Dataset, positions: Rows, scaling: Scaling) -> Floats:
    """As `number_scalings`, from the listed values."""
    found = column_moments(data, positions)
    is_constant, reach = found.low == found.high, found.high / 2 - found.low / 2
    deviation = found.deviation * np.sqrt(np.where(found.weight > 1, 1 - 1 / found.weight.clip(1), 1))
    fills = np.nan_to_num([column.fill for column in data.sparse_columns(positions)])
    choices: dict[str, tuple[Floats, Floats | float]] = {
        "none": (0 * fills, 1),
        "centre": (found.mean, 1),
        "standard": (found.mean, deviation),
        "range": (found.low / 2 + found.high / 2, reach),
        "spacing": (fills, np.ldexp(1.0, np.frexp(reach)[1])),
    }
    centre, scale = choices[scaling]
    return np.array([found.mean, centre, np.where(is_constant, 1.0, scale)])


def label_counts(schema: Schema) -> Rows:
    """How many labels each attribute has. For `Schema.derived`."""
    return np.array([len(attribute.labels) for attribute in schema], np.int64)


def label_totals(data: Dataset, positions: Rows, weights: Floats | None) -> Floats:
    """The sum of `weights` for each label of these attributes, end to end."""
    sizes, codes = data.schema.derived(label_counts)[positions], data.block(positions)
    # Each attribute's labels follow a cell for its missing values.
    starts = np.cumsum(sizes + 1) - sizes
    repeated = None if weights is None else np.tile(weights, len(positions))
    totals = np.bincount((codes + starts[:, np.newaxis]).ravel(), repeated, (sizes + 1).sum())
    return np.delete(totals, starts - 1).astype(np.float64)


def _label_shares(data: Dataset, positions: Rows, pair_as_one: bool, most: int | None) -> tuple[Rows, Rows, Floats]:
    """The attribute, code and share of each label that gets a column."""
    sizes, counts = data.schema.derived(label_counts)[positions], label_totals(data, positions, data.given_weights)
    owners, starts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum(sizes) - sizes
    codes, totals = np.arange(len(counts)) - starts[owners], np.bincount(owners, counts)
    kept = (codes > 0) | (sizes[owners] != 2) | (not pair_as_one)
    if most is not None and sizes.max() > most:
        kept[np.lexsort((-counts, owners))[codes >= most]] = False
    return positions[owners[kept]], codes[kept], (counts / np.where(totals, totals, 1)[owners])[kept]


def number_scaling(column: Floats, weights: Floats | None, scaling: Scaling) -> tuple[float, float, float]:
    mean, centre, scale = number_scalings(column[np.newaxis], weights, scaling)[:, 0].tolist()
    return mean, centre, scale


def number_scalings(block: Floats, weights: Floats | None, scaling: Scaling) -> Floats:
    """The means, centres and scales of the known values in each of a block's lines. A constant one has a scale of 1."""
    if weights is not None and not weights.all():
        block, weights = block[:, weights > 0], weights[weights > 0]
    low, high = (np.nan_to_num(end.reduce(block, axis=1, initial=np.nan)) for end in (np.fmin, np.fmax))
    middle, reach = low / 2 + high / 2, high / 2 - low / 2
    constant = reach < _LEAST_REACH
    middle[constant], reach[constant] = low[constant], 1.0
    # On -1..1, sums neither overflow nor lose the digits of values with a large offset.
    unit = block - middle[:, np.newaxis]
    unit /= reach[:, np.newaxis]
    unit_mean = _known_means(unit, weights)
    mean = middle + reach * unit_mean
    match scaling:
        case "range":
            return np.array([mean, middle, reach])
        case "standard":
            unit -= unit_mean[:, np.newaxis]
            deviation = reach * np.sqrt(_known_means(np.square(unit, out=unit), weights))
            return np.array([mean, mean, np.where(constant, 1.0, deviation)])
        case "spacing":
            offset, gap = _spacings(block, low, high)
            return np.array([mean, offset, np.where(constant, 1.0, np.maximum(gap, reach * _FINEST_SPACING))])
    return np.array([mean, mean if scaling == "centre" else np.zeros(len(mean)), np.ones(len(mean))])


def _known_means(block: Floats, weights: Floats | None) -> Floats:
    """0 for a line with no value."""

    def sums(values: Array) -> Array:
        return np.asarray((values if weights is None else values * weights).sum(axis=1))

    totals, counts = sums(block), block.shape[1] if weights is None else weights.sum()
    if np.isnan(totals).any():
        gaps = np.isnan(block)
        totals, counts = sums(_clear(block.copy(), gaps)), sums(~gaps)
    return np.asarray(totals / np.where(counts, counts, 1))


def _clear(values: Floats, gaps: Mask) -> Floats:
    """Put 0 in the gaps. On the bits, it is many times quicker than `where`, whose jumps cannot be predicted."""
    bits = values.view(np.int64)
    bits *= ~gaps
    return values


def _spacings(block: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """From a sample of each line: its offset, and the least gap between values."""
    sample = np.sort(np.column_stack([block[:, :: block.shape[1] // _SPACING_SAMPLE + 1], low, high]), axis=1)
    with np.errstate(over="ignore"):
        gaps = np.diff(sample, axis=1)
    ranks = np.cumsum(gaps > 0, axis=1)
    # Only an offset is taken off, and a few stray values do not hide one.
    strays = (ranks[:, -1:] + 1) // 20
    lower, upper = (
        sample[np.arange(len(sample)), np.where(rank[:, 0], (ranks < rank).sum(axis=1) + 1, 0)]
        for rank in (strays, ranks[:, -1:] - strays)
    )
    return np.clip(0, lower, upper), gaps.min(axis=1, where=gaps > 0, initial=np.finfo(float).max)


def width_of(schema: Schema, most_labels: int | None = None) -> int:
    """The most columns that an encoding of these inputs has."""
    sizes = schema.derived(label_counts)[schema.categorical_inputs]
    return len(schema.numeric_inputs) + int(sizes.clip(1, most_labels).sum())


def rare_label_notes(schema: Schema, most_labels: int) -> tuple[Note, ...]:
    inputs = schema.categorical_inputs
    names = [schema.names[index] for index in inputs[schema.derived(label_counts)[inputs] > most_labels]]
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
