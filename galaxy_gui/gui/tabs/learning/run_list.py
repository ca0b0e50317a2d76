"""The history of a tab's runs. Ticking or selecting several compares them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QLocale,
    QModelIndex,
    QRect,
    QSignalBlocker,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QFont, QMouseEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from galaxy_gui.api.result import list_scores
from galaxy_gui.core.algorithm import Family
from galaxy_gui.core.i18n import tr
from galaxy_gui.gui.models.table import Index
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.commands import command
from galaxy_gui.gui.widgets.parts import tooltip
from galaxy_gui.workspace.runs import Run, data_file

_TICK_WIDTH, _PADDING = 24, 6
# A word that no line would hold is broken after one of a spec's signs, or else anywhere.
_BREAKS = re.compile(r"(?=\S{19})(?:\S{1,17}[=,_/]|\S{16})")
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _WholeNames(QStyledItemDelegate):
    """A name takes as many lines as it needs."""

    def __init__(self, tree: QTreeWidget) -> None:
        super().__init__(tree)
        self._tree = tree

    def displayText(self, value: str, locale: QLocale | QLocale.Language) -> str:
        return _BREAKS.sub("\\g<0>\N{ZERO WIDTH SPACE}", value)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        wrapped = QStyleOptionViewItem(option)
        wrapped.rect = QRect(0, 0, self._tree.columnWidth(0) - _PADDING, 1)
        return super().sizeHint(wrapped, index)


class RunList(QTreeWidget):
    """Runs stand under the name of their data set, the newest at the top."""

    chosen = Signal()
    # A run whose settings are to go back into the form.
    recalled = Signal(object)

    def __init__(self, session: Session, family: Family) -> None:
        super().__init__()
        self._session, self._family = session, family
        # Newest first.
        self.runs: list[Run] = []
        # These tell all the runs apart. An item's own text need only do so within its data set.
        self.names: dict[Run, str] = {}
        self.items: dict[Run, QTreeWidgetItem] = {}
        self._texts: dict[Run, str] = {}
        self.setAccessibleName(tr("Runs"))
        self.setHeaderLabels([tr("Runs"), tr("Score"), tr("Time")])
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.setIndentation(0)
        self.setWordWrap(True)
        self.setItemDelegateForColumn(0, _WholeNames(self))
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().sectionResized.connect(self.scheduleDelayedItemsLayout)
        command(self, tr("Load into the form"), "arrow-u-up-left", "Return", self.recall)
        command(self, tr("Rename"), "pencil-simple", "F2", self.rename)
        command(self, tr("Delete"), "trash", "Del", self.delete)
        self.itemSelectionChanged.connect(self._selection_changed)
        self.itemChanged.connect(self._renamed)
        self.itemDoubleClicked.connect(lambda item: self.recall() if item.parent() else None)
        session.runs_changed.connect(self._refresh)
        self._refresh()

    @property
    def selected_runs(self) -> list[Run]:
        """Oldest first, so that a run keeps its colour as others join it."""
        return sorted((run for run, item in self.items.items() if item.isSelected()), key=lambda run: run.number)

    @property
    def earlier_run(self) -> Run | None:
        """The newest that is older than all the selected ones."""
        oldest = min((run.number for run in self.selected_runs), default=0)
        return next((run for run in self.runs if run.number < oldest), None)

    def add_earlier(self) -> None:
        if self.earlier_run is not None:
            self.select([*self.selected_runs, self.earlier_run])

    def select(self, runs: Sequence[Run]) -> None:
        with QSignalBlocker(self):
            for run, item in self.items.items():
                if run in runs:
                    self.setCurrentItem(item, 0, QItemSelectionModel.SelectionFlag.NoUpdate)
                item.setSelected(run in runs)
        if self.runs and self.runs[0] in runs and self.items[self.runs[0]].parent() is self.topLevelItem(0):
            # Or the heading with its data's name would stay just out of sight.
            self.scrollToTop()
        self._selection_changed()

    def show_scores(self) -> None:
        scores = list_scores([self._session.judged(run) for run in self.runs])
        with QSignalBlocker(self):
            for item, score in zip(self.items.values(), scores, strict=True):
                item.setText(1, score.text)
                item.setToolTip(1, tooltip(score.label))

    def recall(self) -> None:
        if runs := self.selected_runs:
            self.recalled.emit(runs[-1])

    def rename(self) -> None:
        if self.selectedItems():
            self.editItem(self.selectedItems()[0], 0)

    def delete(self) -> None:
        self._session.runs.remove(self.selected_runs)
        self._session.runs_changed.emit()

    def moveCursor(self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """The keys step over the headings."""
        index = super().moveCursor(action, modifiers)
        if index.parent().isValid() or not index.isValid():
            return index
        is_going_up = action == QAbstractItemView.CursorAction.MoveUp and index.row() > 0
        return self.indexAbove(index) if is_going_up else self.indexBelow(index)

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> QItemSelectionModel.SelectionFlag:
        flags = QItemSelectionModel.SelectionFlag
        if isinstance(event, QMouseEvent) and index.isValid() and not index.parent().isValid():
            return flags.NoUpdate
        if isinstance(event, QMouseEvent) and event.position().x() < _TICK_WIDTH and index.isValid():
            is_press = event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
            return flags.Toggle | flags.Rows if is_press else flags.NoUpdate
        return super().selectionCommand(index, event)

    def _refresh(self) -> None:
        names = self._session.runs.names(self._family)
        if names == self.names:
            return
        selected, known = set(map(_identity, self.selected_runs)), set(map(_identity, self.names))
        arrived = [
            run for run in names if _identity(run) not in known and run.number not in self._session.runs.restored
        ]
        self.names, self.runs = names, list(reversed(names))
        groups = self._session.runs.groups(self._family)
        self._texts = {run: text for group in groups for run, text in group.items()}
        self.items = {run: self._item(run) for run in self.runs}
        self.show_scores()
        with QSignalBlocker(self):
            self.clear()
            for group in groups:
                heading = self._heading(next(iter(group)))
                heading.addChildren([self.items[run] for run in group])
                self.addTopLevelItem(heading)
            self.expandAll()
        # A group's heading takes over from the list's own.
        self.setHeaderHidden(bool(groups))
        self.select(arrived or [run for run in names if _identity(run) in selected] or self.runs[:1])

    def _heading(self, run: Run) -> QTreeWidgetItem:
        item, bold = QTreeWidgetItem([run.result.preparation.shown.name, tr("Score"), tr("Time")]), self.font()
        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        bold.setWeight(QFont.Weight.DemiBold)
        item.setFont(0, bold)
        item.setToolTip(0, tooltip(str(data_file(run) or "")))
        for number in (1, 2):
            item.setTextAlignment(number, _RIGHT)
        return item

    def _item(self, run: Run) -> QTreeWidgetItem:
        item = QTreeWidgetItem(
            [self._texts[run], "", tr("{seconds} s", seconds=f"{run.seconds:.{2 if run.seconds < 10 else 0}f}")]
        )
        item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable)
        setting = (f"{name}: {value}" for name, value in run.result.setting().items())
        details = filter(None, [run.title, run.result.algorithm.spec, *setting])
        item.setToolTip(0, tooltip("\n".join(details)))
        for number in (1, 2):
            item.setTextAlignment(number, _RIGHT)
        return item

    def _selection_changed(self) -> None:
        with QSignalBlocker(self):
            for item in self.items.values():
                item.setCheckState(0, Qt.CheckState.Checked if item.isSelected() else Qt.CheckState.Unchecked)
        self.chosen.emit()

    def _renamed(self, item: QTreeWidgetItem) -> None:
        run = next(run for run, own in self.items.items() if own is item)
        if item.text(0) != self._texts[run]:
            self._session.runs.replace(run, replace(run, title=item.text(0).strip()))
            self._texts[run] = item.text(0)
            # The list is rebuilt later, once Qt has finished with the item.
            QTimer.singleShot(0, self, self._session.runs_changed.emit)


def _identity(run: Run) -> tuple[int, int]:
    """The same for a run under any name."""
    return run.number, id(run.result)
