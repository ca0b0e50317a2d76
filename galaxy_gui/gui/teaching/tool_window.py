"""Lessons that need no data set: the simulations, and the scores of a typed confusion matrix."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from galaxy_gui.api.studies.simulations import bias_and_variance, neighbourhoods
from galaxy_gui.api.typed_rows import explain_matrix
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Page
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.side_window import SideWindow
from galaxy_gui.gui.views.page_widget import PageWidget
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.gui.widgets.parts import button, card, column, label, panel, row
from galaxy_gui.workspace.lessons import Lesson

_SIMULATIONS = {"neighbourhoods": neighbourhoods, "bias-variance": bias_and_variance}


class ToolWindow(SideWindow):
    def __init__(self, parent: QWidget, session: Session, lesson: Lesson) -> None:
        super().__init__(parent, session, tr(lesson.title), QSize(900, 640))
        self._lesson, self._seed = lesson, 0
        self.matrix = QLineEdit(lesson.typed.get("matrix", ""))
        self.matrix.setAccessibleName(tr("Confusion matrix"))
        self.matrix.setMinimumWidth(320)
        self.matrix.textEdited.connect(self._show)
        controls = (
            (button(tr("Draw again"), self._show, "shuffle"),)
            if lesson.tool in _SIMULATIONS
            else (label(tr("Matrix, row by row")), self.matrix)
        )
        self.page, words = PageWidget(session, panel(row(*controls))), NoticeBar(closable=False)
        page = card(self.page)
        self.set_content(column(words, page, grow=page))
        self.add_view_keys(self.page)
        words.say(tr(lesson.text))
        self.show()
        self._show()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.page.show_page(None)
        super().closeEvent(event)

    def _show(self) -> None:
        self._seed += 1
        simulate, seed, text = _SIMULATIONS.get(self._lesson.tool), self._seed, self.matrix.text()
        page = Page(
            key="tool",
            title=tr(self._lesson.title),
            build=lambda: (explain_matrix(text),) if simulate is None else simulate(seed=seed).views,
        )
        self.page.show_page(page)
