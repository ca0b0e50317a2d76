"""Shares the very first run's compiling between two processes. numba compiles only one kernel at a time in each."""

import threading
from contextlib import suppress
from functools import cache

import galaxy_gui as gx
from galaxy_gui.algorithms.classify.trees.induction import Induction, TreeSettings
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.runtime.kernel_cache import cache_folder
from galaxy_gui.core.runtime.parallel import WORKERS
from galaxy_gui.core.runtime.stoppable import in_process

_BEGUN = "begun"


@cache
def share_compiling() -> None:
    """While the first run compiles its learner, a worker compiles what the run needs after that."""
    if WORKERS > 1 and is_first_run():
        threading.Thread(target=_ask_worker, daemon=True).start()


def is_first_run() -> bool:
    """True once for each folder of kernels, in whichever process asks first."""
    with suppress(OSError):
        if folder := cache_folder():
            (folder / _BEGUN).touch(exist_ok=False)
            return True
    return False


def compile_later_stages() -> None:
    """Prune and follow a tree without growing one, and score a run: the order in which a run needs them."""
    data = gx.sample("labor")
    stub = Induction(TreeSettings(min_leaf=2, collapse=True, pruning="error-based"), data)
    stub.cut_back()
    stub.builder.snapshot().tree.scores(data)
    gx.evaluate(data, "zeror")


def _ask_worker() -> None:
    # The run compiles for itself whatever the worker has not.
    with suppress(GalaxyError, OSError):
        in_process(compile_later_stages)
