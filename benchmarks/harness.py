"""Timing a job in Galaxy and its peers."""

import gc
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

Job = Callable[[], object]
_ENOUGH_SECONDS = 3.0
_MOST_REPEATS = 7


class Unavailable(Exception):
    """A case's data or peer is not on this machine."""


@dataclass(frozen=True)
class Peer:
    """`floor` is how many times faster than this peer Galaxy must be, if the peer takes over `waited` seconds."""

    name: str
    job: Job
    floor: float | None = None
    waited: float = 0.0


def weka_scheme(job: Job) -> Peer:
    return Peer("WEKA", job, floor=8, waited=1)


@dataclass(frozen=True)
class Case:
    """`limit` is the most seconds that Galaxy may take, for a job that people wait on."""

    name: str
    build: Callable[[], tuple[Job, Sequence[Peer]]]
    limit: float | None = None


@dataclass(frozen=True)
class Timed:
    """What a job returns if it times itself, to leave out its own set-up."""

    seconds: float


def best_seconds(job: Job, least: int = 4) -> float:
    """The best of `least` to seven runs, or of as many as start within half a minute."""
    times: list[float] = []
    while len(times) < _MOST_REPEATS and sum(times) < (min(least, _ENOUGH_SECONDS) if len(times) >= least else 30):
        gc.collect()
        start = time.perf_counter()
        outcome = job()
        times.append(outcome.seconds if isinstance(outcome, Timed) else time.perf_counter() - start)
    return min(times)
