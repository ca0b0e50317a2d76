"""How a learner's time limit is shared between the fits of one run."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from galaxy_gui.core.runtime.parallel import WORKERS

_SCORING_SECONDS = 0.5
# From the seconds of a whole run to those of the present fit.
_allowance: ContextVar[Callable[[float], float]] = ContextVar("allowance", default=float)


def allowance(seconds: float) -> float:
    """The part of a run's `seconds` that the present fit may take. It may be negative."""
    return _allowance.get()(seconds)


@contextmanager
def _allowing(share: Callable[[float], float]) -> Iterator[None]:
    # The first answer stands, so a wrapper that fits its member many times gives each fit as much.
    token = _allowance.set(cache(share))
    try:
        yield
    finally:
        _allowance.reset(token)


@contextmanager
def counted_from_now() -> Iterator[None]:
    """What comes before the fit, such as reading the data, counts against its time. So does the scoring after it."""
    started = time.monotonic()
    with _allowing(lambda seconds: seconds - min(_SCORING_SECONDS, seconds / 10) - (time.monotonic() - started)):
        yield


class TimeShare:
    """The model of all rows may take the whole time, on one core. The folds divide it between them, on the others."""

    def __init__(self, folds: int) -> None:
        self._outer, self._waiting, self._running = _allowance.get(), folds, 0
        self._lock, self._ends = threading.Lock(), dict[float, float]()

    def _left(self, seconds: float) -> float:
        return self._ends.setdefault(seconds, time.monotonic() + self._outer(seconds)) - time.monotonic()

    @contextmanager
    def of_all_rows(self) -> Iterator[None]:
        with _allowing(lambda seconds: self._left(seconds) / (2 if WORKERS == 1 else 1)):
            yield

    @contextmanager
    def of_fold(self) -> Iterator[None]:
        with self._lock:
            waiting, self._waiting, self._running = self._waiting, self._waiting - 1, self._running + 1
        try:
            with _allowing(lambda seconds: self._left(seconds) / math.ceil(waiting / self._running)):
                yield
        finally:
            with self._lock:
                self._running -= 1
