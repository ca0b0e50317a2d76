"""Sends `galaxy` to a command or to the window."""

import atexit
import gc
import os
import sys
import warnings
from pathlib import Path

from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.library_warnings import divert_library_warnings

# Qt warns about fonts and the desktop. Only the warnings that say why no window can open are kept.
_QT_LOGGING = "*.warning=false;qt.qpa.plugin.warning=true;qt.qpa.xcb.warning=true"


def main() -> int:
    from galaxy_gui.cli.app import COMMANDS, run_command

    arguments = sys.argv[1:]
    if not arguments or (arguments[0] not in COMMANDS and len(arguments) == 1 and _is_a_file_name(arguments[0])):
        return window()
    _set_up_process()
    # Importing makes many objects that live to the end. Searching them for cycles, on the way and again at
    # exit, would be a quarter of a small command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    return run_command(arguments)


def window() -> int:
    _set_up_process()
    from galaxy_gui.gui.app import run_window

    return run_window(Path(sys.argv[1]) if len(sys.argv) > 1 else None)


def _is_a_file_name(word: str) -> bool:
    return not word.startswith("-") and (bool(Path(word).suffix) or Path(word).is_file())


def _set_up_process() -> None:
    # Folds already fill the cores, and BLAS threads on top of them would fight. This must precede numpy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    memory.economize()
    divert_library_warnings()
    if not sys.warnoptions:
        warnings.formatwarning = lambda message, *place, **line: f"galaxy: {message}\n"
        os.environ.setdefault("QT_LOGGING_RULES", _QT_LOGGING)


if __name__ == "__main__":
    sys.exit(main())
