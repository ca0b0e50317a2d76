"""Data at the edges, on which every algorithm must give a sound answer or a reason."""

import numpy as np

from tests.helpers import mixed, table


def awkward_data(numeric_class=False, nominal_only=False):
    """By name."""
    y = [1.0, 2.0, 4.0] * 4 if numeric_class else ["a", "b", "c"] * 4
    x = np.arange(12.0)
    plain = mixed(12, numeric=0 if nominal_only else 2, classes=0 if numeric_class else 3)
    return {
        "no rows": plain.take([]),
        "one row": plain.take([0]),
        "two rows": plain.take([0, 1]),
        "one class": table(x=["p", "q"] * 6 if nominal_only else x, y=[y[0]] * 12),
        "only a class": table(y=y),
        "constant": table(x=["p" if nominal_only else 5.0] * 12, z=["k"] * 12, y=y),
        "all missing": table(x=[None] * 12, z=["k", *[None] * 11], y=y),
        "classes missing": table(x=["p", "q"] * 6 if nominal_only else x, y=[*y[:6], *[None] * 6]),
        "infinite": table(x=[np.inf, -np.inf, *x[2:]], y=y),
        "tiny": table(x=x * 1e-12, y=y),
        "huge": table(x=x * 1e12, y=y),
        "offset": table(x=x / 10 + 1e9, y=y),
        "duplicates": plain.take([0, 1] * 6),
        "weighted": plain.replace(weights=np.array([0, 0.5, 3] * 4)),
        "markup": table(**{"<b>a&b</b> {x}": ["<0", "=1+1", "ż" * 300] * 4, "目标 {0}": y}),
    }
