"""Drives the window by mouse and keyboard, and counts the clicks."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel

from galaxy_gui.gui.widgets.popup import SearchPopup
from galaxy_gui.gui.widgets.saving_dialog import SavingDialog

# A first run may have to compile its kernels.
PATIENCE = 180_000


class User:
    def __init__(self, qtbot, window, monkeypatch):
        self.qtbot, self.window, self.session, self._monkeypatch = qtbot, window, window.session, monkeypatch
        self.clicks, self._picks = 0, {}

    @property
    def tab(self):
        return self.window.tabs.current

    def wait(self):
        """Until all work has ended, and the work that it led to."""
        for _ in range(2):
            self.qtbot.waitUntil(lambda: self.session.jobs.is_idle, timeout=PATIENCE)
            self.qtbot.wait(1)

    def click(self, widget, position=None, wait=True, **details):
        assert widget.isVisible()
        assert widget.isEnabled()
        self.clicks += 1
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=position or widget.rect().center(), **details)
        if wait:
            self.wait()

    def press(self, text, within=None):
        """Click the visible button with this text."""
        buttons = (within or self.window).findChildren(QAbstractButton)
        self.click(next(button for button in buttons if button.isVisible() and button.text() == text))

    def click_tab(self, bar, title):
        position = [bar.tabText(number) for number in range(bar.count())].index(title)
        self.click(bar, bar.tabRect(position).center())

    def go_to(self, title):
        self.click_tab(self.window.tabs.tabBar(), title)
        return self.tab

    def turn_to_page(self, title):
        """Returns the page's first display."""
        self.click_tab(self.tab.result_pane.pages.tabs, title)
        return self.tab.display

    def choose(self, box, text):
        """Pick from a combo box."""
        position = box.findText(text)
        assert position >= 0
        self.clicks += 2
        box.setCurrentIndex(position)
        box.activated.emit(position)
        self.wait()

    def type_into(self, line, text):
        line.setFocus()
        line.selectAll()
        self.qtbot.keyClicks(line, text)
        self.wait()

    def hit(self, *chords):
        """Press keys, such as "Ctrl+E", wherever the focus is."""
        for chord in chords:
            self.qtbot.keySequence(self._keyboard_target(), QKeySequence(chord))
            self.wait()

    def write(self, text):
        self.qtbot.keyClicks(self._keyboard_target(), text)

    def _keyboard_target(self):
        self.qtbot.waitUntil(lambda: QApplication.activeWindow() is not None)
        window = QApplication.activePopupWidget() or QApplication.activeWindow()
        return window.focusWidget() or window

    @property
    def popup(self):
        return next(popup for popup in self.window.findChildren(SearchPopup) if popup.isVisible())

    def pick(self, words):
        """Search the open popup, and take its best match."""
        search = self.popup.search
        self.qtbot.keyClicks(search, words)
        self.qtbot.keyClick(search, Qt.Key.Key_Return)
        self.wait()

    def pick_algorithm(self, words):
        self.click(self.tab.editor.picker)
        self.pick(words)

    def run(self, spec=None):
        """Press Start, and return the result shown."""
        if spec is not None:
            self.type_into(self.tab.editor.spec, spec)
        self.click(self.tab.start_button)
        return self.tab.result_pane.results[0]

    def open_sample(self, name):
        self.session.open_sample(name)
        self.wait()

    def open_data(self, data):
        from galaxy_gui.workspace.state import DataState

        self.session.open("Opening", lambda: DataState(source=data))
        self.wait()

    def drop(self, path):
        content = QMimeData()
        content.setUrls([QUrl.fromLocalFile(str(path))])
        held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        self.window.dropEvent(QDropEvent(QPointF(300, 300), Qt.DropAction.CopyAction, content, *held))
        self.wait()

    def will_pick_file(self, path, kind="", saved=None):
        """The answer to the next file dialogs; with `saved`, another one for saving."""
        if not self._picks:
            for dialog in ("getOpenFileName", "getOpenFileNames", "getSaveFileName"):
                self._monkeypatch.setattr(QFileDialog, dialog, lambda *arguments, dialog=dialog: self._picks[dialog])
        self._picks = {
            "getOpenFileName": (str(path), kind),
            "getOpenFileNames": ([str(path)], kind),
            "getSaveFileName": (str(saved or path), kind),
        }

    @property
    def saving_dialog(self):
        return next(dialog for dialog in self.window.findChildren(SavingDialog) if dialog.isVisible())

    def save_as(self, path):
        """In the open export dialog."""
        self.saving_dialog.file.setText(str(path))
        self.click(self.saving_dialog.save)

    def trigger(self, command):
        self.window.bars.enable_actions()
        assert self.window.bars.actions[command].isEnabled()
        self.window.bars.actions[command].trigger()
        self.wait()

    def sees(self, within=None):
        """The text of every visible label."""
        return "\n".join(label.text() for label in (within or self.window).findChildren(QLabel) if label.isVisible())
