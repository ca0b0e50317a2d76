"""Running a command's work with a progress bar on standard error, and Ctrl+C as Stop."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import nullcontext, suppress
from typing import TypeVar

from galaxy_gui.core.jobs import Job

T = TypeVar("T")
_QUIET_SECONDS = 1.0
_REFRESH_SECONDS = 0.1


def watched(work: Callable[[], T], keeps_best: bool = False) -> T:
    """The work goes to another thread, since a kernel would keep this one from hearing Ctrl+C.

    With `keeps_best`, what the work still gives after the first Ctrl+C is kept.
    """
    job = Job()

    def run() -> T:
        with job.running():
            return work()

    with ThreadPoolExecutor(1) as thread:
        future = thread.submit(run)
        try:
            with suppress(KeyboardInterrupt) if keeps_best else nullcontext():
                _show_progress(job, future)
            if not future.done():
                job.stop()
                _show_progress(job, future)
        except KeyboardInterrupt:
            job.abandon()
            raise
        return future.result()


def _show_progress(job: Job, future: Future[T]) -> None:
    if wait([future], _QUIET_SECONDS).done:
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    # Some releases of rich end even a disabled bar with a blank line.
    console = Console(stderr=True, quiet=not sys.stderr.isatty())
    with Progress(*columns, console=console, transient=True, disable=console.quiet) as bar:
        task = bar.add_task(job.activity, total=1)
        while not wait([future], _REFRESH_SECONDS).done:
            bar.update(task, completed=job.fraction, description=job.activity)
