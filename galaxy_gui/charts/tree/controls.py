"""Depth, search and the tree's view menu."""

from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QLineEdit, QMenu, QPushButton

from galaxy_gui.charts.controls import CONTROLS, Controls, show_number
from galaxy_gui.charts.tree.drawing import TreeDrawing
from galaxy_gui.core.i18n import tr


@CONTROLS.register(TreeDrawing)
class TreeControls(Controls):
    def __init__(self, tree: TreeDrawing) -> None:
        super().__init__()
        self._tree = tree
        self._match = -1
        self.levels = self.add_number(tr("Depth"), tr("How many levels of tests to unfold"), at_zero=tr("Auto"))
        self.levels.valueChanged.connect(self._set_depth)
        self.search = QLineEdit(placeholderText=tr("Find a node"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Find a node"))
        self.search.setToolTip(tr("Type a name or a value. Enter goes to the next match."))
        self.search.setMaximumWidth(170)
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(self._next_match)
        self.matches = QLabel()
        self.menu = QMenu(self)
        self._add_action(tr("Fold to fit"), self._fold_to_fit)
        self._add_action(tr("Unfold all"), self._unfold_all)
        self.menu.addSeparator()
        self.sideways = self._add_action(tr("Left to right"), tree.set_sideways, checked=False)
        self._add_action(tr("Overview map"), self._show_map, checked=tree.shows_map)
        self.menu.addSeparator()
        self.whole = self._add_action(tr("Export the whole tree"), self._export_whole, checked=tree.exports_whole)
        button = QPushButton()
        button.setText(tr("View"))
        button.setAccessibleName(tr("Tree view options"))
        button.setMenu(self.menu)
        for widget in (button, self.search, self.matches):
            self.row.addWidget(widget)
        self.row.addStretch()
        tree.rearranged.connect(self._follow)
        self._follow()

    def _add_action(self, text: str, act: Callable[[bool], None], checked: bool | None = None) -> QAction:
        action = self.menu.addAction(text)
        action.setCheckable(checked is not None)
        action.setChecked(bool(checked))
        action.triggered.connect(act)
        return action

    def _follow(self) -> None:
        tree = self._tree
        show_number(self.levels, tree.depth or 0, 0, tree.outline.depth)
        self.sideways.setChecked(bool(tree.planner and tree.planner.sideways))

    def _set_depth(self, depth: int) -> None:
        self._tree.set_depth(depth or None)

    def _fold_to_fit(self, _checked: bool) -> None:
        self._set_depth(0)

    def _unfold_all(self, _checked: bool) -> None:
        self._set_depth(self._tree.outline.depth)

    def _show_map(self, shown: bool) -> None:
        self._tree.shows_map = shown
        self._tree.redrawn.emit()

    def _export_whole(self, whole: bool) -> None:
        self._tree.exports_whole = whole

    def _find(self, text: str) -> None:
        self._tree.search(text)
        self._match = -1
        self.matches.setText(tr("{count} found", count=len(self._tree.found)) if text.strip() else "")

    def _next_match(self) -> None:
        if found := self._tree.found:
            self._match = (self._match + 1) % len(found)
            self._tree.reveal(found[self._match])
            self.matches.setText(tr("{position} of {count}", position=self._match + 1, count=len(found)))
