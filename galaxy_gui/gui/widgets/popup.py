"""A searchable list that drops down from a button."""

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QWidget

from galaxy_gui.gui.widgets.parts import column

_SEARCHED_TEXT = Qt.ItemDataRole.UserRole + 1
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_WIDTH, _HEIGHT = 600, 460


class SearchPopup(QFrame):
    """Typing narrows the list. A click or Enter picks an item."""

    picked = Signal(QListWidgetItem)

    def __init__(self, anchor: QWidget, prompt: str) -> None:
        super().__init__(anchor, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("look", "popup")
        self._anchor = anchor
        self.search, self.list = QLineEdit(placeholderText=prompt), QListWidget()
        self.list.setUniformItemSizes(True)
        self.search.setAccessibleName(prompt)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self.search, self.list, margin=6))
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._pick_current)
        self.search.installEventFilter(self)
        self.list.itemClicked.connect(self.picked)

    def add(self, text: str, searched: str) -> QListWidgetItem:
        item = QListWidgetItem(text, self.list)
        item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
        item.setData(_SEARCHED_TEXT, searched.casefold())
        return item

    def open(self) -> None:
        screen, corner = (
            self._anchor.screen().availableGeometry(),
            self._anchor.mapToGlobal(QPoint(0, self._anchor.height())),
        )
        self.resize(_WIDTH, min(_HEIGHT, self.list.sizeHintForRow(0) * self.list.count() + 56))
        self.move(min(corner.x(), screen.right() - self.width()), min(corner.y(), screen.bottom() - self.height()))
        self.list.setCurrentRow(0)
        self.show()
        self.search.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress and event.key() in _LIST_KEYS:
            return QCoreApplication.sendEvent(self.list, event)
        return False

    def _narrow(self, text: str) -> None:
        words, matching = text.casefold().split(), []
        for position in range(self.list.count()):
            item = self.list.item(position)
            searched = item.data(_SEARCHED_TEXT)
            item.setHidden(not all(word in searched for word in words))
            if not item.isHidden():
                is_in_title = all(word in item.text().casefold() for word in words)
                matching.append((not set(words) <= set(searched.split()), not is_in_title, position))
        # Enter takes the best match: whole words before parts of words, and a title before a description.
        self.list.setCurrentRow(min(matching)[-1] if matching else -1)

    def _pick_current(self) -> None:
        if self.list.currentRow() >= 0:
            self.picked.emit(self.list.currentItem())
