"""The menu bar and the toolbar."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import cast

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QSizePolicy, QToolBar, QToolButton

from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.formats.samples import samples
from galaxy_gui.gui.actions import COMMANDS, EXPORTS, MENUS, make_actions
from galaxy_gui.gui.frame import Frame
from galaxy_gui.gui.language import LanguageSwitch
from galaxy_gui.gui.teaching.menu import topic_menus
from galaxy_gui.gui.widgets.parts import ElidedLabel, combo_box, label, literal, offer, panel, row, tool_button
from galaxy_gui.reports.description import size_text
from galaxy_gui.workspace.state import DataState

_THEMES = {"system": mark("As the system"), "light": mark("Light"), "dark": mark("Dark")}
_NAME_WIDTH = 130


class Bars(QObject):
    def __init__(self, window: Frame, language: LanguageSwitch) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self.actions = make_actions(window)
        self.menus = {
            "recent": QMenu(tr("Recent files"), window),
            "samples": self._samples_menu(),
            "set-aside": QMenu(tr("Earlier data"), window),
            "tabs": QMenu(tr("Tab"), window),
            "theme": self._theme_menu(),
            "language": language.menu(window),
        }
        self.menus["recent"].aboutToShow.connect(self._list_recent)
        self.menus["set-aside"].aboutToShow.connect(self._list_set_aside)
        for title, names in MENUS.items():
            self._fill(window.menuBar().addMenu(tr(title)), names)
        self.class_box = combo_box(tr("Class"), 16)
        self.class_box.activated.connect(self._choose_class)
        self.data_name, self.data_size = ElidedLabel(look="heading"), ElidedLabel(look="muted")
        self._class_part = panel(row(label(tr("Class")), self.class_box))
        self._export = _menu_button(tr("Export"), "export", self._fill(QMenu(window), EXPORTS))
        window.addToolBar(self._toolbar())
        for signal in (self._session.work_changed, self._session.jobs.changed):
            signal.connect(self.enable_actions)
        self._session.data_changed.connect(self._show_data)
        if self._session.has_data:
            self._show_data()

    def discard(self) -> None:
        """Take the menus, the toolbar and their shortcuts off the window."""
        self._window.setMenuBar(QMenuBar())
        for child in (*self._window.children(), self):
            if child is self or isinstance(child, QAction | QMenu | QToolBar):
                child.deleteLater()

    def enable_actions(self) -> None:
        for name, action in self.actions.items():
            action.setEnabled(bool(COMMANDS[name].enabled(self._window)))
        for part in (self.menus["tabs"], self._class_part, self._export):
            part.setEnabled(self._session.has_data)
        self.menus["set-aside"].setEnabled(bool(self._session.work.set_aside))

    def add_tab(self, title: str, turn_to: Callable[[], object]) -> None:
        menu = self.menus["tabs"]
        menu.addAction(title, QKeySequence(f"Ctrl+{len(menu.actions()) + 1}"), turn_to)

    def _fill(self, menu: QMenu, names: tuple[str, ...]) -> QMenu:
        menu.aboutToShow.connect(self.enable_actions)
        for name in names:
            if name == "-":
                menu.addSeparator()
            elif name == "lessons":
                for topic in topic_menus(self._window):
                    menu.addMenu(topic)
            elif name in self.menus:
                menu.addMenu(self.menus[name])
            else:
                menu.addAction(self.actions[name])
        return menu

    def _toolbar(self) -> QToolBar:
        bar = QToolBar(tr("Toolbar"), movable=False, iconSize=QSize(18, 18))
        bar.setObjectName("toolbar")
        bar.toggleViewAction().setVisible(False)
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.addActions([self.actions["open"], self.actions["save"]])
        bar.addWidget(_menu_button(tr("Samples"), "flask", self.menus["samples"]))
        bar.addSeparator()
        for name in ("undo", "redo"):
            bar.addAction(self.actions[name])
            # Their icons say enough, and in a longer language the data's name needs the room.
            cast(QToolButton, bar.widgetForAction(self.actions[name])).setToolButtonStyle(
                Qt.ToolButtonStyle.ToolButtonIconOnly
            )
        bar.addSeparator()
        bar.addWidget(self._class_part)
        bar.addSeparator()
        bar.addWidget(self._export)
        described = panel(row(None, self.data_name, self.data_size, spacing=8))
        described.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        described.setContentsMargins(0, 0, 6, 0)
        bar.addWidget(described)
        return bar

    def _samples_menu(self) -> QMenu:
        menu = QMenu(tr("Samples"), self._window)
        for group, members in groupby(samples(), key=lambda sample: sample.group):
            part = menu.addMenu(tr(group))
            part.setToolTipsVisible(True)
            for sample in members:
                action = part.addAction(literal(tr(sample.title)), partial(self._session.open_sample, sample.name))
                action.setToolTip(tr(sample.summary))
        menu.addSeparator()
        menu.addAction(self.actions["paint"])
        return menu

    def _theme_menu(self) -> QMenu:
        menu, group = QMenu(tr("Theme"), self._window), QActionGroup(self)
        for name, title in _THEMES.items():
            action = group.addAction(menu.addAction(tr(title), partial(self._session.set_theme, name)))
            action.setCheckable(True)
            action.setChecked(name == self._session.preferences.theme)
        return menu

    def _list_recent(self) -> None:
        menu = self.menus["recent"]
        menu.clear()
        for path in self._session.preferences.recent_files:
            menu.addAction(literal(str(path)), partial(self._window.open_path, path))
        if menu.isEmpty():
            menu.addAction(tr("No files yet")).setEnabled(False)

    def _list_set_aside(self) -> None:
        menu, session = self.menus["set-aside"], self._session
        menu.clear()
        for position, state in reversed(list(enumerate(session.work.set_aside))):
            text = literal(f"{state.data.name} ({_size_and_steps(state)})")
            # By position, so that the menu does not keep deleted data in memory.
            menu.addAction(text, partial(self._reopen, position))
        menu.addSeparator()
        menu.addAction(tr("Delete them all"), session.delete_set_aside).setEnabled(session.has_data)

    def _reopen(self, position: int) -> None:
        self._window.when_ready(partial(self._session.reopen, self._session.work.set_aside[position]))

    def _show_data(self) -> None:
        data = self._session.data
        self.data_name.setText(data.name)
        # Where room is short, the size gives way before the name does.
        self.data_name.setMinimumWidth(min(self.data_name.fontMetrics().horizontalAdvance(data.name) + 1, _NAME_WIDTH))
        # A step acts in every tab, wherever it was added.
        self.data_size.setText(_size_and_steps(self._session.state))
        place = len(data.schema) if data.schema.class_index is None else data.schema.class_index
        offer(self.class_box, [*data.schema.names, tr("(none)")], place)

    def _choose_class(self, position: int) -> None:
        schema = self._session.data.schema
        chosen = position if position < len(schema) else None
        if chosen != schema.class_index or (
            chosen is not None and any(note.asks_for_class for note in self._session.data.notes)
        ):
            self._session.choose_class(None if chosen is None else schema[chosen].name)


def _size_and_steps(state: DataState) -> str:
    steps = [tr_n("{n} step", "{n} steps", len(state.stages))] if state.stages else []
    return ", ".join([size_text(state.data), *steps])


def _menu_button(text: str, icon_name: str, menu: QMenu) -> QToolButton:
    made = tool_button(text, icon_name, lambda: None, show_text=True)
    made.setIconSize(QSize(18, 18))
    made.setMenu(menu)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made
