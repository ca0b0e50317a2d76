"""How likely an attribute's value is in each class, and the running product of those factors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import overload

import numpy as np

from galaxy_gui.algorithms.classify.naive_bayes import kernels
from galaxy_gui.algorithms.classify.tallies import LabelTables, Tallies, each_tallies, label_tables
from galaxy_gui.algorithms.distances.lanes import LANES
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats, Rows, frozen
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime.parallel import column_blocks
from galaxy_gui.core.schema import Attribute, Schema
from galaxy_gui.core.stored import stored


class Product:
    """By [class, row]. The value is `digits` × 2^`shifts`, so that thousands of factors cannot underflow."""

    def __init__(self, start: Floats, rows: int) -> None:
        self.digits = np.repeat(start[:, np.newaxis], rows, axis=1)
        self.shifts = np.zeros(self.digits.shape, np.int32)

    def times_labels(self, codes: Array, starts: Rows, probabilities: Floats) -> None:
        kernels.times_labels(frozen(codes, np.int32), starts, probabilities, self.digits, self.shifts)

    def times_densities(self, values: Floats, steps: Floats, curves: Floats) -> None:
        room = 1 << (self.digits.shape[1] + LANES).bit_length()
        scratch = np.empty(room, np.int32), np.empty(room, np.int32), np.zeros(room), np.zeros(room)
        kernels.times_densities(frozen(values, np.float64), steps, curves, *scratch, self.digits, self.shifts)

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


Estimate = LabelCounts | NormalCurves


@dataclass(frozen=True, eq=False)
class Estimates(Sequence[Estimate]):
    """One for each input, held in a few arrays. `curves` is indexed [numeric input, figure, class]."""

    schema: Schema
    steps: Floats
    curves: Floats
    tables: LabelTables
    laplace: float

    @classmethod
    def fitted(cls, data: Dataset, laplace: float) -> "Estimates":
        class_count = len(data.schema.target.labels)

        def fit(tallies: Tallies) -> tuple[Floats, Floats]:
            steps, curves = np.empty(len(tallies.attributes)), np.zeros((len(tallies.attributes), 3, class_count))
            kernels.fit_curves(*tallies[1:], steps, curves)
            return steps, curves

        steps, curves = map(np.concatenate, zip(_curves([], class_count), *each_tallies(fit, data), strict=True))
        return cls(data.schema, steps, curves, label_tables(data, data.schema.categorical_inputs), laplace)

    @classmethod
    def of(cls, schema: Schema, estimates: Sequence[Estimate], laplace: float) -> "Estimates":
        """From single ones, as a file has them."""
        count = len(schema.target.labels)
        if not all(each.fits(schema[index], count) for index, each in zip(schema.inputs, estimates, strict=True)):
            raise ValueError("estimates that do not fit the attributes")
        numbers = [each for each in estimates if isinstance(each, NormalCurves)]
        labels = [each for each in estimates if isinstance(each, LabelCounts)]
        return cls(schema, *_curves(numbers, count), _tables(labels, count), laplace)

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
            return NormalCurves(float(self.steps[line]), *self.curves[line])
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
        for lines in column_blocks(np.arange(len(numbers)), product.digits.size):
            jobs.checkpoint()
            product.times_densities(data.block(numbers[lines]), self.steps[lines], self.curves[lines])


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
