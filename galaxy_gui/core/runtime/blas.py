"""Keeping BLAS to one thread while Galaxy's own threads fill the cores.

The commands and the window set that at start-up, but a script's BLAS is the script's own.
"""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator, ExitStack
from functools import cache

from threadpoolctl import ThreadpoolController

_lock, _limit, _users = threading.Lock(), ExitStack(), 0
# threadpoolctl lets only the thread that set a limit lift it.
_keeper = ThreadPoolExecutor(1, "galaxy-blas")


class one_thread(ContextDecorator):
    """The limit is the whole process's, so the first thread to enter sets it and the last to leave lifts it.

    It is no generator: Python would close one that Stop had left behind as the program exits, and hang there.
    """

    def __enter__(self) -> None:
        global _users
        with _lock:
            if not _users:
                libraries = _libraries("scipy.linalg" in sys.modules)
                _keeper.submit(lambda: _limit.enter_context(libraries.limit(limits=1))).result()
            _users += 1

    def __exit__(self, *failure: object) -> None:
        global _users
        with _lock:
            _users -= 1
            if not _users:
                _keeper.submit(_limit.close).result()


@cache
def _libraries(with_scipy: bool) -> ThreadpoolController:
    """scipy brings a BLAS of its own, so they are looked for again once it is loaded."""
    return ThreadpoolController().select(user_api="blas")
