"""The short list of what deserves a look in the open data."""

from functools import partial

from galaxy_gui.api.data import findings, is_acted_on
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import tr_n
from galaxy_gui.gui.jobs import LatestOnlyTask
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.workspace.state import DataState


class FindingsBar(NoticeBar):
    """It looks in a worker, once the data is shown. What the user has dismissed does not come back."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.apply_fix)
        self._looking = LatestOnlyTask(session.jobs, self)
        self._found: list[Note] = []
        self._dismissed: set[str | None] = set()

    def start_afresh(self) -> None:
        self._found, self._dismissed = [], set()
        self.dismiss()

    def look_at(self, state: DataState) -> None:
        self._looking.stop()
        if self._found and not self.text:
            self._dismissed.update(note.fixes[0].step for note in self._found)
        # The course's samples are as the textbook has them, oddities and all.
        if not state.sample:
            self._looking.start(partial(_open_findings, state), self._show_found)

    def _show_found(self, notes: list[Note]) -> None:
        notes = [note for note in notes if note.fixes[0].step not in self._dismissed]
        if notes != self._found:
            self._found = notes
            self.show_notes(notes)

    def _more_text(self, count: int) -> str:
        return tr_n("{n} more thing to check", "{n} more things to check", count)


def _open_findings(state: DataState) -> list[Note]:
    return [note for note in findings(state.data) if not is_acted_on(note, state.steps)]
