"""Studies that take many more fits: a sweep of an option, a learning curve, and attribute importance."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from galaxy_gui import registry
from galaxy_gui.api.evaluation import Evaluation
from galaxy_gui.api.studies.curves import learning_curve, sweep
from galaxy_gui.api.studies.importance import importance
from galaxy_gui.api.studies.ranges import numeric_options, trial_values
from galaxy_gui.api.studies.study import Study
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.specs.option_paths import NestedOption
from galaxy_gui.core.specs.spec_text import parse_value, value_text
from galaxy_gui.core.views import Page, View
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.tabs.classify.memory import PageChoices
from galaxy_gui.gui.views.page_widget import PageWidget
from galaxy_gui.gui.widgets.parts import column, combo_box, label, panel, row
from galaxy_gui.gui.widgets.segments import Segments


class StudiesPage(QWidget):
    def __init__(self, session: Session, result: Evaluation, memory: PageChoices) -> None:
        super().__init__()
        self._result, self._memory, self._fields = result, memory, numeric_options(result.algorithm)
        self._finished: dict[tuple[str, ...], Study] = {}
        titles = {"sweep": tr("Sweep")} if self._fields else {}
        titles |= {"learning-curve": tr("Learning curve"), "importance": tr("Importance")}
        self.study = Segments(titles, memory.study)
        self.option, self.values = combo_box(tr("Option"), 14), QLineEdit()
        self.option.addItems([option.label for option in self._fields])
        self.values.setAccessibleName(tr("Values to try"))
        self.values.setToolTip(tr("The values to try, with commas between them. Press Enter to run the sweep."))
        self._range = panel(row(self.option, label(tr("Values"), "muted"), self.values))
        self.page = PageWidget(session, self.study)
        self.setLayout(column(self.page, self._range, spacing=2, grow=self.page))
        self.study.changed.connect(self._show)
        self.option.currentIndexChanged.connect(self._choose_option)
        self.values.returnPressed.connect(self._show)
        self._choose_option()

    def _choose_option(self) -> None:
        if self._fields:
            option = self._fields[self.option.currentIndex()]
            self.values.setText(", ".join(map(value_text, trial_values(option.field, option.value))))
        self._show()

    def _show(self) -> None:
        result, finished, kind = self._result, self._finished, self.study.chosen
        self._memory.study = kind
        self._range.setVisible(kind == "sweep")
        key: tuple[str, ...] = (kind,)
        make: Callable[[], Study] = partial(importance if kind == "importance" else learning_curve, result)
        if kind == "sweep":
            option, text = self._fields[self.option.currentIndex()], self.values.text()
            key, make = (kind, option.path, text), partial(_typed_sweep, result, option, text)

        def build() -> tuple[View, ...]:
            if key not in finished:
                finished[key] = make()
            return finished[key].views

        self.page.show_page(Page(key="study", title=tr("Running the study"), build=build))


def _typed_sweep(result: Evaluation, option: NestedOption, text: str) -> Study:
    return sweep(result, option.path, parse_value(replace(option.field, depth=1, optional=False), text, registry.parse))
