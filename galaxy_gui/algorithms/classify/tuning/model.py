"""A tuned model, with a table and a chart of what was tried."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Axis, Column, Line, PlotView, Points, TableView, View
from galaxy_gui.core.wrapping import WrappingModel
from galaxy_gui.evaluation.measures import MEASURES, measure_title

_MOST_CURVES = 10


@stored("tuned")
@dataclass(frozen=True, kw_only=True, eq=False)
class TunedModel(WrappingModel):
    """`tried` has the values of `options` in each setting, as text. A result is NaN if the setting was not tested."""

    options: tuple[str, ...]
    tried: tuple[tuple[str, ...], ...]
    measure: str
    results: Floats
    chosen: int | None
    label: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        is_grid = self.results.shape == (len(self.tried),) and {len(row) for row in self.tried} == {len(self.options)}
        if not (is_grid and self.measure in ("error", *MEASURES) and self.chosen in (None, *range(len(self.tried)))):
            raise ValueError("results that do not fit the settings")

    @property
    def _title(self) -> str:
        return tr("Error rate") if self.measure == "error" else measure_title(self.measure, self.label)

    def _setting(self, position: int, start: int = 0) -> str:
        return " ".join(
            f"{name}={value}" for name, value in zip(self.options[start:], self.tried[position][start:], strict=True)
        )

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"tuned": None if self.chosen is None else self._setting(self.chosen)}

    def text(self) -> str:
        table = self._table()
        return "\n\n".join([table.title, showing.table_text(table), self.inner.text()])

    def _table(self) -> TableView:
        columns = [
            Column(name, range(len(values)), describe=values.__getitem__)
            for name, values in zip(self.options, zip(*self.tried, strict=True), strict=True)
        ]
        return TableView(
            key="settings",
            title=tr("No setting was chosen")
            if self.chosen is None
            else tr("Chosen: {setting}", setting=self._setting(self.chosen)),
            caption=tr(
                "These inner scores chose the setting, so the best of them flatters it. Go by the run's own test."
            ),
            columns=(*columns, Column(self._title, self.results)),
            emphasised=() if self.chosen is None else (self.chosen,),
        )

    def _plot(self, chosen: int) -> PlotView:
        """The first option runs along the axis, with a line for each setting of the others."""
        labels = tuple(dict.fromkeys(values[0] for values in self.tried))
        grid, x = self.results.reshape(len(labels), -1), np.arange(len(labels), dtype=float)
        losses = grid if self.measure == "error" or MEASURES[self.measure].lower_wins else -grid
        shown = np.sort(np.argsort(np.fmin.reduce(losses), kind="stable")[:_MOST_CURVES]).tolist()
        lines = (
            Line(x=x, y=grid[:, line], name=self._setting(line, 1), colour=colour, markers=True)
            for colour, line in enumerate(shown)
        )
        best = Points(x=x[[chosen // grid.shape[1]]], y=self.results[[chosen]], name=tr("Chosen"), prominent=True)
        return PlotView(
            key="tuning",
            title=tr("Inner cross-validation of each setting"),
            caption=showing.shown_part(len(shown), grid.shape[1], tr("The best {shown} of {total} lines are shown.")),
            x=Axis(self.options[0], labels=labels),
            y=Axis(self._title),
            layers=(*lines, best),
        )

    def views(self, data: Dataset) -> tuple[View, ...]:
        plots = () if self.chosen is None else (self._plot(self.chosen),)
        return *plots, self._table(), *super().views(data)
