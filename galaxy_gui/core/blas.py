"""Keeping BLAS to one thread while Galaxy's own threads fill the cores.

The commands and the window set that at start-up, but a script's BLAS is the script's own.
"""

import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_lock, _limit, _users = threading.Lock(), ExitStack(), 0


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit is the whole process's, so the first thread to enter sets it and the last to leave lifts it."""
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_kept_limit())
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()


@contextmanager
def _kept_limit() -> Iterator[None]:
    """On a thread of its own, as threadpoolctl lets only the thread that set a limit lift it."""
    limit, libraries = ExitStack(), _libraries("scipy.linalg" in sys.modules)
    with ThreadPoolExecutor(1, "galaxy-blas") as keeper:
        try:
            keeper.submit(lambda: limit.enter_context(libraries.limit(limits=1))).result()
            yield
        finally:
            keeper.submit(limit.close).result()


@cache
def _libraries(with_scipy: bool) -> ThreadpoolController:
    """scipy brings a BLAS of its own, so they are looked for again once it is loaded."""
    return ThreadpoolController().select(user_api="blas")
