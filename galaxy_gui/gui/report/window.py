"""The window in which a report is ordered, written and saved."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPlainTextEdit,
    QWidget,
)

from galaxy_gui.api.reporting import figures_exhibit
from galaxy_gui.core.i18n import tr
from galaxy_gui.gui.file_dialogs import REPORT_FORMATS, ask_to_save
from galaxy_gui.gui.report.page_preview import PagePreview
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.side_window import SideWindow
from galaxy_gui.gui.style import icon
from galaxy_gui.gui.widgets.commands import command, command_button
from galaxy_gui.gui.widgets.parts import STRETCH, button, card, column, label, literal, panel, row
from galaxy_gui.reports.document.blocks import LONGEST_CELL, Drawn, Heading
from galaxy_gui.reports.document.composed import Exhibit, Part, Report
from galaxy_gui.workspace.runs import run_names
from galaxy_gui.workspace.work import Work

_PAUSE_MILLISECONDS = 250
_SIDE_WIDTH, _LISTED_CHARACTERS = 440, 120


def show_report(parent: QWidget, session: Session) -> None:
    window = next((each for each in parent.findChildren(ReportWindow) if each.isVisible()), None)
    (window or ReportWindow(parent, session)).bring_to_front()


class ReportWindow(SideWindow):
    """It holds nothing of its own: each key that is typed goes to the session's work at once."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, tr("Report"), QSize(980, 660))
        self._shown = Report()
        # The work that the last typing left, and where it was typed.
        self._typed: tuple[Work, object] | None = None
        self.title = QLineEdit(placeholderText=tr("The report's title"), maxLength=LONGEST_CELL)
        self.title.setAccessibleName(tr("The report's title"))
        self.preview = PagePreview(session)
        self.save_button = button(tr("Save as PDF, Word or HTML…"), self.save, "export", primary=True)
        listing, editor = self._make_listing(), self._make_editor()
        side = panel(column(self.title, listing, editor, row(STRETCH, self.save_button), spacing=8))
        side.setFixedWidth(_SIDE_WIDTH)
        self.set_content(row(side, self.preview, spacing=8))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(lambda: self.preview.show_part(self.listing.currentRow()))
        self.title.textEdited.connect(lambda text: self._type(replace(self._shown, title=text), self.title))
        self.add_undo_keys(session.undo, session.redo)
        self.add_key("Ctrl+E", self.save)
        self.add_key("Ctrl+PgDown", partial(self.preview.turn_by, 1))
        self.add_key("Ctrl+PgUp", partial(self.preview.turn_by, -1))
        session.work_changed.connect(self._follow_work)
        self._show(session.work.report, 0)

    def insert(self, part: Part) -> None:
        """After the current part."""
        place = self.listing.currentRow() + 1
        self._edit(self._shown.spliced(place, place, part), place)
        (self.text if isinstance(part, str) else self.line).setFocus()

    def save(self) -> None:
        from galaxy_gui.charts.report import report

        shown, session = self._shown, self.session
        if shown.parts and (
            chosen := ask_to_save(self, session.preferences, shown.title or tr("Report"), REPORT_FORMATS)
        ):
            session.save(chosen[0], partial(report, shown, chosen[0]))

    def _make_listing(self) -> QWidget:
        self.listing = listing = QListWidget()
        listing.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        listing.setAccessibleName(tr("The report's parts"))
        listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        listing.currentRowChanged.connect(self._show_part)
        listing.model().rowsMoved.connect(self._dropped)
        self._add_figures, runs = command(listing, tr("Scores"), "plus", ""), QMenu(self)
        self._add_figures.setMenu(runs)
        runs.aboutToShow.connect(partial(self._list_runs, runs))
        adding = (
            command(listing, tr("Heading"), "plus", "Ctrl+H", lambda: self.insert(Heading(""))),
            command(listing, tr("Text"), "plus", "Ctrl+T", lambda: self.insert("")),
        )
        for action in adding:
            action.setShortcutContext(Qt.ShortcutContext.WindowShortcut)
        self._arranging = (
            command(listing, tr("Move up"), "arrow-up", "Alt+Up", partial(self._move, -1)),
            command(listing, tr("Move down"), "arrow-down", "Alt+Down", partial(self._move, 1)),
            command(listing, tr("Remove"), "trash", "Del", self._remove),
        )
        buttons = [command_button(action, show_text=True) for action in (*adding, self._add_figures)]
        self._hint = label(
            tr("To add a chart or a table, press “Add to the report” beside it, in any tab."), "muted", wrap=True
        )
        bar = row(*buttons, STRETCH, *map(command_button, self._arranging), spacing=1)
        return card(bar, self._hint, listing)

    def _make_editor(self) -> QWidget:
        self.line, self.text = QLineEdit(maxLength=LONGEST_CELL), QPlainTextEdit(tabChangesFocus=True)
        self.is_lesser = QCheckBox(tr("Subheading"))
        self.text.setProperty("look", "field")
        self._labels = {self.line: label(look="muted"), self.text: label(look="muted")}
        self.line.textEdited.connect(self._read_editor)
        self.text.textChanged.connect(self._read_editor)
        self.is_lesser.clicked.connect(self._read_editor)
        fields = self._labels[self.line], self.line, self.is_lesser, self._labels[self.text], self.text
        editor = card(*fields, STRETCH, spacing=4, grow=self.text)
        editor.setFixedHeight(190)
        return editor

    def _list_runs(self, menu: QMenu) -> None:
        menu.clear()
        for place, name in enumerate(run_names(self.session.runs.all).values()):
            # By position, so that the menu does not keep a deleted run in memory.
            menu.addAction(literal(name), partial(self._insert_figures, place))

    def _insert_figures(self, place: int) -> None:
        self.insert(figures_exhibit(self.session.judged(self.session.runs.all[place])))

    def _follow_work(self) -> None:
        report, old = self.session.work.report, self._shown.parts
        self._add_figures.setEnabled(bool(self.session.runs.all))
        if report is not self._shown:
            changed = (place for place, part in enumerate(report.parts) if old[place : place + 1] != (part,))
            self._show(report, next(changed, self.listing.currentRow()))

    def _show(self, report: Report, place: int) -> None:
        self._shown = report
        self.title.setText(report.title)
        self._hint.setVisible(not any(isinstance(part, Exhibit) for part in report.parts))
        self._add_figures.setEnabled(bool(self.session.runs.all))
        self.save_button.setEnabled(bool(report.parts))
        with QSignalBlocker(self.listing):
            self.listing.clear()
            for part in report.parts:
                _describe(QListWidgetItem(self.listing), part)
            self.listing.setCurrentRow(min(max(place, 0), len(report.parts) - 1))
        self._show_part(self.listing.currentRow())

    def _show_part(self, place: int) -> None:
        part = self._shown.parts[place] if place >= 0 else None
        fields: dict[QWidget, tuple[str, str]] = {}
        match part:
            case Heading():
                fields = {self.line: (tr("Heading"), part.text)}
                self.is_lesser.setChecked(part.level > 1)
            case str():
                fields = {self.text: (tr("Text. A line that starts with a hyphen is a bullet."), part)}
            case Exhibit():
                fields = {self.line: (tr("Title"), part.title), self.text: (tr("Caption"), part.caption)}
        for field, fill in ((self.line, self.line.setText), (self.text, self.text.setPlainText)):
            name, text = fields.get(field, (tr("Text"), ""))
            with QSignalBlocker(field):
                fill(text)
            field.setAccessibleName(name)
            self._labels[field].setText(name)
            for widget in (field, self._labels[field]):
                widget.setVisible(field in fields)
        self.is_lesser.setVisible(isinstance(part, Heading))
        for action, is_possible in zip(
            self._arranging, (place > 0, 0 <= place < self.listing.count() - 1, place >= 0), strict=True
        ):
            action.setEnabled(is_possible)
        self.preview.show_part(place)

    def _read_editor(self) -> None:
        place, line, text = self.listing.currentRow(), self.line.text(), self.text.toPlainText()
        part = self._shown.parts[place]
        if isinstance(part, Exhibit):
            part = replace(part, title=line, caption=text)
        else:
            part = text if isinstance(part, str) else Heading(line, 1 + self.is_lesser.isChecked())
        _describe(self.listing.item(place), part)
        self._type(self._shown.spliced(place, place + 1, part), place)

    def _type(self, report: Report, where: object) -> None:
        """Typing on in one place is one thing to undo."""
        self._shown = report
        self.session.edit_report(report, goes_on=self._typed == (self.session.work, where))
        self._typed = self.session.work, where
        self._pause.start()

    def _edit(self, report: Report, place: int) -> None:
        self._shown = report
        self.session.edit_report(report)
        self._show(report, place)

    def _move(self, step: int) -> None:
        place = self.listing.currentRow()
        self._edit(self._shown.moved(place, place + step), place + step)

    def _dropped(self, _parent: QModelIndex, place: int, _last: int, _new_parent: QModelIndex, before: int) -> None:
        """The list has moved the item itself."""
        self._shown = self._shown.moved(place, before - (before > place))
        self.session.edit_report(self._shown)
        self._show_part(self.listing.currentRow())

    def _remove(self) -> None:
        place = self.listing.currentRow()
        self._edit(self._shown.spliced(place, place + 1), place)


def _describe(item: QListWidgetItem, part: Part) -> None:
    match part:
        case Heading():
            text, kind, symbol = part.text, tr("Heading"), "text-h"
        case str():
            text, kind, symbol = part, tr("Text"), "text-align-left"
        case Exhibit():
            is_chart = any(isinstance(block, Drawn) for block in part.blocks)
            text, (kind, symbol) = part.title, (tr("Chart"), "chart-line") if is_chart else (tr("Table"), "table")
    font = item.font()
    font.setBold(isinstance(part, Heading))
    item.setFont(font)
    item.setIcon(icon(symbol, "muted"))
    item.setText(" ".join(text[:_LISTED_CHARACTERS].split()) or f"({kind})")
