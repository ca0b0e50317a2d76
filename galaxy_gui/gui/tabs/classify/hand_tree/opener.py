"""The button that leads from the form to the window."""

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from galaxy_gui.algorithms.classify.trees.by_hand.learner import HandTree
from galaxy_gui.core.i18n import tr
from galaxy_gui.gui.tabs.classify.hand_tree.window import HandTreeWindow
from galaxy_gui.gui.tabs.learning.tab import LearningTab
from galaxy_gui.gui.widgets.parts import button, row


class HandTreeOpener(QWidget):
    """It is in sight only while the tab's form holds a tree built by hand."""

    def __init__(self, tab: LearningTab) -> None:
        super().__init__()
        self._tab = tab
        self.builder: HandTreeWindow | None = None
        self.button = button(tr("Build the tree…"), self._open, "git-fork")
        self.setLayout(row(self.button))
        self.hide()
        tab.editor.changed.connect(lambda: self.setVisible(isinstance(tab.editor.algorithm, HandTree)))
        tab.session.data_changed.connect(self._drop)

    def _open(self) -> None:
        """Splits that were made for other data give way to a new tree."""
        tab, learner = self._tab, self._tab.editor.algorithm
        if (refusal := HandTree().refusal(tab.session.data)) is not None:
            tab.session.failed.emit(refusal)
            return
        if self.builder is not None and isValid(self.builder) and self.builder.learner == learner:
            self.builder.bring_to_front()
            return
        self._drop()
        first = learner if isinstance(learner, HandTree) and learner.refusal(tab.session.data) is None else HandTree()
        self.builder = HandTreeWindow(tab, tab.session, first)
        self.builder.edited.connect(tab.editor.set_algorithm)
        self.builder.accepted.connect(tab.start)

    def _drop(self) -> None:
        """The window's rows or tree are out of date. The form still has the splits."""
        if self.builder is not None and isValid(self.builder):
            self.builder.blockSignals(True)
            self.builder.close()
        self.builder = None
