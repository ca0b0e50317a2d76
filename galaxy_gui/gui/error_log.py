"""Errors that nothing else caught: each is shown in the window and written to a log file, as are warnings."""

import logging
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from galaxy_gui import __version__
from galaxy_gui.core.errors import GalaxyError, Stopped
from galaxy_gui.core.runtime import library_warnings
from galaxy_gui.gui.jobs import Unexpected

_LARGEST_LOG = 1_000_000
_OLDER_LOGS = 2


def log_to(folder: Path) -> None:
    """The file is made when there is first something to write. Without one, errors go to standard error."""
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(
            folder / "galaxy.log", "a", _LARGEST_LOG, _OLDER_LOGS, "utf-8", delay=True, errors="backslashreplace"
        )
        handler.setFormatter(logging.Formatter(f"%(asctime)s Galaxy {__version__} on {sys.platform}: %(message)s"))
        logging.getLogger("galaxy_gui").addHandler(handler)
        library_warnings.log.setLevel(logging.DEBUG)


def catch_errors(show: Callable[[GalaxyError], object]) -> None:
    """`show` may be called from any thread."""

    def caught(error: BaseException | None) -> None:
        if isinstance(error, Exception) and not isinstance(error, Stopped):
            show(error if isinstance(error, GalaxyError) else Unexpected(error))

    sys.excepthook = lambda kind, error, trace: caught(error)
    threading.excepthook = lambda failure: caught(failure.exc_value)
