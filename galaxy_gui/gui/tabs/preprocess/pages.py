"""The tab's pages that have controls of their own."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from galaxy_gui.algorithms.filters.select import Select
from galaxy_gui.algorithms.statistics.ranking import MEASURES
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Page, TableView
from galaxy_gui.gui.jobs import LatestOnlyTask
from galaxy_gui.gui.models.table import TableModel
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.views.display import Display
from galaxy_gui.gui.views.page_widget import PageWidget
from galaxy_gui.gui.widgets.parts import STRETCH, ElidedLabel, button, column, combo_box, label, row, spin_box
from galaxy_gui.gui.widgets.table import Table
from galaxy_gui.reports.data.histograms import histogram
from galaxy_gui.reports.data.pages import measures_for
from galaxy_gui.reports.data.ranking import ranking_views
from galaxy_gui.reports.data.summary import role_text, statistics

_STATISTICS_WIDTH, _NARROWEST_LABELS = 216, 70


class DataPage(QWidget):
    """A page that follows the data in place."""

    page: PageWidget

    @property
    def display(self) -> Display | None:
        return self.page.display

    def show_data(self) -> None:
        raise NotImplementedError


class AttributePage(DataPage):
    """One attribute's statistics beside its histogram."""

    def __init__(self, session: Session, current: Callable[[], str | None]) -> None:
        super().__init__()
        self._session, self._current, self._counting = session, current, LatestOnlyTask(session.jobs, self)
        self._heading = ElidedLabel(look="muted")
        self.page = PageWidget(session, self._heading)
        self.table = Table(session, TableModel(TableView(key="statistics", title=tr("Statistics"), columns=())))
        self.table.setFixedWidth(_STATISTICS_WIDTH)
        self.page.set_side(self.table)
        self.setLayout(column(self.page))
        self.show_data()

    def show_data(self) -> None:
        data, name = self._session.data, self._current()
        if name is None:
            return
        attribute = data.schema[name]
        self._heading.setText(f"{name}: {tr(attribute.scale or attribute.kind)}, {role_text(attribute)}")
        self.page.show_page(Page(key="histogram", title=tr("Histogram"), build=lambda: (histogram(data, name),)))
        self._counting.start(partial(statistics, data, name), self._show_statistics)

    def _show_statistics(self, view: TableView) -> None:
        """The first column takes the room that the figures leave."""
        self.table.set_view(view)
        self.table.size_columns()
        figures = sum(map(self.table.columnWidth, range(1, len(view.columns))))
        room = _STATISTICS_WIDTH - self.table.verticalScrollBar().sizeHint().width()
        self.table.setColumnWidth(0, max(room - figures, _NARROWEST_LABELS))


class RankingPage(DataPage):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.measure, self.top = combo_box(tr("Rank by"), 14), spin_box(tr("How many to keep"), 1, 1, 1)
        self.top.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.keep = button(tr("Keep the best"), self._keep, "funnel")
        self.keep.setToolTip(tr("Adds a step. When a learner is tested, each fold ranks the inputs again."))
        self.page = PageWidget(session, label(tr("Rank by"), "muted"), self.measure)
        layout = column(spacing=4)
        layout.addWidget(self.page, 1)
        layout.addLayout(row(STRETCH, self.keep, self.top))
        self.setLayout(layout)
        self.measure.activated.connect(self._rank)
        self.show_data()

    def show_data(self) -> None:
        data, chosen = self._session.data, self.measure.currentData()
        self.measure.clear()
        for measure in measures_for(data):
            self.measure.addItem(tr(MEASURES[measure]), measure)
        self.measure.setCurrentIndex(max(self.measure.findData(chosen), 0))
        count = len(data.schema.inputs)
        self.top.setMaximum(max(count, 1))
        self.top.setValue(min(Select().top, (count + 1) // 2))
        for control in (self.keep, self.top):
            control.setVisible(count > 1 and Select().refusal(data) is None)
        self._rank()

    def _rank(self) -> None:
        build = partial(ranking_views, self._session.data, self.measure.currentData())
        self.page.show_page(Page(key="ranking", title=tr("Ranking"), build=build))

    def _keep(self) -> None:
        self._session.add_step(Select(top=self.top.value(), measure=self.measure.currentData()))
