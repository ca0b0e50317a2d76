"""Values worth trying for a numeric option."""

import numpy as np

from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.options import OptionField
from galaxy_gui.core.specs.option_paths import NestedOption, reachable_options


def numeric_options(algorithm: Algorithm) -> list[NestedOption]:
    """Those that apply as the algorithm is set, its members' too, the main ones first."""
    searched = {".".join([*map(str, slots), path]) for slots, one in algorithm.walk() for path in one.searched_paths()}
    reachable = (option for path, option in reachable_options(algorithm).items() if path not in searched)
    options = (option for option in reachable if option.is_number and option.is_enabled)
    return sorted(options, key=lambda option: (option.field.name == "seed", option.field.option.advanced))


def trial_values(field: OptionField, current: float | None, count: int = 10) -> list[float]:
    """Ascending, allowed, and with the present value among them."""
    option, centre = field.option, abs(current or 0)
    low = next((bound for bound in (option.minimum, option.above) if bound is not None), 0)
    high = next((bound for bound in (option.maximum, option.below) if bound is not None), None)
    if field.item is int:
        top = max(50, 4 * centre)
        values = np.round(np.geomspace(max(low, 1), top if high is None else min(high, top), count))
    elif high is not None and high <= max(100, 10 * centre):
        values = np.linspace(low, high, count + 1)
    else:
        values = np.geomspace((centre or 0.1) / 30, (centre or 0.1) * 30, count)
    rounded = values if field.item is int else [float(f"{value:.2g}") for value in values]
    candidates = {*rounded, low, *([] if current is None else [current])}
    return sorted(field.item(value) for value in candidates if option.allows(value))
