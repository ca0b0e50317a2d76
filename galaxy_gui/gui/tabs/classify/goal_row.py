"""Choosing the measure that runs go by, the class that matters and the costs."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from galaxy_gui.core.data.priors import class_weights
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.goal import Goal, Losses
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Attribute, Schema
from galaxy_gui.evaluation.costs import losses_text, sets_costs
from galaxy_gui.evaluation.measures import MEASURES, ranking_measure, rarest
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.tabs.classify.costs_dialog import CostsDialog
from galaxy_gui.gui.widgets.parts import combo_box, label, row, tool_button, tooltip


class GoalRow(QWidget):
    """The choices hold for as long as the class stays the same."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._target: Attribute | None = None
        self._losses: Losses = ()
        self.measure, self.label = combo_box(tr("Measure"), 6), combo_box(tr("Class that matters"), 4)
        self.measure.setToolTip(
            tr("The measure that leads the headline, ranks the runs, and guides tuning and studies.")
        )
        self.label.setToolTip(tr("Class that matters"))
        self.costs = tool_button(tr("Costs"), "money", self.edit_costs)
        self.costs.setCheckable(True)
        layout = row(label(tr("Measure")), self.measure, self.label, self.costs, spacing=4)
        layout.setStretchFactor(self.measure, 3)
        layout.setStretchFactor(self.label, 2)
        self.setLayout(layout)
        self.measure.currentIndexChanged.connect(self._show)
        self.measure.activated.connect(self._ask_for_missing_costs)
        self.label.currentIndexChanged.connect(self.changed)
        self.hide()

    @property
    def goal(self) -> Goal:
        name = self.measure.currentData()
        if self._target is None or name is None:
            return Goal()
        is_usual = name == ranking_measure(self._target.is_categorical, sets_costs(self._losses))
        chosen = self.label.currentData() if MEASURES[name].class_title else ""
        return Goal("" if is_usual else name, chosen or "", self._losses)

    def is_for(self, target: Attribute) -> bool:
        return _identity(target) == _identity(self._target)

    def set_goal(self, goal: Goal) -> None:
        """Whatever of it fits the class."""
        if (target := self._target) is None:
            return
        self._losses = goal.losses if len(goal.losses) == len(target.labels) else ()
        usual = ranking_measure(target.is_categorical, sets_costs(self._losses))
        place = self.measure.findData(goal.measure)
        self.measure.setCurrentIndex(self.measure.findData(usual) if place < 0 else place)
        if goal.label or MEASURES[self.measure.currentData()].class_title:
            self.label.setCurrentIndex(max(self.label.findData(goal.label), 0))
        self._show()

    def show_data(self, data: Dataset) -> None:
        target = None if data.schema.class_index is None else data.schema.target
        if target is not None and target.is_coded and not (target.is_categorical and len(target.labels) <= 1000):
            target = None
        if _identity(target) == _identity(self._target):
            return
        self._target, self._losses = target, ()
        self.setVisible(target is not None)
        with QSignalBlocker(self.measure), QSignalBlocker(self.label):
            self.measure.clear()
            self.label.clear()
            if target is None:
                return
            for name, measure in MEASURES.items():
                if measure.suits(target):
                    self.measure.addItem(tr(measure.class_title or measure.title), name)
            for text in ("", *target.labels):
                self.label.addItem(text, text)
            if len(target.labels) == 2:
                self.label.setCurrentIndex(1 + rarest(class_weights(data)))
        self.set_goal(Goal())

    def edit_costs(self) -> None:
        assert self._target is not None
        dialog = CostsDialog(self, self._session.preferences, Schema((self._target,)), self._losses)
        dialog.exec()
        goal = self.goal
        # A measure that the user chose stays. Otherwise the cost leads for as long as there are costs.
        self.set_goal(Goal("" if goal.measure == "cost" else goal.measure, goal.label, dialog.losses))
        dialog.deleteLater()

    def _show(self) -> None:
        measure = MEASURES[self.measure.currentData()]
        self.label.setItemText(0, tr("the rarest") if measure.needs_label else tr("all classes"))
        self.label.setVisible(bool(measure.class_title))
        self.costs.setVisible(self._target is not None and self._target.is_categorical)
        self.costs.setChecked(bool(self._losses))
        given = tr("Costs: {matrix}", matrix=losses_text(self._losses)[:200])
        self.costs.setToolTip(tooltip(given if self._losses else tr("Say what each mistake costs.")))
        self.changed.emit()

    def _ask_for_missing_costs(self) -> None:
        if self.goal.measure == "cost" and not self._losses:
            self.edit_costs()


def _identity(target: Attribute | None) -> object:
    return target and (target.name, target.labels)
