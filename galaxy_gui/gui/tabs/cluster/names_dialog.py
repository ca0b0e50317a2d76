"""Naming the clusters of a run."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QWidget

from galaxy_gui.api.clustering import Clustering
from galaxy_gui.core.clusterer import cluster_name
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import TableView
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.gui.widgets.parts import STRETCH, button, column, label, panel, row, scrolling, size_within_screen

_MOST_LISTED = 100


class NamesDialog(QDialog):
    """`overview` is the table of the clusters' sizes and traits. `done_with` gets the run with its new names."""

    def __init__(
        self, parent: QWidget, result: Clustering, overview: TableView, done_with: Callable[[Clustering], object]
    ) -> None:
        super().__init__(parent)
        self._result, self._done_with = result, done_with
        self.setWindowTitle(tr("Name the clusters"))
        self.lines, grid = list[QLineEdit](), QGridLayout()
        _, _, shares, *_, traits = overview.columns
        for number, name in enumerate(result.names[:_MOST_LISTED]):
            plain = cluster_name(number)
            self.lines.append(line := QLineEdit("" if name == plain else name, placeholderText=plain))
            line.setAccessibleName(tr("Name of {cluster}", cluster=plain))
            line.setFixedWidth(190)
            grid.addWidget(line, number, 0)
            grid.addWidget(label(shares.text(number), "muted"), number, 1)
            grid.addWidget(label(traits.text(number), wrap=True), number, 2)
        grid.setColumnStretch(2, 1)
        grid.setSpacing(10)
        self.notice, apply = NoticeBar(closable=False), button(tr("Apply"), self._apply, primary=True)
        apply.setDefault(True)
        actions = row(STRETCH, button(tr("Cancel"), self.reject), apply)
        self.setLayout(column(scrolling(panel(column(grid, STRETCH))), self.notice, actions, margin=12))
        self.resize(size_within_screen(self, QSize(700, min(90 + 38 * len(self.lines), 560))))
        self.finished.connect(self.deleteLater)
        self.open()

    def _apply(self) -> None:
        try:
            named = self._result.named([*(line.text() for line in self.lines), *self._result.names[len(self.lines) :]])
        except GalaxyError as error:
            self.notice.show_error(error)
        else:
            self.accept()
            self._done_with(named)
