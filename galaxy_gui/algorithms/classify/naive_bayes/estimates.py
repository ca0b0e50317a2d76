"""How likely an attribute's value is in each class, and the running product of those factors."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from galaxy_gui.algorithms.classify.tallies import Tallies
from galaxy_gui.core.arrays import Array, Codes, Floats, Rows, frozen
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.stored import stored

LEAST_DENSITY = 1e-75
_DEFAULT_STEP = 0.01
# One shift makes up for the least density.
_SHIFT_BITS = 250
_SHIFT = 2.0**_SHIFT_BITS
_CACHED_CELLS = 2**16


class Product:
    """By [row, class]. The value is `digits` × 2^`shifts`, so that thousands of factors cannot underflow."""

    def __init__(self, start: Floats, rows: int) -> None:
        self.digits = np.tile(start, (rows, 1))
        self.shifts = np.zeros(self.digits.shape, np.int32)

    def values(self) -> Floats:
        return np.ldexp(self.digits, self.shifts)

    def shares(self, fallback: Floats) -> Floats:
        """Each row divided by its sum. A row of zeros gets `fallback`."""
        shares = np.empty_like(self.digits)
        _share_out(self.digits, self.shifts, frozen(fallback, np.float64), shares)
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
        """Where a class has no counts at all, every label is as likely as the next."""
        smoothed = self.counts + self.laplace
        smoothed[:, ~smoothed.any(axis=0)] = 1
        return frozen(smoothed / smoothed.sum(axis=0), np.float64)

    def multiply(self, column: Array, product: Product) -> None:
        _times_table(frozen(column, np.int32), self.probabilities, product.digits, product.shifts)


@stored("normal-curves")
@dataclass(frozen=True, eq=False)
class NormalCurves:
    """One curve a class. Values are rounded to multiples of `step`."""

    step: float
    means: Floats
    deviations: Floats
    weights: Floats

    @classmethod
    def of_each(cls, tallies: Tallies, class_count: int) -> Iterator["NormalCurves"]:
        steps, parts = _fit_each(tallies.starts, tallies.values, tallies.classes, tallies.weights, class_count)
        return map(cls, steps.tolist(), *frozen(parts, np.float64))

    def fits(self, attribute: Attribute, class_count: int) -> bool:
        shapes = {self.means.shape, self.deviations.shape, self.weights.shape}
        return not attribute.is_coded and shapes == {(class_count,)} and self.step > 0

    def multiply(self, column: Array, product: Product) -> None:
        means, deviations = frozen(self.means, np.float64), frozen(self.deviations, np.float64)
        _times_density(frozen(column, np.float64), float(self.step), means, deviations, product.digits, product.shifts)


Estimate = LabelCounts | NormalCurves


def factors(estimate: Estimate, column: Array, class_count: int) -> Floats:
    """What the estimate multiplies by, indexed [row, class]."""
    product = Product(np.ones(class_count), len(column))
    estimate.multiply(column, product)
    return product.values()


@kernel
def _fit_each(starts: Rows, values: Floats, classes: Codes, weights: Floats, class_count: int) -> tuple[Floats, Floats]:
    """Each input's step; and its means, deviations and weights, indexed [which of these, input, class]."""
    steps, parts = np.empty(len(starts) - 1), np.zeros((3, len(starts) - 1, class_count))
    for place in range(len(steps)):
        own = slice(starts[place], starts[place + 1])
        steps[place] = _fit_curves(
            values[own], classes[own], weights[own], parts[0, place], parts[1, place], parts[2, place]
        )
    return steps, parts


@kernel
def _fit_curves(
    values: Floats, classes: Codes, weights: Floats, means: Floats, deviations: Floats, totals: Floats
) -> float:
    known, gaps, span = 0, 0, 0.0
    while known < len(values) and not np.isnan(values[known]):
        if known and values[known] != values[known - 1]:
            gaps += 1
            span += values[known] - values[known - 1]
        known += 1
    step = span / gaps if gaps else _DEFAULT_STEP
    # Counted in steps from the lowest value, the sums stay exact whatever the unit or offset.
    lowest = np.rint(values[0] / step) if known else 0.0
    for pair in range(known):
        totals[classes[pair]] += weights[pair]
        means[classes[pair]] += weights[pair] * (np.rint(values[pair] / step) - lowest)
    for code in range(len(totals)):
        means[code] = means[code] / totals[code] if totals[code] else -lowest
    for pair in range(known):
        gap = np.rint(values[pair] / step) - lowest - means[classes[pair]]
        deviations[classes[pair]] += weights[pair] * gap * gap
    for code in range(len(totals)):
        means[code] = (means[code] + lowest) * step
        deviations[code] = max(math.sqrt(deviations[code] / totals[code]) * step if totals[code] else 0.0, step / 6)
    return step


@kernel
def _times_table(codes: Codes, table: Floats, digits: Floats, shifts: Codes) -> None:
    for row in range(len(codes)):
        if codes[row] >= 0:
            for code in range(digits.shape[1]):
                digits[row, code], shifts[row, code] = _in_range(
                    digits[row, code] * table[codes[row], code], shifts[row, code]
                )


@kernel
def _times_density(
    values: Floats, step: float, means: Floats, deviations: Floats, digits: Floats, shifts: Codes
) -> None:
    # Rounded values repeat, so each slot remembers the densities of the last one that fell in it.
    slots = 1
    while slots < len(values) and slots * len(means) < _CACHED_CELLS:
        slots *= 2
    remembered, densities = np.full(slots, np.nan), np.empty((slots, len(means)))
    for row in range(len(values)):
        if np.isnan(values[row]):
            continue
        steps = np.rint(values[row] / step)
        slot = int(steps) & (slots - 1) if abs(steps) < 1e18 else 0
        if remembered[slot] != steps:
            remembered[slot] = steps
            for code in range(len(means)):
                gap = steps * step - means[code]
                mass = _below((gap + step / 2) / deviations[code]) - _below((gap - step / 2) / deviations[code])
                densities[slot, code] = max(mass / step, LEAST_DENSITY)
        for code in range(len(means)):
            digits[row, code], shifts[row, code] = _in_range(
                digits[row, code] * densities[slot, code], shifts[row, code]
            )


@kernel
def _below(z: float) -> float:
    """The standard normal distribution function."""
    tail = 0.5 * math.erfc(abs(z) * math.sqrt(0.5))
    return 1 - tail if z > 0 else tail


@kernel
def _in_range(digits: float, shift: int) -> tuple[float, int]:
    if 0 < digits < 1 / _SHIFT:
        return digits * _SHIFT, shift - _SHIFT_BITS
    if digits > _SHIFT:
        return digits / _SHIFT, shift + _SHIFT_BITS
    return digits, shift


@kernel
def _share_out(digits: Floats, shifts: Codes, fallback: Floats, shares: Floats) -> None:
    for row in range(len(digits)):
        top, total = -(2**31), 0.0
        for code in range(len(fallback)):
            if digits[row, code] > 0:
                top = max(top, shifts[row, code])
        for code in range(len(fallback)):
            value, lower = digits[row, code], shifts[row, code] - top
            shares[row, code] = math.ldexp(value, lower) if lower < 0 else value
            total += shares[row, code]
        for code in range(len(fallback)):
            shares[row, code] = shares[row, code] / total if total else fallback[code]
