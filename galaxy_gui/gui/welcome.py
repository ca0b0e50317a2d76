"""What the window shows while nothing is open."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from galaxy_gui.core.i18n import tr
from galaxy_gui.formats.samples import samples
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.style import app_icon
from galaxy_gui.gui.widgets.parts import STRETCH, button, card, column, label, panel, row, tooltip
from galaxy_gui.gui.widgets.two_lines import SECOND_LINE, TwoLineDelegate


class Welcome(QWidget):
    def __init__(
        self, session: Session, ask_for_file: Callable[[], object], open_path: Callable[[Path], object]
    ) -> None:
        super().__init__()
        logo = label()
        logo.setPixmap(app_icon().pixmap(64))
        kinds = label(
            tr("CSV, Excel, ARFF, Parquet and more. You can also paste a table from the clipboard."), "muted", wrap=True
        )
        words = column(STRETCH, label(tr("Drop a data file here"), "title"), kinds, STRETCH, spacing=2)
        self.open_button = button(tr("Open a file…"), ask_for_file, "folder-open", primary=True)
        zone = row(logo, words, self.open_button, margin=24, spacing=18, grow=words)
        self.lists: list[QListWidget] = []
        cards = row(spacing=12)
        if recent := [
            (path.name, str(path.parent), partial(open_path, path)) for path in session.preferences.recent_files
        ]:
            cards.addWidget(self._card(tr("Recent files"), recent), 2)
        for group, members in groupby(samples(), key=lambda sample: sample.group):
            entries = [(tr(each.title), tr(each.summary), partial(session.open_sample, each.name)) for each in members]
            cards.addWidget(self._card(tr(group), entries), 3)
        self.setLayout(column(panel(zone, "drop"), cards, margin=20, spacing=14, grow=cards))

    def _card(self, title: str, entries: Sequence[tuple[str, str, Callable[[], object]]]) -> QWidget:
        listing = QListWidget()
        listing.setAccessibleName(title)
        listing.setItemDelegate(TwoLineDelegate(listing))
        listing.setMouseTracking(True)
        listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        listing.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        for name, line, _ in entries:
            item = QListWidgetItem(name, listing)
            item.setData(SECOND_LINE, line)
            item.setToolTip(tooltip(line))
        for signal in (listing.clicked, listing.activated):
            signal.connect(lambda index: entries[index.row()][2]())
        self.lists.append(listing)
        heading = label(title, "muted")
        heading.setContentsMargins(8, 2, 0, 0)
        return card(heading, listing)
