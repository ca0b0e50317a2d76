"""Moving the keyboard's focus in reading order, and showing where it is.

Qt's own order is the order in which widgets were made, and most of this window is made as it is needed.
"""

from collections.abc import Iterator
from functools import cmp_to_key

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QScrollArea, QWidget

from galaxy_gui.gui.widgets.parts import discard


def move_focus(window: QWidget, forward: bool) -> bool:
    """For a window's `focusNextPrevChild`. False if there is nowhere to go."""
    current = window.focusWidget()
    if current is None:
        return False
    stops = [widget for widget in _in_reading_order(window, current) if widget is current or _is_stop(widget)]
    if current not in stops or len(stops) < 2:
        return False
    if not (current.isVisible() and current.isEnabled()):
        # What came before a widget that has gone, such as its page's tabs, is likelier to stay than what follows.
        stops[stops.index(current) - 1].setFocus()
        return True
    following = stops[(stops.index(current) + (1 if forward else -1)) % len(stops)]
    following.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
    for area in window.findChildren(QScrollArea):
        area.ensureWidgetVisible(following)
    if isinstance(following, QAbstractScrollArea) and following.hasFocus():
        _Ring(following)
    return True


def _is_stop(widget: QWidget) -> bool:
    takes_tab = bool(widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value)
    return takes_tab and widget.isVisible() and widget.isEnabled() and widget.focusProxy() is None


def _in_reading_order(widget: QWidget, current: QWidget) -> Iterator[QWidget]:
    """By place and not by layout: PySide's wrappers of layout items outlive the items, and then crash it."""
    yield widget
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    shown = (child for child in children if child.isVisible() or child is current or child.isAncestorOf(current))
    for child in sorted((child for child in shown if not child.isWindow()), key=cmp_to_key(_compare_places)):
        yield from _in_reading_order(child, current)


def _compare_places(one: QWidget, other: QWidget) -> int:
    """From the left if they stand side by side, and otherwise from the top."""
    are_level = one.y() < other.geometry().bottom() and other.y() < one.geometry().bottom()
    return one.x() - other.x() if are_level else one.y() - other.y()


class _Ring(QFrame):
    """Around a chart, table or list, which has no border of its own to light up. It lasts as long as the focus."""

    def __init__(self, around: QWidget) -> None:
        super().__init__(around)
        self.setProperty("look", "ring")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(around.size())
        around.installEventFilter(self)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.FocusOut:
            discard(self)
        elif event.type() is QEvent.Type.Resize and isinstance(watched, QWidget):
            self.resize(watched.size())
        return False
