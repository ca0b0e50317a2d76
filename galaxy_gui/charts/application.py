"""The Qt application that fonts need, for scripts that have no window."""

import atexit
import os
import sys
import threading
from concurrent.futures import Future
from pathlib import Path

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr

_STARTING = threading.Lock()


def application() -> QCoreApplication:
    """The running application, or a new one that needs no display. Any thread may call this."""
    with _STARTING:
        point_to_fonts()
        if (running := QApplication.instance()) is None:
            running = _offscreen() if threading.current_thread() is threading.main_thread() else _in_own_thread()
    if isinstance(running, QApplication) and not QFontDatabase.families():
        raise FileError(tr("No font is installed, so text cannot be drawn. Install one, such as Liberation Sans."))
    return running


def point_to_fonts() -> None:
    """Without a screen, Qt on Windows finds fonts only in a folder that is named before the first text is set."""
    if sys.platform == "win32":
        os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))


def _offscreen() -> QApplication:
    return QApplication(["galaxy", "-platform", "offscreen"])


def _in_own_thread() -> QApplication:
    """Qt crashes unless the thread that made the application also destroys it, and a caller's may end first."""
    started: Future[QApplication] = Future()
    exiting = threading.Event()

    def own() -> None:
        try:
            started.set_result(_offscreen())
        except BaseException as error:
            started.set_exception(error)
            return
        exiting.wait()
        started.result().shutdown()

    def stop() -> None:
        exiting.set()
        owner.join()

    owner = threading.Thread(target=own, name="Qt application", daemon=True)
    owner.start()
    # Exit handlers run last first, so this comes before PySide's own.
    atexit.register(stop)
    return started.result()
