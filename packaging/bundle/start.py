"""The bundle's two programs: `galaxy` for commands, and `galaxy-gui`, which opens no console."""

import multiprocessing
import sys
from pathlib import Path

from galaxy_gui.__main__ import main, window

if __name__ == "__main__":
    # A child process starts this same program, with words that are neither a command nor a file.
    multiprocessing.freeze_support()
    if sys.argv[1:2] == ["--worker"]:
        from galaxy_gui.core.runtime.stoppable import serve

        serve()
    sys.exit(window() if Path(sys.executable).stem == "galaxy-gui" else main())
