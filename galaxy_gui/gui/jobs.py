"""Runs work in threads and hands the outcome back on the window's thread."""

import logging
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from galaxy_gui.core.errors import GalaxyError, Stopped
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import Job

T = TypeVar("T")
_POLL_MILLISECONDS = 100
_NICENESS = 5
_log = logging.getLogger(__name__)


class Unexpected(GalaxyError):
    """A fault of Galaxy's own, with the details that a bug report needs."""

    def __init__(self, error: BaseException) -> None:
        super().__init__(tr("Something went wrong inside Galaxy. Your work is still open."))
        self.details = "".join(traceback.format_exception(error))
        _log.error("Unexpected error\n%s", self.details)


@dataclass(eq=False)
class BackgroundTask:
    """Work in a thread, and who is to hear of it. The status bar shows one that has a title, and Stop ends it.

    `ended` is called however it ends. Closing the window asks before it stops a task that `makes_work`, such as a run,
    and waits for one that `writes_file`.
    """

    title: str
    owner: QObject
    done: Callable[[Any], object]
    failed: Callable[[GalaxyError], object]
    ended: Callable[[], object] | None
    makes_work: bool
    writes_file: bool
    job: Job = field(default_factory=Job)
    has_succeeded: bool = False
    has_ended: bool = False


class JobRunner(QObject):
    changed = Signal()
    # Emitted for a failure that the task's owner does not handle itself.
    failed = Signal(object)
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tasks: list[BackgroundTask] = []
        self._threads: dict[Job, threading.Thread] = {}
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._poll = QTimer(self, interval=_POLL_MILLISECONDS)
        self._poll.timeout.connect(self._look_in)

    @property
    def titled(self) -> list[BackgroundTask]:
        return [task for task in self.tasks if task.title]

    @property
    def making_work(self) -> list[BackgroundTask]:
        return [task for task in self.tasks if task.makes_work]

    @property
    def writing_files(self) -> list[BackgroundTask]:
        return [task for task in self.tasks if task.writes_file]

    @property
    def is_idle(self) -> bool:
        """Stopped work counts until its thread has ended."""
        return not self._threads

    def start(
        self,
        owner: QObject,
        work: Callable[[], T],
        done: Callable[[T], object],
        *,
        title: str = "",
        failed: Callable[[GalaxyError], object] | None = None,
        ended: Callable[[], object] | None = None,
        makes_work: bool = False,
        writes_file: bool = False,
    ) -> BackgroundTask:
        """`work` must hold plain data only, never a Qt object. Deleting `owner` stops it, and nothing is called."""
        task = BackgroundTask(title, owner, done, failed or self.failed.emit, ended, makes_work, writes_file)
        self.tasks.append(task)
        self._threads[task.job] = threading.Thread(
            target=self._run, args=(task.job, work), name="galaxy-job", daemon=True
        )
        self._threads[task.job].start()
        self._announce()
        return task

    def stop(self, task: BackgroundTask | None) -> None:
        """For the window the task ends now. Whatever its thread still yields is dropped."""
        if task is not None and task in self.tasks:
            task.job.abandon()
            self._end(task)

    def interrupt(self, task: BackgroundTask | None) -> None:
        """What the user's Stop does: a search may first finish with the best that it has found."""
        if task is not None and task in self.tasks:
            task.job.stop()
            if task.job.is_stopped:
                self._end(task)

    def stop_all(self, tasks: Iterable[BackgroundTask]) -> None:
        for task in tasks:
            self.stop(task)

    def stop_titled(self) -> None:
        for task in self.titled:
            self.interrupt(task)

    def after(self, tasks: Collection[BackgroundTask], act: Callable[[], object]) -> None:
        """Call `act` once these tasks have ended, in whatever way, and their owners have heard of it."""

        def look() -> None:
            if all(task.has_ended for task in tasks):
                self.changed.disconnect(look)
                act()

        self.changed.connect(look)
        look()

    def shut_down(self, patience: float = 5.0) -> bool:
        """Whether every thread ended in time."""
        while self.tasks:
            self.stop(self.tasks[0])
        deadline = time.monotonic() + patience
        for thread in self._threads.values():
            thread.join(max(0.0, deadline - time.monotonic()))
        return not any(thread.is_alive() for thread in self._threads.values())

    def _run(self, job: Job, work: Callable[[], object]) -> None:
        outcome: object
        if sys.platform == "linux":
            # With every core busy, painting comes first. Only on Linux is this the thread's own, and not the process's.
            os.nice(_NICENESS)
        try:
            with job.running():
                outcome = work()
        except GalaxyError as error:
            # The traceback would keep the failed job's arrays alive.
            outcome, error.__cause__, error.__context__ = error.with_traceback(None), None, None
        except Exception as error:
            outcome = Unexpected(error)
        if isValid(self):
            self._finished.emit((job, outcome))

    def _deliver(self, finished: tuple[Job, object]) -> None:
        job, outcome = finished
        self._threads.pop(job).join()
        task = next((task for task in self.tasks if task.job is job), None)
        if task is None:
            return
        self.tasks.remove(task)
        task.has_succeeded = not isinstance(outcome, GalaxyError)
        try:
            if isValid(task.owner) and not isinstance(outcome, Stopped):
                receiver: Callable[[Any], object] = task.failed if isinstance(outcome, GalaxyError) else task.done
                receiver(outcome)
        finally:
            self._end(task)

    def _end(self, task: BackgroundTask) -> None:
        if task in self.tasks:
            self.tasks.remove(task)
        if task.ended is not None and isValid(task.owner):
            task.ended()
        # Its owner may keep the task, but not the data and results that these hold.
        task.done = task.failed = lambda outcome: None
        task.ended, task.has_ended = None, True
        self._announce()

    def _look_in(self) -> None:
        for task in [task for task in self.tasks if not isValid(task.owner)]:
            self.stop(task)
        self.changed.emit()

    def _announce(self) -> None:
        if not self.titled:
            self._poll.stop()
        elif not self._poll.isActive():
            self._poll.start()
        self.changed.emit()


class LatestOnlyTask:
    """One owner's background work, of which only the newest request matters."""

    def __init__(self, runner: JobRunner, owner: QObject) -> None:
        self._runner, self._owner = runner, owner
        self.task: BackgroundTask | None = None

    def start(self, work: Callable[[], T], done: Callable[[T], object], **details: Any) -> None:
        self.stop()
        self.task = self._runner.start(self._owner, work, done, **details)

    def stop(self) -> None:
        self._runner.stop(self.task)

    def interrupt(self) -> None:
        self._runner.interrupt(self.task)

    @property
    def is_running(self) -> bool:
        return self.task in self._runner.tasks
