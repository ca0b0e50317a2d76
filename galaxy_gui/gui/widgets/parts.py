"""Small builders, so that every label is plain text and every control has a name."""

import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from PySide6.QtCore import QSize, QStringListModel, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QSplitter,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from galaxy_gui.core.i18n import tr
from galaxy_gui.gui.style import icon

Box = TypeVar("Box", bound=QBoxLayout)
# In a row or a column, this takes up the spare room.
STRETCH = None
Item = QWidget | QLayout | None
# Room for the title bar and borders, whose size is not known before a window is shown.
_WINDOW_FRAME = QSize(16, 40)
_MEASURED_ENTRIES, _WIDEST_BOX = 100, 320


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    """`look` is one of those in resources/window.qss."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("look", look)
    made.setWordWrap(wrap)
    if wrap:
        # One very long word must not widen the window.
        made.setMinimumWidth(40)
    return made


class ElidedLabel(QLabel):
    """Gives way when room is short, and shows its whole text on hover."""

    def __init__(self, text: str = "", look: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("look", look)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        QPainter(self).drawText(area, self.alignment(), text)


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so users' text is always escaped and sent as markup."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def literal(text: str) -> str:
    """For buttons, tabs and menus, where & would mark a shortcut key."""
    return text.replace("&", "&&")


def button(text: str, clicked: Callable[[], object], icon_name: str = "", primary: bool = False) -> QPushButton:
    made = QPushButton(literal(text))
    made.setAutoDefault(False)
    if primary:
        made.setProperty("look", "primary")
    if icon_name:
        made.setIcon(icon(icon_name, "on_accent" if primary else "text"))
    made.clicked.connect(lambda: clicked())
    return made


def tool_button(text: str, icon_name: str, clicked: Callable[[], object], show_text: bool = False) -> QToolButton:
    made = QToolButton()
    made.setText(literal(text))
    made.setAccessibleName(text)
    made.setIcon(icon(icon_name))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if show_text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    else:
        made.setToolTip(tooltip(text))
    made.clicked.connect(lambda: clicked())
    return made


class _ElidedComboBox(QComboBox):
    def sizeHint(self) -> QSize:
        """Where there is room, its entries are shown whole."""
        texts = (self.itemText(place) for place in (*range(min(self.count(), _MEASURED_ENTRIES)), self.currentIndex()))
        whole = max(map(self.fontMetrics().horizontalAdvance, texts)) + 32
        return super().sizeHint().expandedTo(QSize(min(whole, _WIDEST_BOX), 0))

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, option = QStylePainter(self), QStyleOptionComboBox()
        self.initStyleOption(option)
        room = self.width() - 28 - (0 if option.currentIcon.isNull() else self.iconSize().width())
        option.currentText = self.fontMetrics().elidedText(option.currentText, Qt.TextElideMode.ElideRight, room)
        painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 480))
        super().showPopup()


def combo_box(name: str, characters: int = 10) -> QComboBox:
    """It gives way down to the width of `characters`, whatever it holds."""
    made = _ElidedComboBox()
    made.setAccessibleName(name)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(characters)
    made.setMaxVisibleItems(20)
    return made


def offer(box: QComboBox, texts: Iterable[str], chosen: int) -> None:
    """In place of its present entries. Unlike `addItems`, this is quick for thousands."""
    box.setModel(QStringListModel(list(texts), box))
    box.setCurrentIndex(chosen)
    box.updateGeometry()


def refill(box: QComboBox, titles: Mapping[str, str]) -> None:
    """Entries by their keys, in place of the present ones. The chosen key stays chosen if it is among them."""
    chosen = box.currentData()
    box.clear()
    for key, title in titles.items():
        box.addItem(title, key)
    box.setCurrentIndex(max(box.findData(chosen), 0))


def spin_box(name: str, lowest: int, highest: int, value: int) -> QSpinBox:
    made = QSpinBox(minimum=lowest, maximum=highest, value=value)
    made.setAccessibleName(name)
    made.setMinimumWidth(60)
    made.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return made


def training_share_box() -> QSpinBox:
    """For a percentage split."""
    made = spin_box(tr("Share that trains"), 1, 99, 66)
    made.setSuffix("%")
    return made


def row(*items: Item, margin: int = 0, spacing: int = 6, grow: Item = None) -> QHBoxLayout:
    """The items side by side. `grow` is the one among them that takes the spare room."""
    return _filled(QHBoxLayout(), items, margin, spacing, grow)


def column(*items: Item, margin: int = 0, spacing: int = 6, grow: Item = None) -> QVBoxLayout:
    """As `row`, one under another."""
    return _filled(QVBoxLayout(), items, margin, spacing, grow)


def _filled(box: Box, items: tuple[Item, ...], margin: int, spacing: int, grow: Item) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for item in items:
        if item is None:
            box.addStretch()
        elif isinstance(item, QLayout):
            box.addLayout(item, int(item is grow))
        else:
            box.addWidget(item, int(item is grow))
    return box


def panel(layout: QLayout, look: str = "clear") -> QFrame:
    made = QFrame()
    made.setProperty("look", look)
    made.setLayout(layout)
    return made


def card(*items: Item, margin: int = 8, spacing: int = 6, grow: Item = None) -> QFrame:
    """A `column` on a raised ground."""
    return panel(column(*items, margin=margin, spacing=spacing, grow=grow), "card")


def splitter(first: QWidget, second: QWidget, sizes: Sequence[int], vertical: bool = False) -> QSplitter:
    """Two panes with a handle between them. Neither can be dragged shut."""
    direction = Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal
    made = QSplitter(direction, childrenCollapsible=False, handleWidth=8)
    made.addWidget(first)
    made.addWidget(second)
    made.setSizes(sizes)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    area.setWidget(content)
    return area


def size_within_screen(window: QWidget, wanted: QSize) -> QSize:
    return wanted.boundedTo(window.screen().availableSize() - _WINDOW_FRAME)


def clear(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            discard(widget)
        elif (inner := item.layout()) is not None:
            clear(inner)


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


def ask(
    parent: QWidget,
    question: str,
    buttons: QMessageBox.StandardButton,
    texts: Mapping[QMessageBox.StandardButton, str] | None = None,
) -> QMessageBox.StandardButton:
    """The button that the user presses in a dialog. `texts` gives buttons other words than their usual ones."""
    box = QMessageBox(QMessageBox.Icon.Question, "Galaxy", question, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    for which, text in (texts or {}).items():
        box.button(which).setText(text)
    answer = QMessageBox.StandardButton(box.exec())
    box.deleteLater()
    return answer
