"""Running tasks on dask.distributed."""

import logging
import pickle
import time
import uuid
import warnings
from collections.abc import Sequence
from functools import partial
from queue import SimpleQueue
from typing import Any

from galaxy_gui.api.compare.store import code_version
from galaxy_gui.api.compare.tasks import CellTask, Receiver
from galaxy_gui.core import jobs
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.stoppable import in_thread
from galaxy_gui.core.steps.preparation import Preparation
from galaxy_gui.evaluation.experiment import Cell

_CONNECT_SECONDS = 10
_SECONDS_WITHOUT_WORKERS = 60


def run_on_scheduler(
    address: str, tasks: Sequence[CellTask], preparations: dict[int, Preparation], receive: Receiver
) -> None:
    """A data set travels once, inside a task. Unlike scattered data, that stays on the scheduler if a worker dies."""
    with _connected(address) as client:
        run, finished, pending = uuid.uuid4().hex, SimpleQueue[Any](), {}
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            sent = {
                line: client.submit(pickle.loads, pickle.dumps(preparations[line]), key=f"galaxydata-{run}-{line}")
                for line in sorted({task.place[0] for task in tasks})
            }
        for number, task in enumerate(tasks):
            jobs.checkpoint()
            work = partial(_run_remotely, task, code_version(task.learner))
            # Early cells finish first, so that a comparison that is cut short has whole cells to keep.
            future = client.submit(work, sent[task.place[0]], key=f"galaxytask-{run}-{number}", priority=-number)
            pending[future.key] = task
            future.add_done_callback(finished.put)
        while pending:
            key, cell = _next_finished(client, finished, address)
            receive(pending.pop(key), cell)
            jobs.checkpoint(1 - len(pending) / len(tasks))


def _connected(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError:
        raise GalaxyError(tr("A scheduler needs dask. Install it with: pip install distributed")) from None
    # Dask logs a traceback for a lost connection, which Galaxy reports in a sentence.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        # A client that is given a malformed address hangs as it is closed.
        get_address_host_port(address, strict=False)
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        message = tr("Cannot reach a dask scheduler at “{address}”: {reason}", address=address, reason=error)
        raise GalaxyError(message) from error


def _run_remotely(task: CellTask, version: str, preparation: Preparation) -> Cell:
    if code_version(task.learner) != version:
        return Cell(failure=tr("A worker has another version of Galaxy or its libraries. Install the same everywhere."))
    return task.run(preparation)


def _next_finished(client: Any, finished: SimpleQueue[Any], address: str) -> tuple[str, Cell]:
    """A task's key and its cell. Fetching waits too: a cell that is lost with its worker has to be run again."""
    checked = time.monotonic()

    def watch() -> None:
        nonlocal checked
        if client.status != "running":
            raise _lost(address)
        if time.monotonic() > checked + _SECONDS_WITHOUT_WORKERS:
            if not client.nthreads():
                raise GalaxyError(tr("The scheduler at “{address}” has no workers.", address=address))
            checked = time.monotonic()

    return in_thread(lambda: ((future := finished.get()).key, _outcome(future, address)), watch)


def _outcome(future: Any, address: str) -> Cell:
    if future.cancelled():
        raise _lost(address)
    try:
        cell: Cell = future.result()
    except Exception as error:
        return Cell(failure=tr("The cluster could not run it: {error}", error=repr(error)))
    return cell


def _lost(address: str) -> GalaxyError:
    return GalaxyError(
        tr("The scheduler at “{address}” was lost. Run the comparison again to resume.", address=address)
    )
