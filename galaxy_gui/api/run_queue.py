"""Runs that take their turns, of which any can be skipped."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from galaxy_gui.api.result import Result
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import GalaxyError, Stopped
from galaxy_gui.core.i18n import tr


class Outcome(NamedTuple):
    """How a run ended: with its result, or with the reason why it has none."""

    algorithm: Algorithm
    result: Result | GalaxyError
    seconds: float


def attempt(algorithm: Algorithm, run: Callable[[], Result]) -> Outcome:
    """Any refusal or failure but Stop is an outcome."""
    started = time.perf_counter()
    result: Result | GalaxyError
    try:
        result = run()
    except Stopped:
        raise
    except GalaxyError as error:
        result = error.with_traceback(None)
    return Outcome(algorithm, result, time.perf_counter() - started)


class RunQueue:
    """While one thread goes through `run`, another may call `skip`."""

    def __init__(self, work: Mapping[Algorithm, Callable[[], Result]]) -> None:
        self._work, self._current = work, jobs.Job()

    def skip(self) -> None:
        self._current.stop()

    def run(self, data: Dataset, skip_after: float = math.inf) -> Iterator[Outcome]:
        """Those that do not suit the data are passed over."""
        suitable = [algorithm for algorithm in self._work if algorithm.refusal(data) is None]
        for done, algorithm in enumerate(suitable):
            self._current, outcome, started = jobs.Job(), None, time.perf_counter()
            activity = tr("{name}, {number} of {count}", name=algorithm.name, number=done + 1, count=len(suitable))
            with (
                jobs.stage(done / len(suitable), (done + 1) / len(suitable), activity),
                jobs.part(self._current, skip_after),
            ):
                outcome = attempt(algorithm, self._work[algorithm])
            yield outcome or Outcome(algorithm, Stopped(tr("Skipped.")), time.perf_counter() - started)
