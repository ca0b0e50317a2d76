"""Progress and Stop. Code deep in the engine reports to whichever job it is running under."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from galaxy_gui.core.errors import Stopped
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime import memory


class Job:
    """One piece of work. Any thread may read its progress, or call `stop` to end it with `Stopped`.

    A run of `auto` is the exception: the first `stop` has it finish with the best that it has found, and a second
    ends it.

    Attributes:
        fraction: How much is done, from 0 to 1.
        activity: What it is doing, in words.

    Example:
        >>> with gx.Job().running() as job:
        ...     model = gx.train(gx.sample("iris"), "oner")
        >>> job.fraction == 1
        True
    """

    def __init__(self) -> None:
        self.fraction = 0.0
        self.activity = ""
        self.preview: object | None = None
        self.flag = np.zeros(1, np.uint8)
        self.parts: list[Job] = []
        # Whether there is a best so far, or None where nothing would keep one.
        self.has_best: bool | None = None
        self.is_finishing = False

    def stop(self) -> None:
        if self.has_best and not self.is_finishing:
            self.is_finishing, self.activity = True, tr("Finishing with the best so far. Stop again to drop it.")
        else:
            self.flag[0] = 1
        for part in self.parts.copy():
            part.abandon()

    def abandon(self) -> None:
        """Stop, and keep nothing."""
        self.is_finishing = True
        self.stop()

    @property
    def is_stopped(self) -> bool:
        return bool(self.flag[0])

    @contextmanager
    def running(self) -> Iterator["Job"]:
        with _entered(_Scope(self, lambda fraction: setattr(self, "fraction", fraction))), memory.shortage_as_error():
            yield self


class _Scope(NamedTuple):
    job: Job | None
    report: Callable[[float], None]
    previews: bool = True


_UNWATCHED = _Scope(None, lambda fraction: None, previews=False)
_NEVER_STOPPED = np.zeros(1, np.uint8)
_scope: ContextVar[_Scope] = ContextVar("job", default=_UNWATCHED)
_is_unseen = ContextVar("unseen", default=False)


@contextmanager
def _entered(scope: _Scope) -> Iterator[None]:
    token = _scope.set(scope)
    try:
        yield
    finally:
        _scope.reset(token)


@contextmanager
def in_a_job() -> Iterator[None]:
    """Work that nobody watches gets a job too, so that it ends when memory runs out."""
    outer = _scope.get()
    with _entered(_Scope(outer.job or Job(), outer.report, outer.previews)):
        yield


@contextmanager
def part(job: Job, seconds: float = math.inf) -> Iterator[None]:
    """Inside, work can be stopped alone: through `job`, or once `seconds` have passed. The code after it goes on."""
    outer = _scope.get()
    parts = [] if outer.job is None else outer.job.parts
    timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), job.stop)
    timer.daemon = True
    parts.append(job)
    try:
        timer.start()
        checkpoint()
        with suppress(Stopped), _entered(_Scope(job, outer.report, outer.previews)):
            yield
    finally:
        timer.cancel()
        parts.remove(job)
    checkpoint()


@contextmanager
def keeping_the_best() -> Iterator[None]:
    """Inside, once a search `has_a_best`, Stop lets the work finish. It takes effect after the block."""
    job = _scope.get().job or Job()
    job.has_best = False
    try:
        yield
    finally:
        job.has_best = None
        if job.is_finishing:
            job.stop()


def has_a_best() -> None:
    """For a search that has found something worth keeping, and heeds `is_finishing`."""
    scope = _scope.get()
    if scope.previews and scope.job is not None and scope.job.has_best is not None:
        scope.job.has_best = True


def is_finishing() -> bool:
    """Whether Stop has asked searches to make do with what they have."""
    job = _scope.get().job
    return job is not None and job.is_finishing


def checkpoint(fraction: float | None = None) -> None:
    """Report progress from a long loop, and end the job if it was stopped or memory is running out.

    Args:
        fraction: How much of the present stage is done, from 0 to 1.

    Example:
        >>> with gx.Job().running() as job:
        ...     gx.checkpoint(0.5)
        >>> job.fraction
        0.5
    """
    scope = _scope.get()
    if scope.job is not None:
        if scope.job.is_stopped:
            raise Stopped(tr("Stopped."))
        memory.watch()
    if fraction is not None:
        scope.report(fraction)


def stop_flag() -> NDArray[np.uint8]:
    """For a long kernel, which returns early once element 0 is set. Call `checkpoint` after it."""
    job = _scope.get().job
    return _NEVER_STOPPED if job is None else job.flag


@contextmanager
def stage(start: float, end: float, activity: str | None = None) -> Iterator[None]:
    """Inside, progress from 0 to 1 covers this part of the enclosing stage."""
    outer = _scope.get()
    checkpoint(start)
    if activity is not None and outer.job is not None:
        outer.job.activity = activity
    with reporting_to(lambda fraction: outer.report(start + fraction * (end - start))):
        yield
    checkpoint(end)


def reporting_to(report: Callable[[float], None]) -> AbstractContextManager[None]:
    outer = _scope.get()
    return _entered(_Scope(outer.job, report, outer.previews))


def reporter() -> Callable[[float], None]:
    return _scope.get().report


@contextmanager
def without_previews() -> Iterator[None]:
    """For models that the user will not see, such as a fold's."""
    outer = _scope.get()
    with _entered(_Scope(outer.job, outer.report, previews=False)):
        token = _is_unseen.set(True)
        try:
            yield
        finally:
            _is_unseen.reset(token)


def is_unseen() -> bool:
    """Whether this is inside `without_previews`, so that figures which only describe a model can be spared."""
    return _is_unseen.get()


def preview(build: Callable[[], object]) -> None:
    """Offer views of work in progress. They are built only if someone watches and has taken the last."""
    scope = _scope.get()
    if scope.previews and scope.job is not None and scope.job.preview is None:
        scope.job.preview = build()
