"""Choosing how a learner is tested."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from galaxy_gui.api.grouping import groups_in
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Fix
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.evaluation.splits import GroupChoice, TestPlan
from galaxy_gui.gui.file_dialogs import ask_data_file
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.parts import button, column, combo_box, label, literal, panel, row, spin_box, tooltip

_METHODS = {
    "cv": mark("Cross-validation"),
    "loo": mark("Leave-one-out"),
    "split": mark("Percentage split"),
    "train": mark("Training rows"),
    "file": mark("Test file"),
}


class PlanPanel(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.file: Path | None = None
        self.method = combo_box(tr("Test"))
        for key, title in _METHODS.items():
            self.method.addItem(tr(title), key)
        self.folds = self._spin_box(tr("Folds"), 2, 1_000_000, 10)
        self.share = self._spin_box(tr("Share that trains"), 1, 99, 66)
        self.share.setSuffix("%")
        self.seed = self._spin_box(tr("Seed"), 0, 2**31 - 1, 1)
        self.file_button = button(tr("Choose the file…"), self.choose_file, "folder-open")
        self.file_button.setMinimumWidth(80)
        self._parts = {
            panel(row(label(tr("Folds")), self.folds)): ("cv",),
            panel(row(label(tr("Train on")), self.share)): ("split",),
            panel(row(label(tr("Seed")), self.seed)): ("cv", "split"),
            panel(row(self.file_button)): ("file",),
        }
        self.groups = combo_box(tr("Keep together"))
        self.groups.setToolTip(tr("Rows with the same value of this attribute stay on one side of the test."))
        grouping = row(label(tr("Keep together")), self.groups)
        grouping.setStretchFactor(self.groups, 1)
        self._groups_row = panel(grouping)
        self.groups.currentIndexChanged.connect(self.changed)
        heading = row(label(tr("Test"), "heading"), self.method)
        heading.setStretchFactor(self.method, 1)
        self.setLayout(column(heading, row(*self._parts, spacing=12), self._groups_row, spacing=5))
        self.method.currentIndexChanged.connect(self._show_method)
        self.method.activated.connect(self._ask_for_missing_file)
        self._show_method()

    @property
    def plan(self) -> TestPlan:
        method = self.method.currentData()
        amount = {"cv": self.folds.value(), "split": self.share.value()}.get(method, 0)
        return TestPlan(method, amount, self.seed.value() if amount else 1, self.groups.currentData())

    @property
    def test(self) -> str | Path:
        """As `evaluate` takes it."""
        return self.file if self.plan.method == "file" and self.file is not None else self.plan.spec

    def set_plan(self, plan: TestPlan) -> None:
        self.method.setCurrentIndex(self.method.findData(plan.method))
        if plan.amount:
            (self.folds if plan.method == "cv" else self.share).setValue(round(plan.amount))
            self.seed.setValue(plan.seed)
        self.set_groups(plan.groups)

    def set_groups(self, groups: GroupChoice) -> None:
        self.groups.setCurrentIndex(min(int(groups is False), self.groups.count() - 1))

    def show_data(self, data: Dataset) -> None:
        """The choice of groups appears only for data that has them."""
        source = self._session.state.source
        names = ", ".join(groups_in(data, source)) or (tr("copies of a row") if source.groups is not None else "")
        if names != self.groups.itemText(0):
            with QSignalBlocker(self.groups):
                self.groups.clear()
                if names:
                    self.groups.addItem(names, None)
                    self.groups.addItem(tr("nothing"), False)
            self._show_method()

    def check(self, rows: int) -> None:
        if self.plan.method == "file" and self.file is None:
            raise DataError(tr("Choose the file to test on."))
        try:
            self.plan.check(rows)
        except DataError as error:
            offer = tr("Use leave-one-out") if rows > 1 else tr("Test on the training rows")
            raise DataError(error.message, Fix(offer)) from error

    def mend(self, rows: int) -> None:
        """The fix that `check` offers."""
        self.set_plan(TestPlan.parse("loo" if rows > 1 else "train"))

    def choose_file(self) -> None:
        if (path := ask_data_file(self, self._session.preferences, tr("Choose the test file"))) is not None:
            self.set_file(path)

    def set_file(self, path: Path) -> None:
        self.file = path
        self.file_button.setText(literal(path.name))
        self.file_button.setToolTip(tooltip(str(path)))
        self.changed.emit()

    def _spin_box(self, name: str, lowest: int, highest: int, value: int) -> QSpinBox:
        box = spin_box(name, lowest, highest, value)
        box.valueChanged.connect(self.changed)
        return box

    def _show_method(self) -> None:
        for part, methods in self._parts.items():
            part.setVisible(self.method.currentData() in methods)
        self._groups_row.setVisible(self.groups.count() > 0 and self.plan.holds_rows_back)
        self.changed.emit()

    def _ask_for_missing_file(self) -> None:
        if self.plan.method == "file" and self.file is None:
            self.choose_file()
