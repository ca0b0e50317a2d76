"""What every widget that shows a view can do."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from galaxy_gui.charts.composing import exhibit_of
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import View
from galaxy_gui.formats import Format
from galaxy_gui.gui.file_dialogs import ask_to_save
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.parts import tool_button
from galaxy_gui.reports.document.composed import Exhibit

# The Qt property by which a widget says what the views inside it are of.
SUBJECT = "subject"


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

    def add_to_report(self) -> None:
        self.session.add_to_report(self.exhibit_job(self._subject()))

    def exhibit_job(self, subject: str) -> Callable[[], Exhibit]:
        """What sets the view on paper as it is shown now, to run on any thread."""
        return partial(exhibit_of, self.view, subject)

    def _subject(self) -> str:
        """What the view is of: as a widget around it says, or else the window's title, or the open data."""
        widget: QWidget = self
        while not widget.property(SUBJECT) and not widget.isWindow() and (around := widget.parentWidget()):
            widget = around
        if widget.property(SUBJECT) or widget.parentWidget() or not self.session.has_data:
            return str(widget.property(SUBJECT) or widget.windowTitle())
        return tr("Data: {name}", name=self.session.data.name)

    def buttons(self, show_text: bool) -> list[QWidget]:
        adding = tool_button(tr("Add to the report"), "file-plus", self.add_to_report)
        return [
            adding,
            tool_button(tr("Copy"), "copy", self.copy),
            tool_button(tr("Export"), "export", self.export, show_text),
        ]
