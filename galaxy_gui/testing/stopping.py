"""Presses Stop in the middle of some work, by counting its looks at the job and so with no timing."""

import sys
from collections.abc import Callable
from itertools import count

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Stopped
from galaxy_gui.core.jobs import Job

Work = Callable[[Dataset], object]


class _CountingJob(Job):
    def __init__(self, stop_at: int | None = None) -> None:
        super().__init__()
        self.looks, self._stop_at = 0, stop_at

    @property
    def is_stopped(self) -> bool:
        self.looks += 1
        if self._stop_at is not None and self.looks >= self._stop_at:
            self.stop()
        return super().is_stopped


def assert_heeds_stop(work: Work, data: Dataset, may_be_one_pass: bool = False) -> None:
    """The work must finish if left alone, and end with Stopped if stopped at its first, middle or last look.

    With `may_be_one_pass`, work that has no Python loop over the rows need not look at all.
    """
    # Each run gets new data, since work that is remembered with the data is not done again.
    with _CountingJob().running() as whole:
        work(data.replace())
    assert isinstance(whole, _CountingJob)
    if not whole.looks:
        assert may_be_one_pass and not _loops_over_rows(work, data), "it never calls jobs.checkpoint()"
        return
    for look in sorted({1, (whole.looks + 1) // 2, whole.looks}):
        job, fresh = _CountingJob(look), data.replace()
        try:
            with job.running():
                work(fresh)
        except Stopped:
            continue
        # Work that waits for a thread may look fewer times than it did before.
        assert job.looks < look, f"it went on after Stop at checkpoint {look} of {whole.looks}"


def _loops_over_rows(work: Work, data: Dataset) -> bool:
    once, thrice = (_calls(work, data.take([*range(len(data))] * times).replace()) for times in (1, 3))
    return thrice - once >= len(data)


def _calls(work: Work, data: Dataset) -> int:
    events, before = count(), sys.getprofile()
    sys.setprofile(lambda *event: next(events))
    try:
        work(data)
    finally:
        sys.setprofile(before)
    return next(events)
