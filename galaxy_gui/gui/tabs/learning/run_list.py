"""The history of a tab's runs. Ticking or selecting several compares them."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QEvent, QItemSelectionModel, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTreeWidget, QTreeWidgetItem

from galaxy_gui.api.result import list_scores
from galaxy_gui.core.algorithm import Family
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Metric
from galaxy_gui.gui.models.table import Index
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.commands import command
from galaxy_gui.gui.widgets.parts import tooltip
from galaxy_gui.workspace.runs import Run

_TICK_WIDTH = 24


class RunList(QTreeWidget):
    """The newest run is at the top."""

    chosen = Signal()
    # A run whose settings are to go back into the form.
    recalled = Signal(object)

    def __init__(self, session: Session, family: Family) -> None:
        super().__init__()
        self._session, self._family = session, family
        self.runs: list[Run] = []
        self.names: dict[Run, str] = {}
        self.setAccessibleName(tr("Runs"))
        self.setHeaderLabels([tr("Runs"), tr("Score"), tr("Time")])
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        # Names start with the learner and end with what sets the run apart.
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        command(self, tr("Load into the form"), "arrow-u-up-left", "Return", self.recall)
        command(self, tr("Rename"), "pencil-simple", "F2", self.rename)
        command(self, tr("Delete"), "trash", "Del", self.delete)
        self.itemSelectionChanged.connect(self._selection_changed)
        self.itemChanged.connect(self._renamed)
        self.itemDoubleClicked.connect(self.recall)
        session.runs_changed.connect(self._refresh)
        self._refresh()

    @property
    def selected_runs(self) -> list[Run]:
        """Oldest first, so that a run keeps its colour as others join it."""
        return sorted(
            (self.runs[self.indexOfTopLevelItem(item)] for item in self.selectedItems()), key=lambda run: run.number
        )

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
            for run, item in self._items():
                if run in runs:
                    self.setCurrentItem(item, 0, QItemSelectionModel.SelectionFlag.NoUpdate)
                item.setSelected(run in runs)
        self._selection_changed()

    def recall(self) -> None:
        if runs := self.selected_runs:
            self.recalled.emit(runs[-1])

    def rename(self) -> None:
        if self.selectedItems():
            self.editItem(self.selectedItems()[0], 0)

    def delete(self) -> None:
        self._session.runs.remove(self.selected_runs)
        self._session.runs_changed.emit()

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> QItemSelectionModel.SelectionFlag:
        flags = QItemSelectionModel.SelectionFlag
        if isinstance(event, QMouseEvent) and event.position().x() < _TICK_WIDTH and index.isValid():
            is_press = event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
            return flags.Toggle | flags.Rows if is_press else flags.NoUpdate
        return super().selectionCommand(index, event)

    def _items(self) -> list[tuple[Run, QTreeWidgetItem]]:
        return [(run, item) for row, run in enumerate(self.runs) if (item := self.topLevelItem(row)) is not None]

    def _refresh(self) -> None:
        names = self._session.runs.names(self._family)
        if names == self.names:
            return
        selected, known = set(map(_identity, self.selected_runs)), set(map(_identity, self.names))
        arrived = [
            run for run in names if _identity(run) not in known and run.number not in self._session.runs.restored
        ]
        self.names, self.runs = names, list(reversed(names))
        with QSignalBlocker(self):
            self.clear()
            self.addTopLevelItems(list(map(self._item, self.runs, list_scores([run.result for run in self.runs]))))
        self.select(arrived or [run for run in names if _identity(run) in selected] or self.runs[:1])

    def _item(self, run: Run, score: Metric) -> QTreeWidgetItem:
        item = QTreeWidgetItem(
            [self.names[run], score.text, tr("{seconds} s", seconds=f"{run.seconds:.{2 if run.seconds < 10 else 0}f}")]
        )
        item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable)
        setting = (f"{name}: {value}" for name, value in run.result.setting().items())
        details = filter(None, [run.title, run.result.algorithm.spec, *setting])
        item.setToolTip(0, tooltip("\n".join(details)))
        item.setToolTip(1, tooltip(score.label))
        for number in (1, 2):
            item.setTextAlignment(number, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        return item

    def _selection_changed(self) -> None:
        with QSignalBlocker(self):
            for _, item in self._items():
                item.setCheckState(0, Qt.CheckState.Checked if item.isSelected() else Qt.CheckState.Unchecked)
        self.chosen.emit()

    def _renamed(self, item: QTreeWidgetItem) -> None:
        run = self.runs[self.indexOfTopLevelItem(item)]
        if item.text(0) != self.names[run]:
            self._session.runs.replace(run, replace(run, title=item.text(0).strip()))
            self.names[run] = item.text(0)
            # The list is rebuilt later, once Qt has finished with the item.
            QTimer.singleShot(0, self, self._session.runs_changed.emit)


def _identity(run: Run) -> tuple[int, int]:
    """The same for a run under any name."""
    return run.number, id(run.result)
