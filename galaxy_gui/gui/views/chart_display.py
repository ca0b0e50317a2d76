"""A chart, with Fit, Copy and Export."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from galaxy_gui.charts.catalog import make_chart
from galaxy_gui.charts.composing import exhibit_of
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import BayesNetView, HeatmapView, PlotView, TreeView, View
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.views.chart_export import ChartExportDialog
from galaxy_gui.gui.views.display import Display
from galaxy_gui.gui.widgets.parts import column, tool_button
from galaxy_gui.reports.document.composed import Exhibit

_LOWEST, _USUAL_HEIGHT, _WHOLE_IN_SIGHT, _TALLEST = 250, 340, 420, 720
# A larger matrix is read by its pattern, not its numbers.
_MOST_LEGIBLE_ROWS = 40


class ChartDisplay(Display):
    is_titled = True

    def __init__(self, session: Session, view: View) -> None:
        super().__init__(session, view)
        self.chart = make_chart(view, session.theme)
        self.setLayout(column(self.chart))
        self.chart.selected.connect(self.selected)
        self.chart.changed.connect(self.changed)
        self.chart.explained.connect(self._explain)
        session.theme_changed.connect(self._recolour)

    def controls(self) -> QWidget | None:
        return self.chart.controls()

    def stacked_height(self) -> int:
        if isinstance(self.view, PlotView) and self.view.y.inverted and (lanes := len(self.view.y.labels)):
            return min(_TALLEST, max(_LOWEST, 150 + 18 * lanes))
        if not isinstance(self.view, HeatmapView):
            return _USUAL_HEIGHT
        rows = len(self.view.values)
        return _WHOLE_IN_SIGHT if rows > _MOST_LEGIBLE_ROWS else min(_TALLEST, max(190, 130 + 26 * rows))

    def update_view(self, view: View) -> bool:
        if type(view) is not type(self.view) or view.key != self.view.key:
            return False
        self.view = view
        self.chart.set_view(view)
        return True

    def buttons(self, show_text: bool) -> list[QWidget]:
        return [tool_button(tr("Fit"), "corners-out", self.chart.fit), *super().buttons(show_text)]

    def copy(self) -> None:
        session = self.session

        def copied(picture: QImage) -> None:
            QGuiApplication.clipboard().setImage(picture)
            session.said.emit(tr("Copied the chart."))

        session.jobs.start(session, self.chart.image_job(), copied, title=tr("Copying"))

    def exhibit_job(self, subject: str) -> Callable[[], Exhibit]:
        return partial(exhibit_of, self.view, subject, self.chart.laid_out().for_paper())

    def export(self) -> None:
        ChartExportDialog(self, self.session, self.chart.laid_out()).open()

    def _explain(self, node: int) -> None:
        if isinstance(self.view, TreeView | BayesNetView) and self.view.explain is not None:
            self.explained.emit(partial(self.view.explain, node))

    def _recolour(self) -> None:
        self.chart.set_theme(self.session.theme)
