"""Decision regions of one run, redrawn as an option's slider moves; or of several runs side by side."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QSlider, QWidget

from galaxy_gui.api.evaluation import Evaluation
from galaxy_gui.api.studies.ranges import numeric_options, trial_values
from galaxy_gui.api.studies.regions import best_pair, decision_regions
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.specs.option_paths import with_values
from galaxy_gui.core.specs.spec_text import value_text
from galaxy_gui.core.views import Page, PlotGrid, View
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.tabs.classify.memory import PageChoices
from galaxy_gui.gui.views.page_widget import PageWidget
from galaxy_gui.gui.widgets.parts import column, combo_box, label, offer, panel, row

_SLIDER_STOPS = 40
MOST_SIDE_BY_SIDE = 9


class BoundaryPage(QWidget):
    def __init__(
        self, session: Session, names: Sequence[str], results: Sequence[Evaluation], memory: PageChoices
    ) -> None:
        super().__init__()
        self._names, self._results, self._memory = names, results, memory
        self._values: list[float | None] = []
        self.x_box, self.y_box, self.option = (
            combo_box(tr("X"), 9),
            combo_box(tr("Y"), 9),
            combo_box(tr("Option"), 14),
        )
        self.refit = QCheckBox(tr("Only these two"))
        self.refit.setChecked(True)
        self.refit.setToolTip(
            tr("Fit a model on these two attributes alone. Unticked, the others are held at typical values.")
        )
        self.slider, self.value = QSlider(Qt.Orientation.Horizontal), label(look="heading")
        self.slider.setAccessibleName(tr("The option's value"))
        self.slider.setPageStep(3)
        self.value.setMinimumWidth(56)
        self._axes = panel(row(label(tr("X"), "muted"), self.x_box, label(tr("Y"), "muted"), self.y_box, self.refit))
        self.page = PageWidget(session, self._axes)
        self._fields = numeric_options(results[0].algorithm) if len(results) == 1 else []
        self.option.addItems([option.label for option in self._fields])
        self._tuning = panel(row(self.option, self.slider, self.value))
        self.setLayout(column(self.page, self._tuning, spacing=2, grow=self.page))
        for part in (self._axes, self._tuning):
            part.hide()
        # Replaying the steps and ranking the attributes take a moment on large data.
        session.jobs.start(self, partial(_attributes, results), self._offer, failed=self._refuse)

    def _refuse(self, error: GalaxyError) -> None:
        self.page.show_message(str(error))

    def _offer(self, found: tuple[list[str], tuple[str, str]]) -> None:
        inputs, best = found
        remembered = self._memory.plane
        for box, name in zip(
            (self.x_box, self.y_box), remembered if set(remembered) <= set(inputs) else best, strict=True
        ):
            offer(box, inputs, inputs.index(name))
            box.currentIndexChanged.connect(self._choose_axes)
        self.refit.setVisible(any(len(result.model.model.schema.inputs) > 2 for result in self._results))
        self._axes.show()
        self._tuning.setVisible(bool(self._fields))
        self.refit.toggled.connect(self._choose_axes)
        self.option.currentIndexChanged.connect(self._choose_option)
        self.slider.valueChanged.connect(lambda: self.redraw(in_place=True))
        self._choose_option()

    def _choose_axes(self) -> None:
        self._memory.plane = self.x_box.currentText(), self.y_box.currentText()
        self.redraw(in_place=False)

    def _choose_option(self) -> None:
        if self._fields:
            option = self._fields[self.option.currentIndex()]
            field, current = option.field, option.value
            self._values = [*[None] * (current is None), *trial_values(field, current, _SLIDER_STOPS)]
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, len(self._values) - 1)
                self.slider.setValue(self._values.index(current))
        self.redraw(in_place=True)

    def redraw(self, in_place: bool) -> None:
        names, results, refit = self._names, self._results, self.refit.isChecked()
        x, y, changes = self.x_box.currentText(), self.y_box.currentText(), {}
        if self._fields:
            changes = {self._fields[self.option.currentIndex()].path: self._values[self.slider.value()]}
            self.value.setText(value_text(self._values[self.slider.value()]))

        def build() -> tuple[View, ...]:
            plots = [decision_regions(r, x, y, learner=with_values(r.algorithm, changes), refit=refit) for r in results]
            if len(plots) == 1:
                return (plots[0],)
            named = tuple(replace(plot, title=name, caption="") for name, plot in zip(names, plots, strict=True))
            columns = 2 if len(plots) in (2, 4) else 3
            return (
                PlotGrid(
                    key="boundary", title=tr("Decision regions"), caption=plots[0].caption, plots=named, columns=columns
                ),
            )

        self.page.show_page(Page(key="boundary", title=tr("Decision regions"), build=build), in_place)


def _attributes(results: Sequence[Evaluation]) -> tuple[list[str], tuple[str, str]]:
    """The inputs that all the runs have, and the best two."""
    first, *others = (result.training_rows for result in results)
    shared = (
        (attribute, values)
        for attribute, values in first.items()
        if attribute is first.schema.target
        or all(attribute.name in other.schema and other.schema[attribute.name].is_input for other in others)
    )
    data = first.with_columns(shared)
    return [data.schema[index].name for index in data.schema.inputs], best_pair(data)
