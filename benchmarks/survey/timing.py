"""Timing each route, and giving up on what takes too long."""

import io
import math
import multiprocessing
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress

import numpy as np

import galaxy_gui as gx
from benchmarks.driving import settle
from benchmarks.harness import Job
from benchmarks.survey import peers
from galaxy_gui.cli.app import run_command
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Stopped

_WORTH_REPEATING = 0.7
_MOST_REPEATS = 3
# On a busy machine, time.process_time says more.
clock = time.perf_counter


def best(timed: Callable[[], float], least: int = 1) -> float:
    times = [timed()]
    while len(times) < _MOST_REPEATS and sum(times) < (math.inf if len(times) < least else _WORTH_REPEATING):
        times.append(timed())
    return min(times)


def by_api(work: Job, patience: float) -> float:
    """Infinite if it had to be stopped. That goes by the wall, as `clock` may not count a worker process."""
    job, ended, deadline = gx.Job(), threading.Event(), time.monotonic() + patience

    def watch() -> None:
        while not ended.wait(0.02):
            if time.monotonic() > deadline:
                job.stop()

    threading.Thread(target=watch).start()
    try:
        with suppress(Stopped), job.running():
            return _clocked(work)
    finally:
        ended.set()
    return math.inf


def by_command(words: list[object]) -> float:
    """Reading the file and printing are in it; starting Python is not."""

    def run() -> None:
        with redirect_stdout(io.StringIO()):
            if run_command(list(map(str, words))):
                raise RuntimeError(f"the command failed: {words}")

    return _clocked(run)


def by_window(acts: Sequence[Job]) -> tuple[float, float]:
    """Until the last outcome is drawn, and the longest time for which the event loop was held."""
    start, pauses = clock(), []
    for act in acts:
        pauses += [_clocked(act), settle()]
    return clock() - start, max(pauses)


def one_pass(data: Dataset) -> float:
    """The least that a job with no peer could cost: copying every value once."""
    values = np.concatenate(data.columns)
    return best(lambda: _clocked(values.copy))


def _clocked(work: Job) -> float:
    start = clock()
    work()
    return clock() - start


class PeerProcess:
    def __init__(self) -> None:
        self._pool = multiprocessing.get_context("spawn").Pool(1)

    def seconds(self, job: str, shape: str, patience: float) -> float:
        self._pool.apply(peers.get_ready, (job, shape))
        try:
            return best(lambda: self._pool.apply_async(peers.seconds).get(patience))
        except multiprocessing.TimeoutError:
            self.close()
            self._pool = multiprocessing.get_context("spawn").Pool(1)
            return math.inf

    def close(self) -> None:
        self._pool.terminate()
