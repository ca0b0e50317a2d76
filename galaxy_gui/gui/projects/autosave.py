"""Keeps unsaved work from being lost: asks before closing, copies the work aside, and offers it back after a crash."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QTimer

from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import tr
from galaxy_gui.formats.archive.snapshots import Snapshots
from galaxy_gui.gui.frame import Frame
from galaxy_gui.gui.jobs import LatestOnlyTask
from galaxy_gui.gui.projects.recovery import RecoveryFolder
from galaxy_gui.gui.widgets.notice import NoticeBar

if TYPE_CHECKING:
    from galaxy_gui.workspace.project import Project

_PAUSE_MILLISECONDS = 2000
_RETRY_MILLISECONDS = 10_000


class Autosave(QObject):
    """The copy of unsaved work, deleted only when the user lets the work go. `root` has a folder for each Galaxy."""

    def __init__(self, window: Frame, root: Path, pause: int = _PAUSE_MILLISECONDS) -> None:
        super().__init__(window)
        self._window, self._projects, self._root = window, window.projects, root
        self._copying = LatestOnlyTask(window.session.jobs, self)
        self._own: tuple[RecoveryFolder, Snapshots] | None = None
        self._offered: RecoveryFolder | None = None
        # Recovered work stays where it was until it has been copied anew, or saved.
        self._recovered: list[RecoveryFolder] = []
        self._may_close, self._warning = False, ""
        self._timer = QTimer(self, interval=pause, singleShot=True)
        self._timer.timeout.connect(self._copy)
        self._retry = QTimer(self, interval=_RETRY_MILLISECONDS, singleShot=True)
        self._retry.timeout.connect(self._copy_soon)
        self.notice = NoticeBar()
        window.add_notice(self.notice)
        self._projects.changed.connect(self._copy_soon)
        window.installEventFilter(self)
        self._offer()

    @property
    def is_behind(self) -> bool:
        """Whether a kill now could lose the latest change."""
        return self._timer.isActive() or self._copying.is_running

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Close:
            return False
        if self._projects.has_work_at_stake and not self._may_close:
            event.ignore()
            self._projects.before_discarding(self._close)
            return True
        self._may_close = False
        self._timer.stop()
        self._retry.stop()
        self._copying.stop()
        self._forget()
        if self._offered is not None:
            self._offered.release()
        return False

    def _close(self) -> None:
        self._may_close = True
        # Qt passes over a close that is asked for while it handles one.
        QTimer.singleShot(0, self._window, self._window.close)

    def _copy_soon(self) -> None:
        if not self._projects.is_unsaved and not self._copying.is_running:
            self._forget()
        elif not self._timer.isActive():
            self._timer.start()

    def _copy(self) -> None:
        if self._copying.is_running or not self._projects.is_unsaved:
            self._copy_soon()
            return
        from galaxy_gui.api.migrations import PROJECT_FILE

        if self._own is None:
            try:
                copy = RecoveryFolder.new(self._root)
            except GalaxyError as error:
                self._warn(error)
                return
            self._own = copy, Snapshots(copy.folder, PROJECT_FILE)
        write = partial(self._own[1].write, self._projects.project().content())
        self._copying.start(write, lambda _: self._copied(), failed=self._warn)

    def _copied(self) -> None:
        self._drop_recovered()
        if self._warning and self.notice.text == self._warning:
            self.notice.dismiss()
        self._warning = ""

    def _forget(self) -> None:
        self._drop_recovered()
        if self._own is not None:
            self._own[0].delete()
            self._own = None

    def _drop_recovered(self) -> None:
        while self._recovered:
            self._recovered.pop().delete()

    def _warn(self, error: GalaxyError) -> None:
        self._retry.start()
        if not self._warning:
            self._warning = tr(
                "Galaxy cannot keep a copy of your work against a crash, so save it often. {reason}", reason=error
            )
            self.notice.say(self._warning, "warning")

    def _offer(self) -> None:
        self.notice.dismiss()
        copy = self._offered = RecoveryFolder.abandoned(self._root)
        if copy is not None:
            when = f"{copy.saved_at:%Y-%m-%d %H:%M}"
            offers = [
                (tr("Recover it"), partial(self._recover, copy)),
                (tr("Discard it"), partial(self._discard, copy)),
            ]
            self.notice.say(tr("Galaxy closed with unsaved work from {when}.", when=when), "warning", offers)

    def _recover(self, copy: RecoveryFolder) -> None:
        folder = copy.folder

        def read() -> tuple["Project", None]:
            from galaxy_gui.workspace.project import recover_project

            return recover_project(folder), None

        def recovered() -> None:
            self._recovered.append(copy)
            self._offer()

        self._projects.load(tr("Recovering your work"), read, recovered)

    def _discard(self, copy: RecoveryFolder) -> None:
        copy.delete()
        self._offer()
