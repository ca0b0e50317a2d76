"""Choosing how a learner is tested."""

import re
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from galaxy_gui.api.goals import can_order
from galaxy_gui.api.grouping import groups_in
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Fix
from galaxy_gui.core.goal import Goal
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.schema import Kind, Role
from galaxy_gui.evaluation.splits import MOST_TIME_FOLDS, ROW_ORDER, GroupChoice, TestPlan
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.tabs.classify.goal_row import GoalRow
from galaxy_gui.gui.widgets.file_button import TestFileButton
from galaxy_gui.gui.widgets.parts import column, combo_box, label, panel, refill, row, spin_box, training_share_box

_METHODS = {
    "cv": mark("Cross-validation"),
    "loo": mark("Leave-one-out"),
    "split": mark("Percentage split"),
    "time": mark("By time, in rolling folds"),
    "time-split": mark("By time, one split"),
    "train": mark("Training rows"),
    "file": mark("Test file"),
}
_MOST_OFFERED = 2000
_BY_TIME = ("time", "time-split")
_NAMES_TIME = re.compile(r"(?<![a-z])(date|time|year|month|week|day|data|czas|rok)(?![a-z])", re.IGNORECASE)


class PlanPanel(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.method = combo_box(tr("Test"))
        refill(self.method, {key: tr(title) for key, title in _METHODS.items()})
        self.folds = spin_box(tr("Folds"), 2, 1_000_000, 10)
        self.share = training_share_box()
        self.seed = spin_box(tr("Seed"), 0, 2**31 - 1, 1)
        self.time_folds = spin_box(tr("Folds"), 1, MOST_TIME_FOLDS, 5)
        self.file_button, self.goal_row = TestFileButton(session), GoalRow(session)
        self.order = combo_box(tr("Order in time"), 6)
        self.order.setToolTip(tr("Rows that come earlier by this attribute train, and later ones are tested."))
        self._parts = {
            panel(row(label(tr("Folds")), self.folds)): ("cv",),
            panel(row(label(tr("Folds")), self.time_folds)): ("time",),
            panel(row(label(tr("Train on")), self.share)): ("split", "time-split"),
            panel(row(label(tr("Seed")), self.seed)): ("cv", "split"),
            panel(row(label(tr("by")), self.order, grow=self.order)): _BY_TIME,
            panel(row(self.file_button)): ("file",),
        }
        self.groups = combo_box(tr("Keep together"))
        self.groups.setToolTip(tr("Rows with the same value of this attribute stay on one side of the test."))
        self._groups_row = panel(row(label(tr("Keep together")), self.groups, grow=self.groups))
        for changed in (
            *(box.valueChanged for box in (self.folds, self.share, self.seed, self.time_folds)),
            self.groups.currentIndexChanged,
            self.order.currentIndexChanged,
            self.file_button.changed,
            self.goal_row.changed,
        ):
            changed.connect(self.changed)
        heading = row(label(tr("Test"), "heading"), self.method, grow=self.method)
        self.setLayout(column(heading, row(*self._parts, spacing=12), self._groups_row, self.goal_row, spacing=5))
        self.method.currentIndexChanged.connect(self._show_method)
        self.method.activated.connect(self._ask_for_missing_file)
        session.opened.connect(self._forget_order)
        self._show_method()

    @property
    def plan(self) -> TestPlan:
        key = self.method.currentData()
        method = key.removeprefix("time-")
        amount = 0 if (box := self._amount_box(method)) is None else box.value()
        order = self.order.currentData() or ROW_ORDER if key in _BY_TIME else ""
        return TestPlan(
            method, amount, self.seed.value() if amount and not order else 1, self.groups.currentData(), order
        )

    @property
    def test(self) -> str | Path:
        """As `evaluate` takes it."""
        path = self.file_button.path
        return path if self.plan.method == "file" and path is not None else self.plan.spec

    @property
    def goal(self) -> Goal:
        return self.goal_row.goal

    @property
    def arguments(self) -> dict[str, Any]:
        """All that it settles, as keywords of `evaluate`."""
        goal = self.goal
        return {
            "test": self.test,
            "seed": self.plan.seed,
            "measure": goal.measure,
            "label": goal.label,
            "costs": goal.losses,
        }

    def set_plan(self, plan: TestPlan) -> None:
        key = "time-split" if plan.method == "split" and plan.order else plan.method
        self.method.setCurrentIndex(self.method.findData(key))
        if (box := self._amount_box(plan.method)) is not None:
            box.setValue(round(plan.amount))
            self.seed.setValue(plan.seed)
        if plan.is_by_time and (place := self.order.findData(plan.order)) >= 0:
            self.order.setCurrentIndex(place)
        self.set_groups(plan.groups)

    def take_over(self, old: "PlanPanel") -> None:
        self.set_plan(old.plan)
        self.goal_row.set_goal(old.goal)
        if old.file_button.path is not None:
            self.file_button.set_path(old.file_button.path)

    def set_groups(self, groups: GroupChoice) -> None:
        self.groups.setCurrentIndex(min(int(groups is False), self.groups.count() - 1))

    def show_data(self, data: Dataset) -> None:
        """The choice of groups appears only for data that has them."""
        source = self._session.state.source
        self.goal_row.show_data(data)
        self._offer_orders()
        names = ", ".join(groups_in(data, source)) or (tr("copies of a row") if source.groups is not None else "")
        if names != self.groups.itemText(0):
            with QSignalBlocker(self.groups):
                self.groups.clear()
                if names:
                    self.groups.addItem(names, None)
                    self.groups.addItem(tr("nothing"), False)
            self._show_method()

    def check(self, rows: int) -> None:
        if self.plan.method == "file" and self.file_button.path is None:
            raise DataError(tr("Choose the file to test on."))
        try:
            self.plan.check(rows)
        except DataError as error:
            offer = tr("Use leave-one-out") if rows > 1 else tr("Test on the training rows")
            raise DataError(error.message, Fix(offer)) from error

    def mend(self, rows: int) -> None:
        """The fix that `check` offers."""
        self.set_plan(TestPlan.parse("loo" if rows > 1 else "train"))

    def _forget_order(self) -> None:
        with QSignalBlocker(self.order):
            self.order.clear()
        self._offer_orders()

    def _amount_box(self, method: str) -> QSpinBox | None:
        return {"cv": self.folds, "time": self.time_folds, "split": self.share}.get(method)

    def _offer_orders(self) -> None:
        """Dates come first, and then what is named like a time. A step may have removed the column."""
        if self.method.currentData() not in _BY_TIME:
            return
        session, chosen = self._session, self.order.currentData()
        found = {each.name: each for each in (*session.state.source.schema, *session.data.schema) if can_order(each)}
        usable = [each for each in found.values() if each.role is not Role.CLASS]
        dates = [each.name for each in usable if each.kind is Kind.DATE]
        timely = [each.name for each in usable[:_MOST_OFFERED] if _NAMES_TIME.search(each.name)]
        names = list(dict.fromkeys([*dates, *timely, ROW_ORDER, *(each.name for each in usable[:_MOST_OFFERED])]))
        with QSignalBlocker(self.order):
            self.order.clear()
            for name in names:
                self.order.addItem(name if name in found else tr("row order"), name)
            self.order.setCurrentIndex(max(self.order.findData(chosen), 0))

    def _show_method(self) -> None:
        self._offer_orders()
        for part, methods in self._parts.items():
            part.setVisible(self.method.currentData() in methods)
        self._groups_row.setVisible(self.groups.count() > 0 and self.plan.holds_rows_back)
        self.changed.emit()

    def _ask_for_missing_file(self) -> None:
        if self.plan.method == "file" and self.file_button.path is None:
            self.file_button.choose()
