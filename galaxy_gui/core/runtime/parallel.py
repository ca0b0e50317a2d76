"""One bounded pool of threads, for work that releases the GIL.

One rule shares the cores: the threads that are at work divide them evenly. While a map runs side by side, BLAS has
one thread. A library that takes a number of OpenMP threads is given `own_share()`, since more threads than free cores
are many times slower.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext, suppress
from contextvars import copy_context
from itertools import chain
from typing import Any, TypeVar, cast

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.runtime import blas

Item = TypeVar("Item")
Answer = TypeVar("Answer")
Columns = TypeVar("Columns", bound=Sequence[Any] | Rows)

WORKERS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
POOL_THREAD = "galaxy-pool"
# With more items, progress counts only those that are finished.
_FINE_STEPS = 30
_BLOCK_CELLS = 200_000
_BLOCK_COLUMNS = 500
_pool = ThreadPoolExecutor(max(WORKERS - 1, 1), thread_name_prefix=POOL_THREAD)
_busy_threads: list[int] = []


@contextmanager
def busy_core() -> Iterator[None]:
    """Inside, this thread counts as being at work."""
    _busy_threads.append(thread := threading.get_ident())
    try:
        yield
    finally:
        _busy_threads.remove(thread)


def own_share() -> int:
    """How many threads a library may use now."""
    return max(WORKERS // (len(set(_busy_threads)) or 1), 1)


def parallel_map(work: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
    """Answers in order, with progress and Stop.

    The caller works too, and pool threads join as they fall free. So calls may nest (blocks inside
    folds) and jobs may overlap, without deadlock or a thread for each.
    """
    pending = list(items)
    if len(pending) == 1:
        jobs.checkpoint()
        answer = work(pending[0])
        jobs.checkpoint(1.0)
        return [answer]
    answers: dict[int, Answer] = {}
    failures: dict[int, BaseException] = {}
    shares = [0.0] * len(pending)
    done = 0.0
    report, lock, tickets = jobs.reporter(), threading.Lock(), iter(range(len(pending)))

    def advance(index: int, fraction: float) -> None:
        nonlocal done
        if fraction < 1 and len(pending) > _FINE_STEPS:
            return
        with lock:
            done += fraction - shares[index]
            shares[index] = fraction
            report(done / len(pending))

    def run(index: int) -> None:
        with jobs.reporting_to(lambda fraction: advance(index, fraction)):
            jobs.checkpoint()
            answers[index] = work(pending[index])
            jobs.checkpoint(1.0)

    @busy_core()
    def drain() -> None:
        while not failures:
            with lock:
                index = next(tickets, None)
            if index is None:
                return
            try:
                run(index)
            except BaseException as failure:
                failures[index] = failure

    turns = [drain] * (min(WORKERS, len(pending)) - 1)
    helpers: list[Future[None]] = []
    with blas.one_thread() if turns else nullcontext():
        # Once a script's main thread has ended, Python's pools take no work, and the caller does it all.
        with suppress(RuntimeError):
            helpers.extend(_pool.submit(copy_context().run, lambda: turns.pop()()) for _ in range(len(turns)))
        drain()
        wait([helper for helper in helpers if not helper.cancel()])
    # A cancelled helper stays in the pool's queue, and would keep the work's arrays until an outer map ends.
    turns.clear()
    if failures:
        try:
            raise failures[min(failures)]
        finally:
            # Their tracebacks lead back here, and would keep the work's arrays until the next collection.
            failures.clear()
    return [answers[index] for index in range(len(pending))]


def blocks(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def column_blocks(items: Columns, rows: int) -> list[Columns]:
    """Batches that are worth a task each: one long column, or many short ones."""
    size = min(max(_BLOCK_CELLS // max(rows, 1), 1), _BLOCK_COLUMNS)
    return [cast(Columns, items[block]) for block in blocks(len(items), size)]


def each_column(work: Callable[[Item], Answer], items: Sequence[Item], rows: int) -> list[Answer]:
    batches = parallel_map(lambda batch: [work(item) for item in batch], column_blocks(items, rows))
    return list(chain.from_iterable(batches))
