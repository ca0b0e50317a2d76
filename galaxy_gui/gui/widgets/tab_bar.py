"""A row of tabs whose titles change."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabBar

from galaxy_gui.gui.widgets.parts import literal


def tab_bar(name: str) -> QTabBar:
    bar = QTabBar(expanding=False, usesScrollButtons=True)
    bar.setAccessibleName(name)
    return bar


def set_tabs(bar: QTabBar, titles: Sequence[str], current: int) -> None:
    with QSignalBlocker(bar):
        while bar.count():
            bar.removeTab(0)
        for title in titles:
            bar.addTab(literal(title))
        bar.setCurrentIndex(current)
