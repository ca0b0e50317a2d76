"""Picking a node and changing its test."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QWidget

from galaxy_gui.algorithms.classify.trees.by_hand.editing import with_split
from galaxy_gui.algorithms.classify.trees.by_hand.learner import HandTree
from galaxy_gui.algorithms.classify.trees.by_hand.model import HandTreeModel
from galaxy_gui.algorithms.classify.trees.by_hand.node_rows import NodeRows
from galaxy_gui.algorithms.classify.trees.by_hand.splits import Split
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE, TOLERANCE
from galaxy_gui.charts.tree.drawing import TreeDrawing
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import TableView, TreeView
from galaxy_gui.gui.jobs import LatestOnlyTask
from galaxy_gui.gui.models.table import TableModel
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.side_window import SideWindow
from galaxy_gui.gui.tabs.classify.hand_tree.split_panel import SplitPanel
from galaxy_gui.gui.views.chart_display import ChartDisplay
from galaxy_gui.gui.views.page_widget import PageWidget
from galaxy_gui.gui.widgets.parts import (
    STRETCH,
    ElidedLabel,
    button,
    card,
    column,
    label,
    row,
    splitter,
    tool_button,
)
from galaxy_gui.gui.widgets.table import Table


@dataclass(frozen=True, eq=False)
class _Draft:
    """One version of the tree. `node` is where it was last changed."""

    learner: HandTree
    model: HandTreeModel
    view: TreeView
    accuracy: float
    node: int


class HandTreeWindow(SideWindow):
    """`edited` gives the learner after each change. `accepted` asks for a run of it, which is what projects keep."""

    edited = Signal(object)
    accepted = Signal()

    def __init__(self, parent: QWidget, session: Session, learner: HandTree) -> None:
        super().__init__(parent, session, tr("Build a tree by hand"), QSize(1020, 660))
        self._data, self._tested = session.data, learner
        self._drafts, self._undone = list[_Draft](), list[_Draft]()
        self._fitting, self._looking = LatestOnlyTask(session.jobs, self), LatestOnlyTask(session.jobs, self)
        self.node = 0
        self._rows: NodeRows | None = None
        self._candidates: list[Split] = []
        self.tree, self.panel = PageWidget(session), SplitPanel(session, self._data.schema)
        self.table = Table(session, TableModel(TableView(key="candidates", title=tr("All candidates"), columns=())))
        self.score, self.place = label(look="figure"), ElidedLabel(look="heading")
        self.undo_button = tool_button(tr("Undo"), "arrow-u-up-left", self.undo)
        self.redo_button = tool_button(tr("Redo"), "arrow-u-up-right", self.redo)
        self.split_button = button(tr("Split"), lambda: self._change(self.panel.split), "git-fork", primary=True)
        self.finish_button = button(tr("Let C4.5 finish"), partial(self._change, Split()))
        self.prune_button = button(tr("Make it a leaf"), partial(self._change, None))
        self.accept_button = button(tr("Test the tree"), self._accept, "play-fill")
        self._lay_out()
        self.add_undo_keys(self.undo, self.redo)
        self.add_view_keys(self.tree)
        self.add_key("Ctrl+Return", self.accept_button.click)
        self.panel.changed.connect(self._check)
        self.panel.test.returnPressed.connect(self.split_button.click)
        self.table.selectionModel().currentRowChanged.connect(self._choose_candidate)
        self.tree.shown.connect(self._mark_node)
        self._fit(lambda: learner, 0)
        self.show()

    def _lay_out(self) -> None:
        remark = ElidedLabel(tr("right on the training rows. You see them, so this flatters the tree."), "muted")
        top = row(self.score, remark, STRETCH, self.undo_button, self.redo_button, self.accept_button)
        left = splitter(card(self.tree, margin=4), card(self.place, self.table), [400, 190], vertical=True)
        actions = row(self.split_button, self.finish_button, self.prune_button)
        panes = splitter(left, card(self.panel, actions), [550, 450])
        self.set_content(column(top, panes, grow=panes))

    @property
    def learner(self) -> HandTree:
        return self._drafts[-1].learner if self._drafts else self._tested

    def pick(self, node: int) -> None:
        model = self._drafts[-1].model
        self.node, self._rows = node, None
        self.place.setText(model.place(node))
        work = partial(_node_rows, model, self._data, node)
        self._looking.start(work, self._show_node, title=tr("Working out the gains"), ended=self._check)
        self._check()

    def undo(self) -> None:
        if self.undo_button.isEnabled():
            self._undone.append(self._drafts.pop())
            self._show_draft(self._undone[-1].node)

    def redo(self) -> None:
        if self.redo_button.isEnabled():
            self._drafts.append(self._undone.pop())
            self._show_draft(self._drafts[-1].node)

    def escape(self) -> None:
        self._fitting.stop()

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        if self.learner not in (self._tested, HandTree()):
            self._accept()

    def _accept(self) -> None:
        self._tested = self.learner
        self.edited.emit(self._tested)
        self.accepted.emit()

    def _change(self, split: Split | None) -> None:
        self.notice.dismiss()
        self._fit(partial(with_split, self._drafts[-1].model, self.node, split), self.node)

    def _fit(self, learner: Callable[[], HandTree], node: int) -> None:
        work = partial(_drafted, learner, self._data, node)
        self._fitting.start(work, self._add, title=tr("Training"), failed=self.notice.show_error, ended=self._check)
        self._check()

    def _add(self, draft: _Draft) -> None:
        """After a split, the branch with the most errors is the one to work on."""
        tree, node = draft.model.outline.tree, draft.node
        branches = [int(each) for each in (tree.parents == node).nonzero()[0] if tree.attributes[each] == NONE]
        errors = {each: tree.weights[each] - tree.counts[each].max() for each in branches}
        worst = max(errors, key=errors.__getitem__, default=node)
        self._drafts.append(draft)
        self._undone.clear()
        self._show_draft(worst if errors.get(worst, 0) > TOLERANCE else node)

    def _show_draft(self, node: int) -> None:
        draft = self._drafts[-1]
        self.score.setText(f"{draft.accuracy:.1%}")
        self.pick(node)
        self.tree.show_views([draft.view], in_place=True)
        self.edited.emit(draft.learner)

    def _mark_node(self) -> None:
        display = self.tree.display
        assert isinstance(display, ChartDisplay) and isinstance(display.chart.drawing, TreeDrawing)
        drawing = display.chart.drawing
        drawing.explained.connect(self.pick, Qt.ConnectionType.UniqueConnection)
        self.layout().activate()  # type: ignore[union-attr]
        drawing.fit()
        drawing.place(QRectF(display.chart.canvas.rect()))
        drawing.reveal(self.node)

    def _show_node(self, found: tuple[NodeRows, TableView]) -> None:
        self._rows, self._candidates = found[0], found[0].candidates()
        self.table.set_view(found[1])
        self.table.size_columns()
        self.panel.show_node(found[0], self._drafts[-1].model.split_at(self.node))

    def _choose_candidate(self) -> None:
        if (index := self.table.currentIndex()).isValid():
            self.panel.propose(self._candidates[self.table.table_model.source_row(index.row())])

    def _check(self) -> None:
        is_idle = bool(self._drafts) and not self._fitting.is_running
        present = self._drafts[-1].model.split_at(self.node) if is_idle else None
        is_ready = is_idle and self._rows is not None
        self.split_button.setEnabled(is_ready and self.panel.split not in (None, present))
        self.finish_button.setEnabled(is_ready and bool(self._candidates))
        self.prune_button.setEnabled(present is not None)
        self.undo_button.setEnabled(is_idle and len(self._drafts) > 1)
        self.redo_button.setEnabled(is_idle and bool(self._undone))
        self.accept_button.setEnabled(is_idle)


def _drafted(make: Callable[[], HandTree], data: Dataset, node: int) -> _Draft:
    model = (learner := make()).fit(data)
    view = model.views(data)[0]
    assert isinstance(model, HandTreeModel) and isinstance(view, TreeView)
    weights = data.weights * (data.target >= 0)
    accuracy = float(weights[model.decide(model.scores(data)) == data.target].sum() / weights.sum())
    return _Draft(learner, model, replace(view, select=None), accuracy, node)


def _node_rows(model: HandTreeModel, data: Dataset, node: int) -> tuple[NodeRows, TableView]:
    rows = model.rows_at(data, node)
    return rows, rows.candidates_view()
