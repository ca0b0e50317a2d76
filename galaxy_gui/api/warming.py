"""Compiles the kernels ahead of need, by running the algorithms on small samples."""

import hashlib
from contextlib import suppress
from importlib.metadata import version

import galaxy_gui as gx
from galaxy_gui.api import ENTRIES
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.locations import PACKAGE
from galaxy_gui.registry import algorithms

# Between them: mixed types with missing values, labels only, and a numeric class.
_SAMPLES = ("labor", "weather.nominal", "cpu")
# The learner that the window offers first.
_FIRST = "c45"


def kernels_fingerprint() -> str:
    """Changes whenever numba's cache would go stale."""
    files = sorted((str(path), path.stat().st_mtime_ns) for path in PACKAGE.rglob("*.py"))
    return hashlib.sha256(repr((files, version("numba"))).encode()).hexdigest()


def warm_first_learner() -> None:
    """Once kernels are cached, this loads numba's own machinery, which would otherwise delay the first run."""
    gx.evaluate(gx.sample(_SAMPLES[0]), _FIRST)


def warm_kernels() -> None:
    warm_first_learner()
    samples = [gx.sample(name) for name in _SAMPLES]
    for cls in algorithms():
        for data in samples:
            with suppress(GalaxyError):
                if issubclass(cls, gx.Filter):
                    gx.apply_filters(data, [cls()])
                else:
                    getattr(gx, ENTRIES[cls.family])(data, cls()).pages()[0].views()
