"""Library calls that cannot be interrupted, made to heed Stop.

A short call runs in a thread, which Stop leaves to finish alone. A long one runs in a worker process, which Stop
kills. A worker is a plain subprocess that is sent one pickle and answers with another. multiprocessing would run the
user's script again, loky cannot start in a bundle except on Windows, and neither starts inside a pool's own process.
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
from typing import IO, Any, TypeVar

from galaxy_gui.core import jobs
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.library_warnings import divert_library_warnings

T = TypeVar("T")
_Worker = subprocess.Popen[bytes]
# A result, or else the exception that was raised.
_Outcome = tuple[Any, BaseException | None]

# A frozen app has no `python -c`. Its entry point calls `serve` when given this argument.
WORKER_ARGUMENT = "--worker"
_POLL_SECONDS = 0.03
# Libraries jump about in large arrays. Huge pages save 0.7 s of 3.8 in the linkage of 10,000 rows.
_HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
_idle: SimpleQueue[_Worker] = SimpleQueue()


def in_thread(work: Callable[[], T], watch: Callable[[], None] = lambda: None) -> T:
    """Do `work` in a new thread, and wait for its result unless the job is stopped or `watch` raises an error."""
    outcomes: SimpleQueue[_Outcome] = SimpleQueue()
    jobs.checkpoint()
    threading.Thread(target=copy_context().run, args=(lambda: outcomes.put(_outcome(work)),), daemon=True).start()
    while True:
        with suppress(Empty):
            return _result(outcomes.get(timeout=_POLL_SECONDS))
        jobs.checkpoint()
        watch()


def in_process(work: Callable[[], T], library: str | None = None) -> T:
    """Do `work` in a worker process. It and its result must be fit for pickling.

    `library` is a slow module that the result will need. It is imported here while the worker is busy.
    """
    worker = _free_worker()
    try:
        outcome = in_thread(partial(_ask, worker, work, library))
        if isinstance(outcome[1], LimitError):
            # It is worded again, in the user's language, and the worker's memory goes back to the system.
            raise memory.exhausted()
    except BaseException:
        worker.kill()
        # The system takes a while to free a large process, and Stop need not wait for that.
        threading.Thread(target=_end, args=(worker,), daemon=True).start()
        raise
    _idle.put(worker)
    return _result(outcome)


def _free_worker() -> _Worker:
    """Workers are used again, as each would otherwise spend a second or more on imports."""
    with suppress(Empty):
        while (worker := _idle.get_nowait()).poll() is not None:
            _end(worker)
        return worker
    # -P keeps the working folder, which may hold anyone's files, off the import path.
    in_python = ["-P", "-c", f"from {__name__} import serve; serve()"]
    return subprocess.Popen(
        [sys.executable, *([WORKER_ARGUMENT] if getattr(sys, "frozen", False) else in_python)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=_HUGE_PAGES | os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _ask(worker: _Worker, work: Callable[[], object], library: str | None) -> _Outcome:
    assert worker.stdin and worker.stdout
    try:
        _send(work, worker.stdin)
        if library is not None:
            import_module(library)
        return pickle.load(worker.stdout)
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        message = tr("The job ended abruptly, most likely for lack of memory. Take a sample of the rows.")
        raise LimitError(message) from error


def _send(value: object, pipe: IO[bytes]) -> None:
    pickle.dump(value, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _end(worker: _Worker) -> None:
    worker.kill()
    # Leaving the block closes the pipes and collects the process.
    with suppress(OSError), worker:
        pass


@atexit.register
def _end_idle_workers() -> None:
    while not _idle.empty():
        _end(_idle.get())


def serve() -> None:
    """A worker's whole life. It ends as soon as its parent does, even in the middle of a call."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    memory.economize()
    divert_library_warnings()
    # If Linux has to end a process for want of memory, let it be this one and not the window.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever a library prints must stay out of the replies.
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)

    def answer(work: Callable[[], object]) -> None:
        try:
            _send(_outcome(memory.shortage_as_error()(work)), replies)
        except BaseException:
            os._exit(1)

    try:
        while True:
            threading.Thread(target=answer, args=(pickle.load(requests),)).start()
    finally:
        os._exit(0)


def _outcome(work: Callable[[], T]) -> _Outcome:
    try:
        return work(), None
    except BaseException as failure:
        return None, failure


def _result(outcome: _Outcome) -> Any:
    result, failure = outcome
    if failure is not None:
        raise failure
    return result
