"""Gets the engine ready behind the window. Compiling in a thread would stall the window, so a child process does it."""

import gc
import multiprocessing
from multiprocessing.process import BaseProcess

from PySide6.QtCore import QObject, QTimer, Signal

from galaxy_gui.core.i18n import tr
from galaxy_gui.gui.engine import load_engine
from galaxy_gui.gui.session import Session

_POLL_MILLISECONDS = 500


class WarmUp(QObject):
    # What to say in the status bar; empty once all is ready.
    announced = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._child: BaseProcess | None = None
        self._poll = QTimer(self, interval=_POLL_MILLISECONDS)
        self._poll.timeout.connect(self._check_child)

    def start(self) -> None:
        self._session.jobs.start(self, _load, self._loaded)

    def _loaded(self, is_cold: bool) -> None:
        # Modules live for good. Leaving them out keeps each later collection short.
        gc.freeze()
        if not is_cold:
            self._session.jobs.start(self, _run_first_learner, lambda _: gc.freeze())
            return
        from galaxy_gui.api.warming import warm_kernels

        self._child = multiprocessing.get_context("spawn").Process(target=warm_kernels, daemon=True)
        self._child.start()
        self._poll.start()
        self.announced.emit(tr("Compiling the algorithms, once. Until that ends, a run takes longer to start."))

    def _check_child(self) -> None:
        if self._child is not None and not self._child.is_alive():
            self._poll.stop()
            self.announced.emit("")


def _load() -> bool:
    load_engine()
    from galaxy_gui.api.warming import needs_warming

    return needs_warming()


def _run_first_learner() -> None:
    from galaxy_gui.api.warming import warm_first_learner

    warm_first_learner()
