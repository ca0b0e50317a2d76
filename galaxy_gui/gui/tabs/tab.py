"""What the window asks of each of its tabs."""

from typing import Self

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from galaxy_gui.gui.session import Session
from galaxy_gui.gui.views.display import Display


class Tab(QWidget):
    """A tab catches up with the data when it is next seen, so a change costs nothing in hidden tabs."""

    key: str
    title: str
    icon_name: str

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._is_stale = True
        session.data_changed.connect(self._data_changed)

    @property
    def display(self) -> Display | None:
        """The view that Export and Copy act on."""
        return None

    def show_data(self) -> None:
        """Bring the tab up to date with `session.state`."""

    def turn_to(self, page: str) -> None:
        """Show the page with this key, now or when there is one."""

    def turn_by(self, step: int) -> None:
        """Show the next page, or for -1 the one before."""

    def take_over(self, old: Self) -> None:
        """Keep what the user chose in the tab that this one replaces, when the language changes."""

    def catch_up(self) -> None:
        if self._is_stale:
            self._is_stale = False
            self.show_data()

    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()
        super().showEvent(event)

    def _data_changed(self) -> None:
        self._is_stale = True
        if self.isVisible():
            self.catch_up()
