"""Library calls that cannot be interrupted, made to heed Stop.

A short call runs in a thread, which Stop leaves to finish alone. A long one runs in a worker process, which Stop
kills. Workers are started afresh rather than through multiprocessing, which would run the user's script again.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from importlib import import_module
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from galaxy_gui.core import jobs, memory
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr

T = TypeVar("T")

# A frozen app has no `python -c`. Its entry point calls `serve` when given this argument.
WORKER_ARGUMENT = "--worker"
_POLL_SECONDS = 0.03
# Libraries jump about in large arrays from glibc's malloc, which is a sixth quicker on huge pages.
_HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
_idle: "SimpleQueue[_Worker]" = SimpleQueue()


def in_thread(work: Callable[[], T]) -> T:
    outcomes: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()
    jobs.checkpoint()
    threading.Thread(target=copy_context().run, args=(lambda: outcomes.put(_outcome(work)),), daemon=True).start()
    while True:
        with suppress(Empty):
            return _result(outcomes.get(timeout=_POLL_SECONDS))
        jobs.checkpoint()


def in_process(work: Callable[[], T], library: str | None = None) -> T:
    """`work` and its result travel through a pipe, so they must be fit for pickling.

    `library` is a slow module that both sides will need. They import it at the same time.
    """
    worker = _free_worker()
    try:
        if library is not None and library not in sys.modules:
            _result(in_thread(partial(worker.run, partial(_load, library), meanwhile=partial(_load, library))))
        outcome = in_thread(partial(worker.run, work))
        if isinstance(outcome[1], LimitError):
            # It is worded again, in the user's language, and the worker's memory goes back to the system.
            raise memory.exhausted()
    except BaseException:
        worker.process.kill()
        # The system takes a while to free a large process, and Stop need not wait for that.
        threading.Thread(target=worker.end, daemon=True).start()
        raise
    _idle.put(worker)
    return _result(outcome)


class _Worker:
    def __init__(self) -> None:
        frozen = getattr(sys, "frozen", False)
        # -P keeps the working folder, which may hold anyone's files, off the import path.
        arguments = [WORKER_ARGUMENT] if frozen else ["-P", "-c", f"from {__name__} import serve; serve()"]
        self.process = subprocess.Popen(
            [sys.executable, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_HUGE_PAGES | os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def run(
        self, work: Callable[[], object], meanwhile: Callable[[], None] = lambda: None
    ) -> tuple[Any, BaseException | None]:
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump(work, self.process.stdin, pickle.HIGHEST_PROTOCOL)
            self.process.stdin.flush()
            meanwhile()
            return pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            message = tr("The job ended abruptly, most likely for lack of memory. Take a sample of the rows.")
            raise LimitError(message) from error

    def end(self) -> None:
        self.process.kill()
        # Leaving the block closes the pipes and collects the process.
        with suppress(OSError), self.process:
            pass


def _free_worker() -> _Worker:
    with suppress(Empty):
        while (worker := _idle.get_nowait()).process.poll() is not None:
            worker.end()
        return worker
    return _Worker()


@atexit.register
def _end_idle_workers() -> None:
    while not _idle.empty():
        _idle.get().end()


def serve() -> None:
    """A worker's whole life. It ends as soon as its parent does, even in the middle of a call."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    memory.economize()
    # If Linux has to end a process for want of memory, let it be this one and not the window.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever a library prints must stay out of the replies.
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)

    def answer(work: Callable[[], object]) -> None:
        try:
            pickle.dump(_outcome(memory.shortage_as_error()(work)), replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()
        except BaseException:
            os._exit(1)

    try:
        while True:
            threading.Thread(target=answer, args=(pickle.load(requests),)).start()
    finally:
        os._exit(0)


def _load(library: str) -> None:
    import_module(library)


def _outcome(work: Callable[[], T]) -> tuple[T | None, BaseException | None]:
    try:
        return work(), None
    except BaseException as failure:
        return None, failure


def _result(outcome: tuple[Any, BaseException | None]) -> Any:
    result, failure = outcome
    if failure is not None:
        raise failure
    return result
