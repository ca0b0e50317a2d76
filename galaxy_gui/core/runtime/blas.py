"""Keeping BLAS to one thread while Galaxy's own threads fill the cores.

The commands and the window set that at start-up, but a script's BLAS is the script's own.
"""

import sys
import threading
from collections.abc import Callable
from contextlib import ContextDecorator, ExitStack, suppress
from functools import cache

from threadpoolctl import ThreadpoolController

_lock, _limits, _users = threading.Lock(), ExitStack(), 0
_limited: ThreadpoolController | None = None


class one_thread(ContextDecorator):
    """The limit is the whole process's, so the first thread to enter sets it and the last to leave lifts it.

    It is no generator: Python would close one that Stop had left behind as the program exits, and hang there.
    """

    def __enter__(self) -> None:
        global _users, _limited
        with _lock:
            libraries = _libraries("scipy.linalg" in sys.modules)
            if libraries is not _limited and any(each["num_threads"] != 1 for each in libraries.info()):
                _apart(lambda: _limits.callback(_apart, libraries.limit(limits=1).restore_original_limits))
            _users, _limited = _users + 1, libraries

    def __exit__(self, *failure: object) -> None:
        global _users, _limited
        with _lock:
            _users -= 1
            if not _users:
                _limits.close()
                _limited = None


def _apart(change: Callable[[], object]) -> None:
    """A thread that sets a limit keeps all others from changing it, as long as it lives. So this one ends at once."""
    # No thread starts once Python is exiting.
    with suppress(RuntimeError):
        (thread := threading.Thread(target=change)).start()
        thread.join()


@cache
def _libraries(with_scipy: bool) -> ThreadpoolController:
    """scipy brings a BLAS of its own, so they are looked for again once it is loaded."""
    return ThreadpoolController().select(user_api="blas")
