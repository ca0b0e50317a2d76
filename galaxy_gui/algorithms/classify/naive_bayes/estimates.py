"""How likely an attribute's value is in each class, and the running product of those factors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, overload

import numpy as np

from galaxy_gui.algorithms.classify.naive_bayes import kernels
from galaxy_gui.algorithms.classify.tallies import LabelTables, Tallies, each_tallies, label_tables, run_starts
from galaxy_gui.algorithms.distances.lanes import LANES
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows, frozen, ratio
from galaxy_gui.core.data.sparse import SparseColumn, matrix_of
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime.parallel import column_blocks
from galaxy_gui.core.schema import Attribute, Schema
from galaxy_gui.core.stored import stored

# A density from kernels takes so much longer that Stop needs batches this many times smaller.
KERNEL_WORK = 16


class Kernels(NamedTuple):
    """From its place in `starts`, each class of each input has its kernels' rising `centres`, in steps, and weights."""

    starts: Rows
    centres: Floats
    weights: Floats

    @classmethod
    def joined(cls, parts: Sequence["Kernels"]) -> "Kernels":
        sizes, centres, weights = zip(*((np.diff(part.starts), *part[1:]) for part in parts), strict=True)
        return cls(np.append(0, np.concatenate(sizes).cumsum()), np.concatenate(centres), np.concatenate(weights))

    def of_input(self, line: int, class_count: int) -> "Kernels":
        starts = self.starts[line * class_count : (line + 1) * class_count + 1]
        return Kernels(starts - starts[0], self.centres[starts[0] : starts[-1]], self.weights[starts[0] : starts[-1]])


class Product:
    """By [class, row]. The value is `digits` × 2^`shifts`, so that thousands of factors cannot underflow."""

    def __init__(self, start: Floats, rows: int) -> None:
        self.digits = np.repeat(start[:, np.newaxis], rows, axis=1)
        self.shifts = np.zeros(self.digits.shape, np.int32)

    def times_labels(self, codes: Array, starts: Rows, probabilities: Floats) -> None:
        kernels.times_labels(frozen(codes, np.int32), starts, probabilities, self.digits, self.shifts)

    def times_densities(self, values: Floats, steps: Floats, curves: Floats) -> None:
        kernels.times_densities(frozen(values, np.float64), steps, curves, *self._scratch(), self.digits, self.shifts)

    def times_kernel_densities(self, values: Floats, steps: Floats, curves: Floats, sums: Kernels) -> None:
        block, (starts, centres, weights) = frozen(values, np.float64), sums
        kernels.times_kernel_densities(
            block, steps, curves, starts, centres, weights, *self._scratch(), self.digits, self.shifts
        )

    def times_sparse_densities(self, columns: list[SparseColumn], steps: Floats, curves: Floats) -> None:
        """In time that grows with the listed cells alone."""
        listed, logs = matrix_of(columns), np.zeros((len(self.digits), self.digits.shape[1] + 1))
        ends, starts = listed.indptr[1:], listed.indptr + np.arange(len(columns) + 1, dtype=np.int64)
        values = frozen(np.insert(listed.data, ends, [column.fill for column in columns]), np.float64)
        rows = np.insert(listed.indices, ends, 0).astype(np.int32)
        kernels.add_sparse_logs(starts, rows, values, steps, curves, *self._scratch(), logs)
        whole, fraction = np.divmod(logs[:, :-1] + logs[:, -1:], 1)
        self.digits, carried = np.frexp(self.digits * np.exp2(fraction))
        self.shifts += carried + whole.astype(np.int32)

    def _scratch(self) -> tuple[Codes, Codes, Floats, Floats]:
        room = 1 << (self.digits.shape[1] + LANES).bit_length()
        return np.empty(room, np.int32), np.empty(room, np.int32), np.zeros(room), np.zeros(room)

    def values(self) -> Floats:
        return np.ldexp(self.digits, self.shifts)

    def shares(self, fallback: Floats) -> Floats:
        """By [row, class], each row divided by its sum. A row of zeros gets `fallback`."""
        shares = np.empty(self.digits.shape[::-1])
        kernels.share_out(self.digits, self.shifts, frozen(fallback, np.float64), shares)
        return shares


@stored("label-counts")
@dataclass(frozen=True, eq=False)
class LabelCounts:
    """`counts` is indexed [label, class], and `laplace` is added to each."""

    counts: Floats
    laplace: float

    def fits(self, attribute: Attribute, class_count: int) -> bool:
        return attribute.is_coded and self.counts.shape == (len(attribute.labels), class_count)

    @cached_property
    def probabilities(self) -> Floats:
        return _probabilities(_tables([self], self.counts.shape[1]), self.laplace).T[:-1]

    def factors(self, codes: Array) -> Floats:
        """For known labels, indexed [class, row]."""
        return self.probabilities[codes].T


@stored("normal-curves")
@dataclass(frozen=True, eq=False)
class NormalCurves:
    """One curve a class. Values are rounded to multiples of `step`."""

    step: float
    means: Floats
    deviations: Floats
    weights: Floats

    def fits(self, attribute: Attribute, class_count: int) -> bool:
        shapes = {self.means.shape, self.deviations.shape, self.weights.shape}
        return not attribute.is_coded and shapes == {(class_count,)} and self.step > 0

    def factors(self, values: Floats) -> Floats:
        """Indexed [class, row]."""
        product = Product(np.ones(len(self.means)), len(values))
        product.times_densities(values[np.newaxis], *_curves([self], len(self.means)))
        return product.values()


@stored("kernel-curves")
@dataclass(frozen=True, eq=False)
class KernelCurves(NormalCurves):
    """A class's curve is the mean of narrow normal curves, one at each of its values. `deviations` are theirs."""

    starts: Rows
    centres: Floats
    centre_weights: Floats

    @property
    def kernels(self) -> Kernels:
        return Kernels(
            np.array(self.starts, np.int64), np.array(self.centres, float), np.array(self.centre_weights, float)
        )

    def fits(self, attribute: Attribute, class_count: int) -> bool:
        starts, size = self.starts, (len(self.centres),)
        is_whole = starts.shape == (class_count + 1,) and (starts[0], starts[-1]) == (0, *size)
        is_sound = is_whole and (np.diff(starts) >= 0).all() and (self.deviations / self.step > 0).all()
        return (
            super().fits(attribute, class_count)
            and bool(is_sound)
            and self.centres.shape == self.centre_weights.shape == size
        )

    def factors(self, values: Floats) -> Floats:
        product = Product(np.ones(len(self.means)), len(values))
        product.times_kernel_densities(values[np.newaxis], *_curves([self], len(self.means)), self.kernels)
        return product.values()


Estimate = LabelCounts | NormalCurves


@dataclass(frozen=True, eq=False)
class Estimates(Sequence[Estimate]):
    """One for each input, held in a few arrays. `curves` is indexed [numeric input, figure, class]."""

    schema: Schema
    steps: Floats
    curves: Floats
    tables: LabelTables
    laplace: float
    kernels: Kernels | None = None

    @classmethod
    def fitted(cls, data: Dataset, laplace: float, with_kernels: bool = False) -> "Estimates":
        class_count = len(data.schema.target.labels)

        def fit(tallies: Tallies) -> tuple[Rows, Floats, Floats, list[Kernels]]:
            steps, curves = np.empty(len(tallies.attributes)), np.zeros((len(tallies.attributes), 3, class_count))
            spare = tallies._replace(values=tallies.values.copy()) if with_kernels else tallies
            kernels.fit_curves(*spare[1:], steps, curves)
            return tallies.attributes, steps, curves, _fit_kernels(tallies, steps, curves) if with_kernels else []

        empty = np.empty(0, np.int64), *_curves([], class_count), list[Kernels]()
        *arrays, lists = zip(empty, *each_tallies(fit, data), strict=True)
        attributes, steps, curves = map(np.concatenate, arrays)
        order, found = attributes.argsort(), list(chain(*lists))
        sums = Kernels.joined([found[place] for place in order]) if found else None
        tables = label_tables(data, data.schema.categorical_inputs)
        return cls(data.schema, steps[order], curves[order], tables, laplace, sums)

    @classmethod
    def of(cls, schema: Schema, estimates: Sequence[Estimate], laplace: float) -> "Estimates":
        """From single ones, as a file has them."""
        count = len(schema.target.labels)
        if not all(each.fits(schema[index], count) for index, each in zip(schema.inputs, estimates, strict=True)):
            raise ValueError("estimates that do not fit the attributes")
        numbers = [each for each in estimates if isinstance(each, NormalCurves)]
        labels = [each for each in estimates if isinstance(each, LabelCounts)]
        found = [each.kernels for each in numbers if isinstance(each, KernelCurves)]
        if 0 < len(found) < len(numbers):
            raise ValueError("kernels for only some of the numbers")
        sums = Kernels.joined(found) if found else None
        return cls(schema, *_curves(numbers, count), _tables(labels, count), laplace, sums)

    def __len__(self) -> int:
        return len(self.schema.inputs)

    @overload
    def __getitem__(self, place: int) -> Estimate: ...

    @overload
    def __getitem__(self, place: slice) -> tuple[Estimate, ...]: ...

    def __getitem__(self, place: int | slice) -> Estimate | tuple[Estimate, ...]:
        if isinstance(place, slice):
            return tuple(self[each] for each in range(len(self))[place])
        index = self.schema.inputs[place]
        if not self.schema.coded[index]:
            line = self.schema.numeric_inputs.searchsorted(index)
            step, (means, deviations, weights) = float(self.steps[line]), self.curves[line]
            if self.kernels is None:
                return NormalCurves(step, means, deviations, weights)
            return KernelCurves(step, means, deviations, weights, *self.kernels.of_input(int(line), len(means)))
        start, end = self.tables.starts[self.schema.categorical_inputs.searchsorted(index) :][:2]
        return LabelCounts(self.tables.weights[start : end - 1], self.laplace)

    @cached_property
    def _probabilities(self) -> Floats:
        return _probabilities(self.tables, self.laplace)

    def multiply(self, data: Dataset, product: Product) -> None:
        labels, numbers = self.schema.categorical_inputs, self.schema.numeric_inputs
        for lines in column_blocks(np.arange(len(labels)), product.digits.size):
            jobs.checkpoint()
            product.times_labels(data.block(labels[lines]), self.tables.starts[lines], self._probabilities)
        is_sparse = data.is_sparse[numbers] & (self.kernels is None)
        work = product.digits.size * (1 if self.kernels is None else KERNEL_WORK)
        for lines in column_blocks(np.flatnonzero(~is_sparse), work):
            jobs.checkpoint()
            block, steps, curves = data.block(numbers[lines]), self.steps[lines], self.curves[lines]
            if self.kernels is None:
                product.times_densities(block, steps, curves)
            else:
                sums = self.kernels._replace(starts=self.kernels.starts[lines[0] * len(product.digits) :])
                product.times_kernel_densities(block, steps, curves, sums)
        if is_sparse.any():
            columns = data.sparse_columns(numbers[is_sparse])
            product.times_sparse_densities(columns, self.steps[is_sparse], self.curves[is_sparse])


def _fit_kernels(tallies: Tallies, steps: Floats, curves: Floats) -> list[Kernels]:
    """For each input. The deviations in `curves` become the kernels': a class's range over the root of its weight."""
    count, size = curves.shape[2], tallies.starts[-1]
    lines = np.repeat(np.arange(len(steps)), np.diff(tallies.starts))
    groups, centres = lines * count + tallies.classes[:size], np.rint(tallies.values[:size] / steps[lines])
    order = groups.argsort(kind="stable")
    order = order[~np.isnan(centres[order])]
    firsts = run_starts(groups[order], centres[order])
    starts = groups[order[firsts]].searchsorted(np.arange(len(steps) * count + 1))
    found = Kernels(starts, centres[order[firsts]], np.add.reduceat(tallies.weights[order], firsts))
    spans, is_seen = np.zeros(len(starts) - 1), np.diff(starts) > 0
    spans[is_seen] = found.centres[starts[1:][is_seen] - 1] - found.centres[starts[:-1][is_seen]]
    widths = ratio(spans.reshape(-1, count), np.sqrt(curves[:, kernels.WEIGHT]))
    curves[:, kernels.DEVIATION] = np.fmax(widths, 1 / 6) * steps[:, np.newaxis]
    return [found.of_input(line, count) for line in range(len(steps))]


def _curves(numbers: list[NormalCurves], class_count: int) -> tuple[Floats, Floats]:
    figures = np.array([(each.means, each.deviations, each.weights) for each in numbers], np.float64)
    return np.array([each.step for each in numbers], np.float64), figures.reshape(len(numbers), 3, class_count)


def _tables(labels: list[LabelCounts], class_count: int) -> LabelTables:
    no_gaps = np.zeros((1, class_count))
    starts = np.cumsum([0, *(len(each.counts) + 1 for each in labels)], dtype=np.int64)
    return LabelTables(starts, np.vstack([no_gaps[:0], *(part for each in labels for part in (each.counts, no_gaps))]))


def _probabilities(tables: LabelTables, laplace: float) -> Floats:
    """Indexed [class, line]. Where a class has no counts at all, every label is as likely as the next."""
    starts, lengths = tables.starts[:-1], np.diff(tables.starts)
    smoothed = tables.weights + laplace
    smoothed[starts + lengths - 1] = 0
    totals = np.add.reduceat(smoothed, starts)
    if not totals.all():
        smoothed += (totals == 0).repeat(lengths, axis=0)
        totals = np.where(totals, totals, np.maximum(lengths - 1, 1)[:, np.newaxis])
    smoothed /= totals.repeat(lengths, axis=0)
    return frozen(smoothed.T, np.float64)
