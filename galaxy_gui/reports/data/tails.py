"""Where a long tail would squeeze all other values into a strip."""

import numpy as np

from galaxy_gui.core.data.arrays import Floats

_FEWEST_VALUES, _SAMPLED = 500, 20_000
_TAIL = 0.01


def without_long_tails(values: Floats, low: float, high: float) -> tuple[float, float]:
    """The range of the values, less the last 1% at an end where that alone is longer than the middle 98%."""
    if len(values) < _FEWEST_VALUES:
        return low, high
    # A stride could fall in step with the order of the rows.
    some = values if len(values) <= _SAMPLED else values[np.random.default_rng(0).integers(len(values), size=_SAMPLED)]
    some = np.sort(some[np.isfinite(some)])
    if len(some) < _FEWEST_VALUES:
        return low, high
    first, last = some[[int(_TAIL * len(some)), -1 - int(_TAIL * len(some))]].tolist()
    middle = last - first or np.inf
    return first if first - low > middle else low, last if high - last > middle else high
