"""Compiles the kernels ahead of need, by running the algorithms on small samples."""

from contextlib import suppress
from itertools import product

import galaxy_gui as gx
from galaxy_gui.api import ENTRIES
from galaxy_gui.api.first_run import compile_later_stages, is_first_run
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.runtime.kernel_cache import cache_folder
from galaxy_gui.registry import algorithms, parse

# Between them: mixed types with missing values, labels only, and a numeric class.
_SAMPLES = ("labor", "weather.nominal", "cpu")
# The learner that the window offers first.
_FIRST = "c45"
_FINISHED = "warmed"


def needs_warming() -> bool:
    """Whether kernels can be kept on disk, and `warm_kernels` has not yet been through today's."""
    folder = cache_folder()
    return folder is not None and not (folder / _FINISHED).exists()


def warm_first_learner() -> None:
    """Once kernels are cached, this loads numba's own machinery, which would otherwise delay the first run."""
    gx.evaluate(gx.sample(_SAMPLES[0]), _FIRST)


def warm_kernels() -> None:
    """Run every algorithm, and leave a mark beside the kernels for `needs_warming`."""
    # A run that the user starts meanwhile begins with its learner, so the two share the work.
    if is_first_run():
        compile_later_stages()
    warm_first_learner()
    samples = [gx.sample(name) for name in _SAMPLES]
    # WEKA's names bring other defaults, which may need other kernels.
    specs = [
        spec
        for cls in algorithms()
        for spec in (cls.briefly().spec if cls.brief_options else cls.name, *(weka.path for weka in cls.weka))
    ]
    for spec, data in product(specs, samples):
        with suppress(GalaxyError):
            algorithm = parse(spec)
            if isinstance(algorithm, gx.Filter):
                gx.apply_filters(data, [algorithm])
            else:
                getattr(gx, ENTRIES[algorithm.family])(data, algorithm).pages()[0].views()
    if folder := cache_folder():
        with suppress(OSError):
            (folder / _FINISHED).touch()
