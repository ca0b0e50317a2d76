"""The Groups page: one attribute, by the groups of the one that is picked in the list."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QComboBox

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Kind
from galaxy_gui.core.views import Page, View
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.tabs.preprocess.pages import DataPage
from galaxy_gui.gui.views.page_widget import PageWidget
from galaxy_gui.gui.widgets.parts import column, combo_box, label, offer, refill
from galaxy_gui.reports.data.pivot.table import OF_ROWS, OF_VALUES, Pivot
from galaxy_gui.reports.data.pivot.views import pivot_chart, pivot_table


class GroupsPage(DataPage):
    """`memory` keeps the choices by name, so that they outlive the page and the steps."""

    def __init__(self, session: Session, current: Callable[[], str | None], memory: dict[str, str]) -> None:
        super().__init__()
        self._session, self._current, self._memory = session, current, memory
        self.shown, self.by = combo_box(tr("Attribute to show"), 9), combo_box(tr("Group by"), 9)
        self.split, self.statistic = combo_box(tr("Also group by"), 7), combo_box(tr("Statistic"), 10)
        by, also = label(tr("by"), "muted"), label(tr("and"), "muted")
        self.page = PageWidget(session, self.shown, by, self.by, also, self.split, self.statistic)
        self.setLayout(column(self.page))
        for key, box in {"shown": self.shown, "by": self.by, "split": self.split}.items():
            box.activated.connect(partial(self._choose, key, box))
        self.statistic.activated.connect(lambda: self._remember("statistic", self.statistic.currentData()))
        self.show_data()

    def follow(self) -> None:
        """The user has picked an attribute in the list."""
        if (name := self._current()) not in (None, self._name(self.shown)):
            self._remember("by", str(name))

    def show_data(self) -> None:
        schema, wanted = self._session.data.schema, self._memory
        showable = [each.name for each in schema if each.kind not in (Kind.TEXT, Kind.DATE)]
        shown = _first(showable, wanted.get("shown"), *([] if schema.class_index is None else [schema.target.name]))
        others = [name for name in schema.names if name != shown]
        inputs = (schema.names[place] for place in schema.inputs[:2])
        by = _first(others, wanted.get("by"), self._current(), *inputs) or next(iter(others), None)
        rest = [name for name in others if name != by]
        _offer(self.shown, showable, shown, tr("(rows)"))
        _offer(self.by, others, by)
        _offer(self.split, rest, _first(rest, wanted.get("split")), tr("(none)"))
        is_number = shown is not None and not schema[shown].is_coded
        statistics = OF_VALUES if is_number else OF_ROWS
        refill(self.statistic, {key: tr(title) for key, title in statistics.items()})
        self.statistic.setCurrentIndex(max(self.statistic.findData(wanted.get("statistic")), 0))
        keys = [name for name in (by, self._name(self.split)) if name is not None]
        build = partial(_views, self._session.data, shown, keys, self.statistic.currentData())
        self.page.show_page(Page(key="groups", title=tr("Groups"), build=build, stacked=True))

    def _name(self, box: QComboBox) -> str | None:
        return box.currentText() if box.currentIndex() > 0 or box is self.by else None

    def _choose(self, key: str, box: QComboBox, _position: int) -> None:
        self._remember(key, self._name(box) or "")

    def _remember(self, key: str, value: str) -> None:
        self._memory[key] = value
        self.show_data()


def _first(names: list[str], *wanted: str | None) -> str | None:
    """The first that is among the names. "" is the user's choice of none."""
    return next((name for name in wanted if name == "" or name in names), None) or None


def _offer(box: QComboBox, names: list[str], chosen: str | None, *none: str) -> None:
    offer(box, [*none, *names], 0 if chosen is None else len(none) + names.index(chosen))


def _views(data: Dataset, shown: str | None, keys: list[str], statistic: str) -> tuple[View, ...]:
    if statistic in OF_VALUES:
        pivot = Pivot(data, keys[:1], next(iter(keys[1:]), None), shown, statistic)
    else:
        pivot = Pivot(data, keys, shown, statistic=statistic)
    return pivot_chart(pivot), pivot_table(pivot)
