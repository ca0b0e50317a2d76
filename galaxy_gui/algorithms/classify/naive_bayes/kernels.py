"""Fitting normal curves, and multiplying factors into a product that cannot underflow.

A product is `digits` × 2^`shifts`, both indexed [class, row].
"""

import math

import numpy as np

from galaxy_gui.algorithms.distances.lanes import LANES, Lanes, at_most, load, lowest_bit, store
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Codes, Floats, Rows

LEAST_DENSITY = 1e-75
MEAN, DEVIATION, WEIGHT = range(3)
_DEFAULT_STEP = 0.01
# One shift makes up for the least density.
_SHIFT_BITS = 250
_SHIFT = 2.0**_SHIFT_BITS
# Within these, in deviations, a series gives a step's mass more exactly than two error functions do.
_SERIES_HALF_STEP, _SERIES_REACH = 0.1, 5.0
# This many deviations away, a kernel gives less than the least density.
_KERNEL_REACH = 20.0
_KERNEL_ERROR, _MOST_REMEMBERED = 0.01, 2.0**18
_EXP_TERMS = tuple(1 / math.factorial(power) for power in range(13, -1, -1))


@kernel
def fit_curves(starts: Rows, values: Floats, classes: Codes, weights: Floats, steps: Floats, curves: Floats) -> None:
    """From tallies, whose `values` it uses up. `curves` starts as zeros, indexed [input, figure, class]."""
    for line in range(len(steps)):
        first, last = starts[line], starts[line + 1]
        while last > first and np.isnan(values[last - 1]):
            last -= 1
        steps[line] = _mean_gap(values[first:last])
        _fit_classes(values[first:last], classes[first:last], weights[first:last], steps[line], curves[line])


@kernel
def _mean_gap(values: Floats) -> float:
    gaps, span = 0, 0.0
    for pair in range(len(values) - 1):
        gaps += values[pair + 1] != values[pair]
        span += values[pair + 1] - values[pair]
    return span / gaps if gaps else _DEFAULT_STEP


@kernel
def _fit_classes(values: Floats, classes: Codes, weights: Floats, step: float, curves: Floats) -> None:
    means, deviations, totals = curves[MEAN], curves[DEVIATION], curves[WEIGHT]
    # Counted in steps from the lowest value, the sums stay exact whatever the unit or offset.
    lowest = np.rint(values[0] / step) if len(values) else 0.0
    for pair in range(len(values)):
        values[pair] = np.rint(values[pair] / step) - lowest
    for pair in range(len(values)):
        own = np.uint32(classes[pair])
        totals[own] += weights[pair]
        means[own] += weights[pair] * values[pair]
    for code in range(len(totals)):
        means[code] = means[code] / totals[code] if totals[code] else -lowest
    for pair in range(len(values)):
        own = np.uint32(classes[pair])
        gap = values[pair] - means[own]
        deviations[own] += weights[pair] * gap * gap
    for code in range(len(totals)):
        means[code] = (means[code] + lowest) * step
        deviation = math.sqrt(deviations[code] / totals[code]) * step if totals[code] else 0.0
        deviations[code] = step / 6 if step / 6 > deviation else deviation


@kernel
def times_labels(codes: Codes, starts: Rows, probabilities: Floats, digits: Floats, shifts: Codes) -> None:
    """Each line of `codes` has its labels' `probabilities`, indexed [class, label], from its place in `starts`."""
    for line in range(len(codes)):
        for code in range(len(digits)):
            _times(codes[line], probabilities[code, starts[line] :], digits[code], shifts[code])


@kernel
def times_densities(
    values: Floats, steps: Floats, curves: Floats, slots: Codes, places: Codes, rounded: Floats, densities: Floats,
    digits: Floats, shifts: Codes,
) -> None:  # fmt: skip
    """`slots` to `densities` are room to work in: a power of two, and more than a row each."""
    for line in range(len(values)):
        count = _round_off(values[line], steps[line], slots, places, rounded)
        for code in range(len(digits)):
            mean, deviation = curves[line, MEAN, code], curves[line, DEVIATION, code]
            _find_densities(rounded, count, steps[line], mean, deviation, densities)
            _times(places[: values.shape[1]], densities, digits[code], shifts[code])


@kernel
def add_sparse_logs(
    starts: Rows, rows: Codes, values: Floats, steps: Floats, curves: Floats, slots: Codes, places: Codes,
    rounded: Floats, densities: Floats, logs: Floats,
) -> None:  # fmt: skip
    """As `times_densities`, in logarithms to base 2, for columns that each end with their fill.

    `logs` is indexed [class, row]. Its last column gets what the fills give, and the others what a row adds to that.
    """
    for line in range(len(steps)):
        first, size, room = starts[line], starts[line + 1] - starts[line], 1
        while room < size:
            room *= 2
        count = _round_off(values[first : first + size], steps[line], slots[:room], places, rounded)
        for code in range(len(logs)):
            mean, deviation = curves[line, MEAN, code], curves[line, DEVIATION, code]
            _find_densities(rounded, count, steps[line], mean, deviation, densities)
            for place in range(count):
                densities[place] = np.log2(densities[place])
            usual = densities[places[size - 1]] if places[size - 1] >= 0 else 0.0
            logs[code, -1] += usual
            for cell in range(size - 1):
                logs[code, rows[first + cell]] += (densities[places[cell]] if places[cell] >= 0 else 0.0) - usual


@kernel
def times_kernel_densities(
    values: Floats, steps: Floats, curves: Floats, starts: Rows, centres: Floats, weights: Floats, slots: Codes,
    places: Codes, rounded: Floats, densities: Floats, digits: Floats, shifts: Codes,
) -> None:  # fmt: skip
    """As `times_densities`. `starts` has a place in `centres` and `weights` for each line and class."""
    for line in range(len(values)):
        step = steps[line]
        count = _round_off(values[line], step, slots, places, rounded)
        for code in range(len(digits)):
            first, last = starts[line * len(digits) + code], starts[line * len(digits) + code + 1]
            deviation, total = curves[line, DEVIATION, code], curves[line, WEIGHT, code]
            masses = np.empty(2 * int(min(_KERNEL_REACH * deviation / step, _MOST_REMEMBERED)) + 1)
            for place in range(len(masses)):
                masses[place] = -1.0
            for place in range(count):
                at, width = np.rint(rounded[place] / step), step / deviation
                if first < last:
                    density = _kernel_sum(at, centres[first:last], weights[first:last], total, width, masses)
                    density /= total * step
                else:
                    # What WEKA gives a class that has no values.
                    density = _step_mass(at, width)
                densities[place] = density if density > LEAST_DENSITY else LEAST_DENSITY
            _times(places[: values.shape[1]], densities, digits[code], shifts[code])


@kernel
def _kernel_sum(at: float, centres: Floats, weights: Floats, total: float, width: float, masses: Floats) -> float:
    """The weighted mass of the kernels over one step. Places are in steps, and `width` is a step in deviations.

    It goes up from the value and then down, each time until the rest could add under 1%, which gives WEKA's digits.
    `masses` remembers a kernel's mass by its distance, and is negative where that is not yet known.
    """
    above, end = 0, len(centres)
    while above < end:
        middle = (above + end) // 2
        above, end = (middle + 1, end) if centres[middle] < at else (above, middle)
    found, left, reach = 0.0, total, len(masses) // 2
    for direction in (1, -1):
        for place in range(above if direction > 0 else above - 1, len(centres) if direction > 0 else -1, direction):
            gap = centres[place] - at
            if abs(gap) <= reach:
                slot = int(gap) + reach
                if masses[slot] < 0:
                    masses[slot] = _step_mass(gap, width)
                mass = masses[slot]
            else:
                mass = _step_mass(gap, width)
            found += mass * weights[place]
            left -= weights[place]
            if mass * left < _KERNEL_ERROR * found or abs(gap) * width > 2 * _KERNEL_REACH:
                break
    return found


@kernel
def _step_mass(gap: float, width: float) -> float:
    return _below((gap + 0.5) * width) - _below((gap - 0.5) * width)


@kernel
def _round_off(values: Floats, step: float, slots: Codes, places: Codes, rounded: Floats) -> int:
    """List the `rounded` values, most of them once only, and give their count. A missing one's place is -1."""
    count = 0
    for slot in range(len(slots)):
        slots[slot] = -1
    for row in range(len(values)):
        steps = np.rint(values[row] / step)
        slot = int(steps) & (len(slots) - 1) if abs(steps) < 1e18 else 0
        # Writing every value is faster than a jump that cannot be predicted.
        place, rounded[count] = slots[slot], steps * step
        is_new = (steps == steps) & ((place < 0) | (rounded[np.uint32(max(place, 0))] != steps * step))
        slots[slot] = place = count if is_new else place
        places[row] = place if steps == steps else -1
        count += is_new
    return count


@kernel
def _find_densities(rounded: Floats, count: int, step: float, mean: float, deviation: float, out: Floats) -> None:
    """The curve's mass over each value's step, divided by the step."""
    half, inverse = step / 2 / deviation, 1 / deviation
    for first in range(0, count, LANES):
        left = (1 << (count - first if count - first < LANES else LANES)) - 1
        if half <= _SERIES_HALF_STEP:
            z = (load(rounded, first) - mean) * inverse
            store(out, first, _mean_height(z * z, half * half) * inverse)
            left &= ~(at_most(z * z, _SERIES_REACH**2) & at_most(LEAST_DENSITY, load(out, first)))
        while left:
            place = first + lowest_bit(left)
            left &= left - 1
            gap = rounded[place] - mean
            density = (_below((gap + step / 2) / deviation) - _below((gap - step / 2) / deviation)) / step
            out[place] = density if density > LEAST_DENSITY else LEAST_DENSITY


@kernel
def _mean_height(z2: Lanes, h2: float) -> Lanes:
    """Of the standard normal curve from z - h to z + h, given their squares: Taylor's series about z."""
    sixth = ((z2 - 15.0) * z2 + 45.0) * z2 - 15.0
    eighth = (((z2 - 28.0) * z2 + 210.0) * z2 - 420.0) * z2 + 105.0
    series = ((z2 - 6.0) * z2 + 3.0) + (sixth + eighth * (h2 / 72)) * (h2 / 42)
    series = 1.0 + ((z2 - 1.0) + series * (h2 / 20)) * (h2 / 6)
    # exp(-z² / 2), as the 32nd power of a number near 1.
    small = z2 * (-1 / 64)
    height = small * 0.0
    for term in _EXP_TERMS:
        height = height * small + term
    for _ in range(5):
        height = height * height
    return series * height * (1 / math.sqrt(2 * math.pi))


@kernel
def _below(z: float) -> float:
    """The standard normal distribution function."""
    tail = 0.5 * math.erfc(abs(z) * math.sqrt(0.5))
    return 1 - tail if z > 0 else tail


@kernel
def _times(places: Codes, factors: Floats, digits: Floats, shifts: Codes) -> None:
    """A row whose place is -1 has no factor."""
    astray = False
    for row in range(len(places)):
        place = places[row]
        digits[row] *= factors[np.uint32(place)] if place >= 0 else 1.0
        astray |= (digits[row] > 0) & (digits[row] < 1 / _SHIFT) | (digits[row] > _SHIFT)
    for row in range(len(places) if astray else 0):
        if 0 < digits[row] < 1 / _SHIFT:
            digits[row], shifts[row] = digits[row] * _SHIFT, shifts[row] - _SHIFT_BITS
        elif digits[row] > _SHIFT:
            digits[row], shifts[row] = digits[row] / _SHIFT, shifts[row] + _SHIFT_BITS


@kernel
def share_out(digits: Floats, shifts: Codes, fallback: Floats, shares: Floats) -> None:
    """`shares` is indexed [row, class]."""
    for row in range(len(shares)):
        top, total = -(2**31), 0.0
        for code in range(len(fallback)):
            if digits[code, row] > 0 and shifts[code, row] > top:
                top = shifts[code, row]
        for code in range(len(fallback)):
            value, lower = digits[code, row], shifts[code, row] - top
            shares[row, code] = math.ldexp(value, int(lower)) if lower < 0 else value
            total += shares[row, code]
        for code in range(len(fallback)):
            shares[row, code] = shares[row, code] / total if total else fallback[code]
