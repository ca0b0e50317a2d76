"""Shares the cores between library calls. A fit with more OpenMP threads than free cores is many times slower."""

from collections.abc import Iterator
from contextlib import contextmanager

from galaxy_gui.core.runtime.parallel import WORKERS

_running: list[None] = []


@contextmanager
def busy_core() -> Iterator[None]:
    _running.append(None)
    try:
        yield
    finally:
        _running.pop()


def own_share() -> int:
    """How many threads a call that is inside `busy_core` may use."""
    return max(WORKERS // len(_running), 1)
