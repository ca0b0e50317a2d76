"""The status bar: running jobs, their progress, and Stop."""

import time

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QStatusBar

from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.parts import ElidedLabel, panel, row, tool_button

_MESSAGE_MILLISECONDS = 6000
_STEPS = 1000
# Work that ends sooner than this would only make the bar flicker.
_SECONDS_UNSEEN = 0.08


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._jobs = session.jobs
        self._busy_since: float | None = None
        self.setSizeGripEnabled(False)
        self.setContentsMargins(4, 0, 8, 0)
        self.activity, self.background = ElidedLabel(), ElidedLabel(look="muted")
        self.activity.setMaximumWidth(520)
        self.activity.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.progress = QProgressBar(maximum=_STEPS, textVisible=False)
        self.progress.setFixedWidth(150)
        self.progress.setAccessibleName(tr("Progress"))
        self.stop_button = tool_button(tr("Stop"), "stop-fill", self._jobs.stop_titled, show_text=True)
        self._running = panel(row(self.activity, self.progress, self.stop_button))
        self.addPermanentWidget(self.background)
        self.addPermanentWidget(self._running)
        self.setFixedHeight(self._running.sizeHint().height() + 4)
        self._running.hide()
        self._jobs.changed.connect(self._show_jobs)
        session.said.connect(self._say)

    def _say(self, text: str) -> None:
        self.showMessage(text, _MESSAGE_MILLISECONDS)

    def _show_jobs(self) -> None:
        tasks, now = self._jobs.titled, time.monotonic()
        self._busy_since = (self._busy_since or now) if tasks else None
        self._running.setVisible(now - (self._busy_since or now) > _SECONDS_UNSEEN)
        if tasks:
            text = ": ".join(filter(None, (tasks[0].title, tasks[0].job.activity)))
            self.activity.setText(text if len(tasks) == 1 else tr_n("{n} job running", "{n} jobs running", len(tasks)))
            self.progress.setValue(round(_STEPS * sum(task.job.fraction for task in tasks) / len(tasks)))
