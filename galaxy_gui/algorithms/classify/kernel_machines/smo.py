"""Sequential minimal optimisation, with Keerthi's and Shevade's two thresholds, for two classes or for numbers.

The machine is the sum of coefficient × kernel over the rows, plus an intercept. Each row's error sets a floor under
the intercept, a ceiling over it, or both. While the highest floor is above the lowest ceiling, a pair of rows trade
some of their coefficients. Where the search stops turns on last digits, so the order of every sum here is deliberate.
"""

from typing import Any, NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.kernel_machines.gram import (
    LINEAR,
    Formula,
    Gram,
    add_row,
    free_slot,
    from_product,
    give_slot,
    gram_of,
    line_number,
    line_of,
    product_with,
)
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Rows, record_type
from galaxy_gui.core.spans import spans

_ROUND_OFF = 1e-12
# In regression, a coefficient that is within this share of the cost from a bound is put on it.
_SNAP = 1e-10
_PROGRESS = record_type(floor="f8", ceiling="f8", floor_row="i8", ceiling_row="i8", free="i8", support="i8")


class _Search(NamedTuple):
    is_regression: bool
    # Whether `weights` is kept up, and gives the machine's output.
    has_weights: bool
    epsilon: float
    tolerance: float
    wanted: Floats
    # The bounds of each coefficient.
    lows: Floats
    highs: Floats
    coefficients: Floats
    # Wanted less output. It is kept up for the free rows.
    errors: Floats
    weights: Floats
    # Oldest first: the rows whose coefficient is not 0, and those of them that are not at a bound either.
    support: Rows
    free: Rows
    # Scratch space.
    visits: Rows
    values: Floats


class Solution(NamedTuple):
    """`weights` is for the columns, and is known only for two classes and the linear kernel."""

    coefficients: Floats
    intercept: float
    weights: Floats | None


def solve(
    rows: Any, formula: Formula, wanted: Floats, costs: Floats, tolerance: float, epsilon: float | None
) -> Solution:
    """Fit one machine to rows as `gram_of` takes them. Without `epsilon`, `wanted` holds two classes, as −1 and 1."""
    count, is_regression = len(wanted), epsilon is not None
    # With weights, kernel values are wanted only among the free rows.
    gram = gram_of(rows, formula, recycles=not is_regression and formula.kind == LINEAR)
    search = _Search(
        is_regression=is_regression,
        has_weights=gram.recycles,
        epsilon=epsilon or 0.0,
        tolerance=tolerance,
        wanted=np.array(wanted, np.float64),
        lows=-costs * (is_regression | (wanted < 0)),
        highs=costs * (is_regression | (wanted > 0)),
        coefficients=np.zeros(count),
        errors=np.array(wanted, np.float64),
        weights=np.zeros(len(gram.spread)),
        support=np.empty(count, np.int64),
        free=np.empty(count, np.int64),
        visits=np.empty(count, np.int64),
        values=np.empty(count),
    )
    up, down = (0, 0) if is_regression else (np.flatnonzero(wanted == side)[-1] for side in (1, -1))
    progress = np.array([(wanted[up] - search.epsilon, wanted[down] + search.epsilon, up, down, 0, 0)], _PROGRESS)
    _optimise(gram, search, progress, jobs.stop_flag())
    jobs.checkpoint()
    intercept = float(progress[0]["floor"] + progress[0]["ceiling"]) / 2
    return Solution(search.coefficients, intercept, search.weights if search.has_weights else None)


@kernel
def _optimise(rows: Gram, arrays: _Search, progress: Array, stop: Array) -> None:
    """A sweep over all rows takes turns with sweeps over the free ones, until one over all changes nothing."""
    gram, search, now, count, sweeps_all = spans(rows), spans(arrays), progress[0], rows.size, True
    while True:
        changes, row = 0, -1
        visits = count if sweeps_all or not search.is_regression else now.free
        if not sweeps_all:
            for place in range(now.free):
                search.visits[place] = search.free[now.free - 1 - place]
        for visit in range(visits):
            if stop[0]:
                return
            if sweeps_all:
                row = visit
            elif search.is_regression:
                row = search.visits[visit]
                if not _is_free(search, row):
                    continue
            else:
                row = _next_above(search.free, now.free, row, count)
                if row == count:
                    break
            partner = _partner(gram, search, now, row)
            if partner >= 0 and partner != row:
                for each in (partner, row):
                    if gram.slots[each] < 0:
                        give_slot(gram, each)
                changes += _step(gram, search, now, partner, row)
                for each in (partner, row):
                    if gram.recycles and not _is_free(search, each):
                        free_slot(gram, each)
            if not sweeps_all and now.floor < now.ceiling + 2 * search.tolerance:
                changes = 0
                break
        if sweeps_all and not changes:
            return
        sweeps_all = not changes


@kernel(forceinline=True)
def _next_above(rows: Rows, count: int, row: int, otherwise: int) -> int:
    least = otherwise
    for place in range(count):
        least = min(least, rows[place] if rows[place] > row else otherwise)
    return least


@kernel(forceinline=True)
def _is_free(search: _Search, row: int) -> bool:
    coefficient = search.coefficients[row]
    return bool((coefficient != 0) & (search.lows[row] < coefficient) & (coefficient < search.highs[row]))


@kernel(forceinline=True)
def _limits(search: _Search, row: int) -> tuple[float, float]:
    """The floor and the ceiling that a row sets."""
    coefficient, error, epsilon = search.coefficients[row], search.errors[row], search.epsilon
    floor = error - epsilon if coefficient >= 0 else error + epsilon
    ceiling = error + epsilon if coefficient <= 0 else error - epsilon
    return floor if coefficient < search.highs[row] else -np.inf, ceiling if coefficient > search.lows[row] else np.inf


@kernel(forceinline=True)
def _partner(gram: Gram, search: _Search, now: Any, row: int) -> int:
    """The row that this one disagrees with most about the intercept, or -1 if it agrees with all."""
    is_free = _is_free(search, row)
    if not is_free:
        output = 0.0
        if search.has_weights:
            output = product_with(gram, row, search.weights)
        else:
            line = line_of(gram, row)
            for place in range(now.support - 1, -1, -1):
                output += search.coefficients[search.support[place]] * line[gram.slots[search.support[place]]]
        search.errors[row] = search.wanted[row] - output
    floor, ceiling = _limits(search, row)
    if not is_free and ceiling < now.ceiling:
        now.ceiling, now.ceiling_row = ceiling, row
    elif not is_free and floor > now.floor:
        now.floor, now.floor_row = floor, row
    under, over = now.floor - ceiling, floor - now.ceiling
    if not max(under, over) > 2 * search.tolerance:
        return -1
    if np.isfinite(floor) and np.isfinite(ceiling):
        # A row that can move either way takes the threshold that is further from the limit at fault.
        level = ceiling if under > 2 * search.tolerance else floor
        under, over = now.floor - level, level - now.ceiling
    return int(now.floor_row if under >= over else now.ceiling_row)


@kernel(forceinline=True)
def _step(gram: Gram, search: _Search, now: Any, one: int, two: int) -> int:
    """Optimise two coefficients, and bring the errors and thresholds up to date. Gives 1 if they moved."""
    values, errors = line_of(gram, one), search.errors
    k11 = from_product(gram.formula, gram.squares[one], gram.squares[one], gram.squares[one])
    k22 = from_product(gram.formula, gram.squares[two], gram.squares[two], gram.squares[two])
    k12 = values[gram.slots[two]]
    curvature = k11 - 2 * k12 + k22
    if search.is_regression:
        first, second = _regression_optimum(search, one, two, curvature)
    else:
        first, second = _class_optimum(search, one, two, curvature)
    change, other_change = first - search.coefficients[one], second - search.coefficients[two]
    if not abs(change) + abs(other_change) > 0:
        return 0
    if search.has_weights:
        add_row(gram, one, change, search.weights)
        add_row(gram, two, other_change, search.weights)
    if line_number(gram, one) == line_number(gram, two):
        for slot in range(gram.counts[0]):
            search.values[slot] = values[slot]
        values = search.values
    others, error, other_error = line_of(gram, two), errors[one], errors[two]
    for place in range(now.free):
        row = search.free[place]
        errors[row] -= change * values[gram.slots[row]] + other_change * others[gram.slots[row]]
    errors[one] = error - (change * k11 + other_change * k12)
    errors[two] = other_error - (change * k12 + other_change * k22)
    _assign(search, now, one, first)
    _assign(search, now, two, second)
    _renew_thresholds(search, now, one, two)
    return 1


@kernel(forceinline=True)
def _renew_thresholds(search: _Search, now: Any, one: int, two: int) -> None:
    """From the rows whose errors are known: the free ones, newest first, and the two that just moved."""
    floor, ceiling, floor_row, ceiling_row = -np.inf, np.inf, one, one
    for place in range(now.free - 1, -1, -1):
        row = search.free[place]
        level = search.errors[row] - np.copysign(search.epsilon, search.coefficients[row])
        if level > floor:
            floor, floor_row = level, row
        if level < ceiling:
            ceiling, ceiling_row = level, row
    for row in (one, two):
        low, high = _limits(search, row)
        if low > floor:
            floor, floor_row = low, row
        if high < ceiling:
            ceiling, ceiling_row = high, row
    now.floor, now.ceiling, now.floor_row, now.ceiling_row = floor, ceiling, floor_row, ceiling_row


@kernel(forceinline=True)
def _assign(search: _Search, now: Any, row: int, coefficient: float) -> None:
    was_free, was_support = _is_free(search, row), search.coefficients[row] != 0
    search.coefficients[row] = coefficient
    if was_free != _is_free(search, row):
        now.free = _toggle(search.free, now.free, row, was_free)
    if not search.has_weights and was_support != (coefficient != 0):
        now.support = _toggle(search.support, now.support, row, was_support)


@kernel
def _toggle(rows: Rows, count: int, row: int, is_listed: bool) -> int:
    """Take a row out of a list, or add it at the end. Gives the new length."""
    if not is_listed:
        rows[count] = row
        return count + 1
    place, moved = count - 1, rows[count - 1]
    while moved != row:
        place -= 1
        rows[place], moved = moved, rows[place]
    return count - 1


@kernel(forceinline=True)
def _class_optimum(search: _Search, one: int, two: int, curvature: float) -> tuple[float, float]:
    """The best pair of coefficients with the same sum. It works on their sizes, which are Platt's alphas."""
    side, other_side = search.wanted[one], search.wanted[two]
    first, second = abs(search.coefficients[one]), abs(search.coefficients[two])
    cost, other_cost = search.highs[one] - search.lows[one], search.highs[two] - search.lows[two]
    if side == other_side:
        low, high = max(0.0, first + second - cost), min(other_cost, first + second)
    else:
        low, high = max(0.0, second - first), min(other_cost, cost + second - first)
    slope, best = other_side * (search.errors[two] - search.errors[one]), second
    if curvature > 0:
        best = min(max(second + slope / curvature, low), high)
    elif abs(slope) * (high - low) > _ROUND_OFF:
        best = high if slope > 0 else low
    if low >= high or abs(best - second) < _ROUND_OFF * (best + second + _ROUND_OFF):
        return side * first, other_side * second
    return side * min(max(first + side * other_side * (second - best), 0.0), cost), other_side * best


@kernel(forceinline=True)
def _regression_optimum(search: _Search, one: int, two: int, curvature: float) -> tuple[float, float]:
    """The best pair of coefficients with the same sum. The loss has another slope for each pair of their signs."""
    first, second = search.coefficients[one], search.coefficients[two]
    cost, other_cost = search.highs[one], search.highs[two]
    total, gap, tried, quadrant = first + second, search.errors[one] - search.errors[two], 0, 0
    while quadrant < 4 and curvature > 0:
        sign, other_sign = 1.0 - 2 * (quadrant // 2), 1.0 - 2 * (quadrant % 2)
        slope = gap - (sign - other_sign) * search.epsilon
        enters = sign * (first if first else slope) > 0 and other_sign * (second if second else -slope) > 0
        if tried >> quadrant & 1 or not enters:
            quadrant += 1
            continue
        tried, quadrant = tried | 1 << quadrant, 0
        low = max(min(0.0, other_sign * other_cost), total - max(0.0, sign * cost))
        high = min(max(0.0, other_sign * other_cost), total - min(0.0, sign * cost))
        if low >= high:
            break
        best = _snapped(min(max(second - slope / curvature, low), high), other_cost)
        rest = _snapped(first - (best - second), cost)
        if abs(rest - first) > _ROUND_OFF or abs(best - second) > _ROUND_OFF:
            gap += curvature * (best - second)
            first, second = rest, best
    return first, second


@kernel
def _snapped(coefficient: float, cost: float) -> float:
    if abs(coefficient) > cost - _SNAP * cost:
        return cost if coefficient > 0 else -cost
    return coefficient if abs(coefficient) > _SNAP * cost else 0.0
