"""The Qt application that fonts need, for scripts that have no window."""

import atexit
import threading
from concurrent.futures import Future

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QApplication

_STARTING = threading.Lock()


def application() -> QCoreApplication:
    """The running application, or a new one that needs no display. Any thread may call this."""
    with _STARTING:
        if (running := QApplication.instance()) is not None:
            return running
        return _offscreen() if threading.current_thread() is threading.main_thread() else _in_own_thread()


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
