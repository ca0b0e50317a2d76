"""The commands that export the chosen runs, as a report or a script."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QLineEdit, QListWidget, QListWidgetItem, QWidget

from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.formats import Format
from galaxy_gui.gui import file_dialogs
from galaxy_gui.gui.frame import Frame
from galaxy_gui.gui.widgets.notice import ActionableError
from galaxy_gui.gui.widgets.parts import column, label
from galaxy_gui.workspace.runs import Run, run_names
from galaxy_gui.workspace.state import DataState

# The one format that keeps roles, label order and weights and that WEKA opens too.
_SOURCE_FORMATS = (Format(mark("ARFF"), (".arff",)),)
Script = Callable[[Sequence[Run]], str]


class ReportDialog(QDialog):
    """Lists the runs of every tab. Those selected in the present tab start ticked."""

    def __init__(self, parent: QWidget, names: dict[Run, str], ticked: Sequence[Run], title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Report on runs"))
        self.title, self.listing = QLineEdit(title), QListWidget()
        self.title.setAccessibleName(tr("Title"))
        self.listing.setAccessibleName(tr("Runs"))
        self.listing.setSpacing(3)
        self.items = {run: QListWidgetItem(name, self.listing) for run, name in names.items()}
        for run, item in self.items.items():
            item.setCheckState(Qt.CheckState.Checked if run in ticked else Qt.CheckState.Unchecked)
        self.working = QCheckBox(tr("Show the working"))
        buttons = QDialogButtonBox()
        self.save = buttons.addButton(tr("Save as PDF, Word or HTML…"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.save.setProperty("look", "primary")
        buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.listing.itemChanged.connect(lambda: self.save.setEnabled(bool(self.runs)))
        headings = label(tr("Title"), "heading"), label(tr("Runs"), "heading")
        self.setLayout(column(headings[0], self.title, headings[1], self.listing, self.working, buttons, margin=14))
        self.resize(440, 360)

    @property
    def runs(self) -> list[Run]:
        return [run for run, item in self.items.items() if item.checkState() is Qt.CheckState.Checked]


def make_report(window: Frame) -> None:
    session = window.session
    names = run_names(session.runs.all)
    ticked = _selected(window) or list(names)
    dialog = ReportDialog(window, names, ticked, ticked[0].result.preparation.shown.name)
    is_accepted = dialog.exec()
    results, title = {names[run]: session.judged(run) for run in dialog.runs}, dialog.title.text().strip()
    working = dialog.working.isChecked()
    dialog.deleteLater()
    if is_accepted and (
        chosen := file_dialogs.ask_to_save(window, session.preferences, title, file_dialogs.REPORT_FORMATS)
    ):
        path = chosen[0]

        def write() -> None:
            from galaxy_gui.charts.report import report

            report(results, path, title=title, working=working)

        session.save(path, write)


def edit_report(window: Frame) -> None:
    from galaxy_gui.gui.report.window import show_report

    show_report(window, window.session)


def copy_python(window: Frame) -> None:
    from galaxy_gui.workspace.scripts import python_script

    _copy(window, python_script, _selected(window))


def copy_command(window: Frame) -> None:
    from galaxy_gui.workspace.scripts import command_script

    _copy(window, command_script, _selected(window))


def _selected(window: Frame) -> list[Run]:
    return [] if window.learning_tab is None else window.learning_tab.run_list.selected_runs


def _copy(window: Frame, script: Script, runs: Sequence[Run]) -> None:
    from galaxy_gui.workspace.scripts import SourceMissing

    def done(text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        window.session.said.emit(tr("Copied the script."))

    def failed(error: GalaxyError) -> None:
        if isinstance(error, SourceMissing):
            save = partial(_save_source, window, error.state, partial(_copy, window, script, runs))
            error = ActionableError(str(error), (tr("Save the data and copy…"), save))
        window.session.failed.emit(error)

    window.session.jobs.start(window, partial(script, runs), done, title=tr("Checking the source"), failed=failed)


def _save_source(window: Frame, state: DataState, then: Callable[[], object]) -> None:
    from galaxy_gui.workspace.scripts import saved_as

    session = window.session
    if (chosen := file_dialogs.ask_to_save(window, session.preferences, state.source.name, _SOURCE_FORMATS)) is None:
        return

    def done(saved: DataState) -> None:
        for run in session.runs.all:
            if run.state is not None and run.state.source is state.source:
                run.state = saved
        then()

    session.save(chosen[0], partial(saved_as, state, chosen[0]), done)
