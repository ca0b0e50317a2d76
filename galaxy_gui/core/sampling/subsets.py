"""A fixed sample, for work that need not see every row."""

import numpy as np

from galaxy_gui.core.data.arrays import Rows


def some_rows(count: int, most: int, seed: int = 0) -> Rows:
    """All the positions, or the same random `most` of them every time, in order."""
    return np.arange(count) if count <= most else np.sort(np.random.default_rng(seed).choice(count, most, False))
