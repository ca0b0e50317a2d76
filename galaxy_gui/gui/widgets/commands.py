"""An action of a list or table, reached by its key, its context menu and a button."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QToolButton, QWidget

from galaxy_gui.gui.style import icon

# Qt's standard keys have Ctrl+Y on Windows only.
REDO_KEYS = "Ctrl+Shift+Z; Ctrl+Y"


def command(owner: QWidget, text: str, icon_name: str, key: str, act: Callable[[], object] | None = None) -> QAction:
    action = QAction(icon(icon_name), text, owner)
    action.setShortcut(QKeySequence(key))
    action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    action.setToolTip(f"{text} ({key})" if key else text)
    if act is not None:
        action.triggered.connect(lambda: act())
    owner.addAction(action)
    owner.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    return action


def command_button(action: QAction, show_text: bool = False) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setAccessibleName(action.text())
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    if show_text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made
