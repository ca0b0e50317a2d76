"""K*'s loops: the search for each attribute's scale, and the product of the attributes' probabilities.

The "sphere" of a value is the number of training rows that count for it in effect: (Σ p)² / Σ p². It falls as the
scale rises. A number turns into another with a probability of scale × exp(−2 × scale × their difference). A label
stays as it is with a probability of scale, and otherwise becomes any of the labels.
"""

import math
from typing import NamedTuple

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Mask

SCALE, MEAN, LEAST = 0, 1, 2
# The search ends within this many rows of the sphere wanted. These four figures are WEKA's.
_ACCURACY = 0.01
_MOST_STEPS = 41
_TIED = 1e-5
_HEADROOM = 16
# The logarithm of the smallest number above 0.
UNDERFLOW = -745.13
# exp(−this) adds nothing to a sum that holds a 1.
_NEGLIGIBLE = 48.0


class ClusterSums(NamedTuple):
    """An attribute's known training values: the distinct ones, rising, and their counts. `labels` is 0 for numbers."""

    values: Floats
    counts: Floats
    labels: int
    # Whether a sphere is 0 where the squares of its probabilities are too small for a float, as in WEKA.
    underflows: bool


@kernel
def _count_below(values: Floats, bound: float) -> int:
    low, high = 0, len(values)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if values[middle] < bound else (low, middle)
    return low


@kernel(fastmath={"reassoc", "contract", "nsz"})
def _number_sums(tally: ClusterSums, value: float, nearest: float, scale: float) -> tuple[float, float]:
    """Σ p and Σ p², where the nearest row has a p of 1."""
    reach = nearest + _NEGLIGIBLE / (2 * scale)
    total = squares = 0.0
    first, last = _count_below(tally.values, value - reach), _count_below(tally.values, value + reach)
    for position in range(np.uint64(max(first - 1, 0)), np.uint64(min(last + 1, len(tally.values)))):
        # exp(x) as the 256th power of a short series. Unlike math.exp it is vectorised, and five times as quick.
        x = max((nearest - abs(tally.values[position] - value)) * (scale / 128), -0.25)
        p = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720 + x * (1 / 5040)))))))
        for _ in range(8):
            p *= p
        total += tally.counts[position] * p
        squares += tally.counts[position] * p * p
    return total, squares


@kernel
def _sphere(
    tally: ClusterSums, value: float, nearest: float, equal: float, rows: float, scale: float
) -> tuple[float, float]:
    """The sphere, and the mean probability. `equal` of the `rows` lie at the `nearest` distance."""
    if tally.labels:
        change = (1 - scale) / tally.labels
        total = equal * (scale + change) + (rows - equal) * change
        return total**2 / (equal * (scale + change) ** 2 + (rows - equal) * change**2), total / rows
    total, squares = _number_sums(tally, value, nearest, scale)
    peak = math.log(scale) - 2 * scale * nearest
    is_lost = tally.underflows and 2 * (peak - math.log(rows)) < UNDERFLOW
    return 0.0 if is_lost else total**2 / squares, math.exp(peak) * total / rows


@kernel
def _search(
    tally: ClusterSums, value: float, nearest: float, equal: float, rows: float, wanted: float, start: float
) -> float:
    """The scale whose sphere is `wanted`, by bisection from `start`."""
    low, high = _ACCURACY / 2, 1 - _ACCURACY / 2 if tally.labels else start * _HEADROOM
    best, least, scale = start, np.inf, start
    # The ends come first, since the sphere wanted may lie past them. A label may start below the lower one.
    for step in range(-1 if tally.labels else -2, _MOST_STEPS):
        tried = low if step == -2 else high if step == -1 else scale
        excess = _sphere(tally, value, nearest, equal, rows, tried)[0] - wanted
        if step < 0:
            if (excess if step == -1 else -excess) > 1e-9:
                return tried
            continue
        if abs(excess) < least:
            best, least = scale, abs(excess)
        if least <= _ACCURACY:
            break
        low, high = (scale, high) if excess > 0 else (low, scale)
        scale = (low + high) / 2
    return best


@kernel
def _two_nearest(known: Floats, value: float) -> tuple[float, float, float]:
    """The least distance, how many rows tie at it, and the next distance. Of near ties, the first row's stands."""
    nearest, equal, second = np.inf, 0.0, np.inf
    for other in known:
        distance = abs(other - value)
        if distance + _TIED >= second:
            continue
        if abs(distance - nearest) < _TIED:
            equal += 1
        elif distance < nearest:
            nearest, equal, second = distance, 1.0, nearest
        else:
            second = distance
    return nearest, equal, second


@kernel
def find_scales(tally: ClusterSums, known: Floats, asked: Floats, blend: float, out: Floats, stop: Array) -> None:
    """For each value `asked`, its SCALE, and its MEAN and LEAST probability over the `known` training values."""
    rows = float(len(known))
    for position in range(len(asked)):
        if stop[0]:
            return
        value = asked[position]
        place = min(_count_below(tally.values, value), len(tally.values) - 1)
        if tally.labels:
            nearest, equal, start = 0.0, tally.counts[place] * (tally.values[place] == value), 1 - blend
        else:
            first, equal, second = _two_nearest(known, value)
            if second == np.inf:
                # Every row is as far as any other, so the scale is of no account.
                out[SCALE, position] = out[MEAN, position] = out[LEAST, position] = 1.0
                continue
            start = 1 / (second - first)
            nearest = min(abs(tally.values[place] - value), abs(tally.values[max(place - 1, 0)] - value))
        wanted = equal + blend * (rows - equal) + (blend == 0 and not tally.labels)
        scale = _search(tally, value, nearest, equal, rows, wanted, start)
        if tally.labels:
            least = (1 - scale) / tally.labels + scale * (equal == rows)
        else:
            least = scale * math.exp(-2 * scale * max(value - tally.values[0], tally.values[-1] - value))
        out[SCALE, position], out[LEAST, position] = scale, least
        out[MEAN, position] = _sphere(tally, value, nearest, equal, rows, scale)[1]


@kernel
def add_logs(columns: Floats, is_label: Mask, asked: Floats, terms: Floats, out: Floats) -> None:
    """Add to `out[query, row]` the logarithm of each attribute's probability of turning the one into the other.

    `terms[query, attribute]` holds that logarithm for an equal value, what a difference of 1 takes from it, the
    logarithm for a missing value, and the power to which the product so far is then raised.
    """
    for query in range(len(asked)):
        logs = out[query]
        for column in range(len(columns)):
            value, values, own = asked[query, column], columns[column], terms[query, column]
            equal, slope, missing, power = own[0], own[1], own[2], own[3]
            if value != value:
                continue
            widest = 1.0 if is_label[column] else np.inf
            for row in range(len(logs)):
                gap = abs(values[row] - value)
                term = equal - slope * (widest if gap > widest else gap)
                logs[row] = (logs[row] + (term if gap == gap else missing)) * power
