"""A searchable list that drops down from a button."""

from collections.abc import Iterable

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QWidget

from galaxy_gui.core.i18n import tr
from galaxy_gui.gui.widgets.parts import column, label

_SEARCHED_TEXT = Qt.ItemDataRole.UserRole + 1
_NAMES = Qt.ItemDataRole.UserRole + 10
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
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self._nothing = label(tr("Nothing matches."), "muted")
        self._nothing.setContentsMargins(8, 4, 8, 0)
        self.search.setAccessibleName(prompt)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self.search, self._nothing, self.list, margin=6))
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._pick_current)
        self.search.installEventFilter(self)
        self.list.itemClicked.connect(self._pick)

    def add_heading(self, text: str) -> None:
        """Over the items that are added next. It shows only while one of them does."""
        self.list.setUniformItemSizes(False)
        QListWidgetItem(text, self.list).setFlags(Qt.ItemFlag.NoItemFlags)

    def add(self, text: str, searched: str, names: Iterable[str] = ()) -> QListWidgetItem:
        """Typing one of `names` in full makes it the best match."""
        item = QListWidgetItem(text, self.list)
        item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
        item.setData(_SEARCHED_TEXT, searched.casefold())
        item.setData(_NAMES, " ".join(names).casefold())
        return item

    def open(self) -> None:
        screen, corner = (
            self._anchor.screen().availableGeometry(),
            self._anchor.mapToGlobal(QPoint(0, self._anchor.height())),
        )
        self.resize(_WIDTH, min(_HEIGHT, self.list.sizeHintForRow(self.list.count() - 1) * self.list.count() + 56))
        self.move(min(corner.x(), screen.right() - self.width()), min(corner.y(), screen.bottom() - self.height()))
        self._narrow("")
        self.show()
        self.search.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress and event.key() in _LIST_KEYS:
            return QCoreApplication.sendEvent(self.list, event)
        return False

    def _narrow(self, text: str) -> None:
        words, matching, heading = text.casefold().split(), [], None
        for position in range(self.list.count()):
            item = self.list.item(position)
            searched = item.data(_SEARCHED_TEXT)
            item.setHidden(searched is None or not all(word in searched for word in words))
            if searched is None:
                heading = item
            elif not item.isHidden():
                is_in_title = all(word in item.text().casefold() for word in words)
                is_name = "".join(words) in item.data(_NAMES).split()
                matching.append((not is_name, not set(words) <= set(searched.split()), not is_in_title, position))
                if heading is not None:
                    heading.setHidden(False)
        # Enter takes the best match: a name, then whole words before parts of words, and a title before a description.
        self.list.setCurrentRow(min(matching)[-1] if matching else -1)
        self._nothing.setVisible(not matching)

    def _pick_current(self) -> None:
        if self.list.currentRow() >= 0:
            self._pick(self.list.currentItem())

    def _pick(self, item: QListWidgetItem) -> None:
        is_heading = item.data(_SEARCHED_TEXT) is None
        if not is_heading:
            self.picked.emit(item)
