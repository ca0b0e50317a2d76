"""Choosing an algorithm by Galaxy's name, WEKA's, or what it does."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidgetItem, QPushButton, QWidget

from galaxy_gui import registry
from galaxy_gui.core.algorithm import Algorithm, Family
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import GalaxyError, SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Learner
from galaxy_gui.gui.style import icon
from galaxy_gui.gui.widgets.parts import literal, tooltip
from galaxy_gui.gui.widgets.popup import SearchPopup
from galaxy_gui.gui.widgets.two_lines import ASIDE, IS_MUTED, SECOND_LINE, TwoLineDelegate
from galaxy_gui.reports.reference import grouped

_NAME = Qt.ItemDataRole.UserRole


def choose_algorithm(
    anchor: QWidget, family: Family, chosen: Callable[[Algorithm], object], unsuited_to: Dataset | None = None
) -> SearchPopup:
    """Drop the list down from `anchor`. Algorithms that refuse `unsuited_to` say why, and can still be picked."""
    popup = SearchPopup(anchor, tr("Search by name, WEKA's name or purpose"))
    popup.list.setItemDelegate(TwoLineDelegate(popup))
    popup.list.setMouseTracking(True)
    for heading, members in grouped(registry.algorithms(family)):
        if heading:
            popup.add_heading(heading)
        for cls in members:
            _add(popup, cls, None if unsuited_to is None else cls().refusal(unsuited_to))

    def pick(item: QListWidgetItem) -> None:
        algorithm = _as_searched(registry.find(item.data(_NAME))[0], popup.search.text().strip())
        popup.close()
        chosen(algorithm)

    popup.picked.connect(pick)
    popup.open()
    return popup


def _as_searched(cls: type[Algorithm], typed: str) -> Algorithm:
    """Whoever searches by WEKA's name is following a lab sheet, and gets WEKA's defaults."""
    for weka in cls.weka:
        if typed in (weka.short, weka.path) or typed.lower() == weka.short.lower() != cls.name:
            # Some of WEKA's schemes have no meaning until they are given a member.
            with suppress(SpecError):
                return registry.parse(weka.path)
    return cls()


def _add(popup: SearchPopup, cls: type[Algorithm], refusal: GalaxyError | None) -> None:
    names = [cls.name, *(weka.short for weka in cls.weka)]
    known = [*names, *(weka.path for weka in cls.weka), *registry.stood_in_for(cls)]
    group = tr(cls.group) if issubclass(cls, Learner) else ""
    item = popup.add(tr(cls.title), " ".join([*known, tr(cls.title), tr(cls.summary), group, *cls.keywords]), known)
    line = str(refusal or tr(cls.summary))
    details = {_NAME: cls.name, SECOND_LINE: line, ASIDE: " · ".join(names[:2]), IS_MUTED: bool(refusal)}
    for role, value in details.items():
        item.setData(role, value)
    item.setToolTip(tooltip(line))


class AlgorithmPicker(QPushButton):
    chosen = Signal(object)

    def __init__(self, family: Family) -> None:
        super().__init__()
        self._family = family
        self.data: Dataset | None = None
        self._title = ""
        self.setProperty("look", "picker")
        self.setAutoDefault(False)
        self.setIcon(icon("magnifying-glass", "muted"))
        self.setAccessibleName(tr("Algorithm"))
        self.setToolTip(tr("Choose another algorithm"))
        self.setMinimumWidth(100)
        self.clicked.connect(self.open)

    def show_algorithm(self, cls: type[Algorithm]) -> None:
        self._title = tr(cls.title)
        self.setText(" " + literal(self._title))

    def open(self) -> None:
        listing = choose_algorithm(self, self._family, self.chosen.emit, self.data).list
        for item in listing.findItems(self._title, Qt.MatchFlag.MatchExactly):
            if item.data(_NAME):
                listing.setCurrentItem(item)
