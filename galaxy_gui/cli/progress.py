"""Running a command's work with a progress bar on standard error, and Ctrl+C as Stop."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from galaxy_gui.core.jobs import Job

T = TypeVar("T")
_QUIET_SECONDS = 1.0
_REFRESH_SECONDS = 0.1


def watched(work: Callable[[], T]) -> T:
    """The work goes to another thread, since a kernel would keep this one from hearing Ctrl+C."""
    job = Job()

    def run() -> T:
        with job.running():
            return work()

    with ThreadPoolExecutor(1) as thread:
        future = thread.submit(run)
        try:
            if not wait([future], _QUIET_SECONDS).done:
                _show_progress(job, future)
        except KeyboardInterrupt:
            job.stop()
            raise
        return future.result()


def _show_progress(job: Job, future: Future[T]) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(job.activity, total=1)
        while not wait([future], _REFRESH_SECONDS).done:
            bar.update(task, completed=job.fraction, description=job.activity)
