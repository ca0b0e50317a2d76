"""What every widget that shows a view can do."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import View
from galaxy_gui.formats import Format
from galaxy_gui.gui.file_dialogs import ask_to_save
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.parts import tool_button


class Display(QWidget):
    # A Selection of rows.
    selected = Signal(object)
    # A function that works out the Working for the picked mark, or the Page of a picked row's reasons.
    explained = Signal(object)
    # A value that the user set in the view itself, such as a dendrogram's number of clusters.
    changed = Signal(object)

    # Whether the view's title and caption are part of the picture.
    is_titled = False

    def __init__(self, session: Session, view: View) -> None:
        super().__init__()
        self.session, self.view = session, view

    def controls(self) -> QWidget | None:
        """Its own controls, for the bar above it."""
        return None

    def stacked_height(self) -> int:
        """How tall to be in a scrolling page with other views."""
        raise NotImplementedError

    def update_view(self, view: View) -> bool:
        """Show a newer view of the same kind in place, if that can be done."""
        return False

    def copy(self) -> None:
        raise NotImplementedError

    def formats(self) -> Sequence[Format]:
        raise NotImplementedError

    def save(self, path: Path, form: Format) -> None:
        raise NotImplementedError

    def export(self) -> None:
        if (chosen := ask_to_save(self, self.session.preferences, self.view.key, self.formats())) is not None:
            self.save(*chosen)

    def buttons(self, show_text: bool) -> list[QWidget]:
        return [tool_button(tr("Copy"), "copy", self.copy), tool_button(tr("Export"), "export", self.export, show_text)]
