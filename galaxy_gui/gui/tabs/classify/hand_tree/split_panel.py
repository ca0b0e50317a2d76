"""The split that is being tried at a node: its plot, its text and what it would gain."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from galaxy_gui.algorithms.classify.trees.by_hand.node_rows import NodeRows, Trial
from galaxy_gui.algorithms.classify.trees.by_hand.splits import Split
from galaxy_gui.charts.chart import Chart
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.views import Axis, PlotView
from galaxy_gui.core.views.tables import figure_text
from galaxy_gui.core.wording import elided, some_of
from galaxy_gui.gui.jobs import LatestOnlyTask
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.tabs.classify.hand_tree.split_plot import SplitDrawing, split_plot
from galaxy_gui.gui.widgets.parts import ElidedLabel, column, combo_box, label, offer, row

_MOST_BRANCHES, _MOST_CLASSES = 6, 3


class SplitPanel(QWidget):
    """`split` is the one on show, once it is known to divide the node's rows."""

    changed = Signal()

    def __init__(self, session: Session, schema: Schema) -> None:
        super().__init__()
        self._schema, self._candidates = schema, list[Split]()
        self._node: NodeRows | None = None
        self.split: Split | None = None
        self._plotting, self._trying = LatestOnlyTask(session.jobs, self), LatestOnlyTask(session.jobs, self)
        self.x_box, self.y_box = combo_box(tr("X")), combo_box(tr("Y"))
        inputs = [schema[index].name for index in schema.inputs]
        offer(self.x_box, inputs, 0)
        offer(self.y_box, [*inputs, schema.target.name], len(inputs))
        blank = PlotView(key="scatter", title=tr("Split"), x=Axis(""), y=Axis(""), layers=())
        self.drawing = SplitDrawing(blank, session.theme)
        self.drawing.schema = schema
        self.chart, self.test = Chart(self.drawing), QLineEdit()
        self.test.setAccessibleName(tr("Test"))
        self.figures, self.details = ElidedLabel(look="heading"), [ElidedLabel(look="muted") for _ in range(2)]
        axes = row(label(tr("X"), "muted"), self.x_box, label(tr("Y"), "muted"), self.y_box)
        for box in (self.x_box, self.y_box):
            axes.setStretchFactor(box, 1)
        test = row(label(tr("Test"), "muted"), self.test)
        self.setLayout(column(axes, self.chart, test, self.figures, *self.details, grow=self.chart))
        self.x_box.activated.connect(self._choose_x)
        self.y_box.activated.connect(self._plot)
        self.test.textEdited.connect(self._read)
        self.drawing.proposed.connect(self.propose)
        self._session = session
        session.theme_changed.connect(self._recolour)

    def show_node(self, node: NodeRows, present: Split | None) -> None:
        """It starts from the node's own split, or else the best, against the next best attribute."""
        self._node, self._candidates = node, node.candidates()
        first = present or next(iter(self._candidates), None)
        if first is not None:
            self._set_axes(first)
        self._plot()
        self.propose(first)

    def propose(self, split: Split | None) -> None:
        self.test.setText("" if split is None else split.text(self._schema))
        self.test.setCursorPosition(0)
        self._read()

    def _set_axes(self, split: Split) -> None:
        """Numbers go against numbers if they can, so that a region can be drawn."""
        x = self._schema[split.names[0]]
        others = [each.names[0] for each in self._candidates if each.names[0] != x.name]
        others.sort(key=lambda name: self._schema[name].is_coded)
        self.x_box.setCurrentText(x.name)
        self.y_box.setCurrentText([*split.names[1:], *others, self._schema.target.name][0])

    def _choose_x(self) -> None:
        self._plot()
        self.propose(next((each for each in self._candidates if each.names[0] == self.x_box.currentText()), None))

    def _plot(self) -> None:
        if self._node is not None and self.x_box.count():
            work = partial(split_plot, self._node.rows, self.x_box.currentText(), self.y_box.currentText())
            self._plotting.start(work, self._show_plot)

    def _show_plot(self, view: PlotView) -> None:
        self.chart.fit()
        self.chart.set_view(view)

    def _read(self) -> None:
        self._trying.stop()
        self.split = None
        self.changed.emit()
        if self._node is None or not self.test.text().strip():
            self._show(None, tr("No split here gains anything.") if not self._candidates else "")
            return
        try:
            split = Split.parse(self.test.text())
            split.check(self._schema)
        except GalaxyError as error:
            self._show(None, "", str(error))
            return
        if not split.names:
            self._show(None, "")
            return
        if split.names != (self.x_box.currentText(), self.y_box.currentText())[: len(split.names)]:
            self._set_axes(split)
            self._plot()
        self._trying.start(partial(self._node.trial, split), partial(self._tried, split))

    def _tried(self, split: Split, trial: Trial) -> None:
        taken = [pair for pair in zip(split.branch_names(self._schema), trial.counts, strict=True) if pair[1].any()]
        taken, labels = taken if split.label is None else taken[::-1], self._schema.target.labels

        def classes(counts: Floats) -> str:
            held = [code for code in (-counts).argsort(kind="stable") if counts[code]]
            return some_of(held, lambda code: f"{short_number(counts[code], 1)} {labels[code]}", _MOST_CLASSES)

        texts = (f"{name}: {classes(counts)}" for name, counts in taken)
        figures = tr("Gain {gain:.4f}, gain ratio {ratio}", gain=trial.gain, ratio=figure_text(trial.ratio, ".4f"))
        self.split = split if len(taken) > 1 else None
        verdict = figures if self.split else tr("All the rows take one branch.")
        self._show(split, verdict, next(texts, ""), elided("  ·  ", texts, _MOST_BRANCHES, len(taken) - 1))
        self.changed.emit()

    def _show(self, split: Split | None, figures: str, first: str = "", second: str = "") -> None:
        self.drawing.split = split
        self.drawing.redrawn.emit()
        self.figures.setText(figures)
        self.details[0].setText(first)
        self.details[1].setText(second)

    def _recolour(self) -> None:
        self.chart.set_theme(self._session.theme)
