"""The functions that sum up a column. Each gets the known values and their weights, of which there is at least one."""

from collections.abc import Callable

import numpy as np

from galaxy_gui.core.data.arrays import Floats


def _mean(values: Floats, weights: Floats) -> float:
    # Counted from one of the values, so that a constant column's mean is exact.
    return float(values[0] + np.average(values - values[0], weights=weights))


def _deviation(values: Floats, weights: Floats) -> float:
    freedom = weights.sum() - 1
    return float(np.sqrt(weights @ (values - _mean(values, weights)) ** 2 / freedom)) if freedom > 0 else np.nan


def _percentile(values: Floats, weights: Floats, percent: float = 50) -> float:
    """The value with this share of the weight below it, or halfway between two that part the weight so."""
    order = np.argsort(values)
    below = np.cumsum(weights[order])
    share = below[-1] * percent / 100
    places = np.array([np.searchsorted(below, share, "left"), np.searchsorted(below, share, "right")])
    return float(values[order[places.clip(max=len(values) - 1)]].mean())


STATISTICS: dict[str, Callable[..., float]] = {
    "mean": _mean,
    "sd": _deviation,
    "median": _percentile,
    "percentile": _percentile,
    "min": lambda values, weights: values.min(),
    "max": lambda values, weights: values.max(),
    "sum": lambda values, weights: weights @ values,
    "count": lambda values, weights: weights.sum(),
}
# Those of dates that are dates themselves.
POSITIONAL = ("mean", "median", "percentile", "min", "max")
