"""Remembers the current tab, and where the user dragged each tab's splitters."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QSplitter

from galaxy_gui.gui.preferences import Preferences

if TYPE_CHECKING:
    from galaxy_gui.gui.tabs.main_tabs import MainTabs


class LayoutMemory(QObject):
    def __init__(self, tabs: "MainTabs", preferences: Preferences) -> None:
        super().__init__(tabs)
        self._tabs, self._preferences = tabs, preferences
        self._seen: set[str] = set()
        self._arrange()
        tabs.currentChanged.connect(self._turned)

    def turn_to_last_tab(self) -> None:
        from galaxy_gui.gui.tabs.main_tabs import TABS

        if (key := self._preferences.text("tab")) in [cls.key for cls in TABS]:
            self._tabs.turn_to(key)

    def _turned(self) -> None:
        self._preferences.set_text("tab", self._tabs.current.key)
        self._arrange()

    def _arrange(self) -> None:
        tab = self._tabs.current
        if tab.key in self._seen:
            return
        self._seen.add(tab.key)
        counts: Counter[str] = Counter()
        for splitter in tab.findChildren(QSplitter):
            kind = f"{tab.key}-{type(splitter.parent()).__name__}-{splitter.orientation().name}"
            counts[kind] += 1
            key = f"{kind}-{counts[kind]}"
            splitter.restoreState(self._preferences.layout(key))
            splitter.splitterMoved.connect(partial(self._remember, key, splitter))

    def _remember(self, key: str, splitter: QSplitter, position: int, handle: int) -> None:
        self._preferences.set_layout(key, splitter.saveState())
