"""The tab's pages that have controls of their own."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from galaxy_gui.algorithms.filters.select import MEASURES, SUBSET_MEASURES, Select
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.views import Page, TableView
from galaxy_gui.gui.jobs import LatestOnlyTask
from galaxy_gui.gui.models.table import TableModel
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.views.display import Display
from galaxy_gui.gui.views.page_widget import PageWidget
from galaxy_gui.gui.widgets.parts import STRETCH, ElidedLabel, button, column, combo_box, label, refill, row, spin_box
from galaxy_gui.gui.widgets.table import Table
from galaxy_gui.reports.data.histograms import histogram
from galaxy_gui.reports.data.pages import measures_for
from galaxy_gui.reports.data.ranking import FOLDS, is_quick_in_folds, learners_for, select_for, selection_views
from galaxy_gui.reports.data.summary import role_text, statistics

_STATISTICS_WIDTH, _NARROWEST_LABELS = 216, 70
_SEARCHES = (
    (mark("Best-first, adding"), "best-first", "forward"),
    (mark("Best-first, dropping"), "best-first", "backward"),
    (mark("Greedy, adding"), "greedy", "forward"),
    (mark("Greedy, dropping"), "greedy", "backward"),
)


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
        self.table.wrap_texts()


class RankingPage(DataPage):
    """What the `select` step would keep, and a button that adds it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.measure, self.top = combo_box(tr("Judge by"), 20), spin_box(tr("How many to keep"), 1, 1, 1)
        self.search, self.learner = combo_box(tr("Search"), 12), combo_box(tr("Learner"), 10)
        refill(self.search, {f"{search} {direction}": tr(title) for title, search, direction in _SEARCHES})
        self.in_folds = QCheckBox(tr("In {folds} folds", folds=FOLDS))
        self.in_folds.setToolTip(tr("Repeats it without each fold's rows, to show how much it depends on chance."))
        self.top.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.keep = button(tr("Keep the best"), self._keep, "funnel")
        self.keep.setToolTip(tr("Adds a step. When a learner is tested, each fold chooses the inputs again."))
        self.page = PageWidget(session, label(tr("Judge by"), "muted"), self.measure)
        controls = row(self.search, self.learner, self.in_folds, STRETCH, self.keep, self.top)
        self.setLayout(column(self.page, controls, spacing=4, grow=self.page))
        for box in (self.measure, self.learner):
            box.activated.connect(self._start_afresh)
        self.search.activated.connect(self._show)
        self.in_folds.clicked.connect(self._show)
        self.show_data()

    def show_data(self) -> None:
        data = self._session.data
        refill(self.measure, {measure: tr(MEASURES[measure]) for measure in measures_for(data)})
        refill(self.learner, {learner.name: tr(learner.title) for learner in learners_for(data)})
        count = len(data.schema.inputs)
        self.top.setMaximum(max(count, 1))
        self.top.setValue(min(Select().top, (count + 1) // 2))
        self._start_afresh()

    @property
    def _step(self) -> Select:
        step = select_for(self._session.data, self.measure.currentData(), self.learner.currentIndex())
        if step.measure not in SUBSET_MEASURES:
            return replace(step, top=self.top.value())
        search, direction = self.search.currentData().split()
        return replace(step, search=search, direction=direction)

    def _start_afresh(self) -> None:
        self.in_folds.setChecked(is_quick_in_folds(self._session.data, self._step))
        self._show()

    def _show(self) -> None:
        data, step = self._session.data, self._step
        is_subset, can_keep = step.measure in SUBSET_MEASURES, len(data.schema.inputs) > 1 and not step.refusal(data)
        self.search.setVisible(is_subset)
        self.learner.setVisible(step.measure == "wrapper")
        self.top.setVisible(can_keep and not is_subset)
        for control in (self.keep, self.in_folds):
            control.setVisible(can_keep)
        build = partial(selection_views, data, step, self.in_folds.isChecked())
        self.page.show_page(Page(key="ranking", title=tr("Ranking"), build=build, stacked=is_subset))

    def _keep(self) -> None:
        self._session.add_step(self._step)
