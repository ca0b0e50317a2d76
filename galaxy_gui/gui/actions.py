"""One table of the window's actions, from which the menus, the toolbar and the shortcuts are made."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence

from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.gui.export_actions import copy_command, copy_python, edit_report, make_report
from galaxy_gui.gui.frame import Frame
from galaxy_gui.gui.manual import show_manual
from galaxy_gui.gui.style import icon
from galaxy_gui.gui.teaching.menu import paint
from galaxy_gui.gui.widgets.commands import REDO_KEYS

if TYPE_CHECKING:
    from galaxy_gui.gui.tabs.learning.tab import LearningTab
    from galaxy_gui.gui.views.display import Display

Key = QKeySequence.StandardKey
Test = Callable[[Frame], object]


@dataclass(frozen=True)
class Command:
    text: str
    run: Test
    icon: str = ""
    shortcut: Key | str = ""
    enabled: Test = lambda window: True


def _has_data(window: Frame) -> bool:
    return window.session.has_data


def _has_work(window: Frame) -> bool:
    return bool(window.session.work.states)


def _has_steps(window: Frame) -> bool:
    return window.session.has_data and bool(window.session.state.stages)


def _has_view(window: Frame) -> bool:
    return window.display is not None


def _on_view(act: Callable[["Display"], object]) -> Test:
    return lambda window: (display := window.display) is not None and act(display)


def _turn_by(step: int) -> Test:
    return lambda window: window.tabs.current.turn_by(step) if window.tabs else None


def _on_tab(act: Callable[["LearningTab"], object]) -> Test:
    return lambda window: (tab := window.learning_tab) is not None and act(tab)


def _help_on_tab(window: Frame) -> None:
    show_manual(window, window.session, window.tabs.current.key if window.tabs else "tour")


_HAS_RUN = _on_tab(lambda tab: tab.result_pane.results)
_HAS_MODEL = _on_tab(lambda tab: not tab.result_pane.predict.isHidden())

COMMANDS = {
    "new": Command(mark("New"), lambda w: w.start_anew(), "file", Key.New, _has_work),
    "open": Command(mark("Open…"), lambda w: w.ask_to_open(), "folder-open", Key.Open),
    "paste": Command(mark("Paste a table as data"), lambda w: w.paste_data(), "clipboard-text", Key.Paste),
    "load-model": Command(mark("Load a model…"), lambda w: w.ask_for_model(), "cube"),
    "save": Command(mark("Save"), lambda w: w.projects.save(), "floppy-disk", Key.Save, _has_work),
    "save-as": Command(mark("Save the project as…"), lambda w: w.projects.save_as(), "", "Ctrl+Shift+S", _has_work),
    "save-data": Command(mark("Save the data as…"), lambda w: w.save_data(), "table", enabled=_has_data),
    "report": Command(mark("Report on runs…"), make_report, "file-text", "Ctrl+R", lambda w: w.session.runs.all),
    "add-to-report": Command(
        mark("Add this view to the report"),
        _on_view(lambda view: view.add_to_report()),
        "file-plus",
        "Ctrl+Shift+D",
        _has_view,
    ),
    "edit-report": Command(mark("Edit the report…"), edit_report, "note-pencil", "Ctrl+Shift+R", _has_data),
    "copy-python": Command(mark("Copy the run as Python"), copy_python, "code", enabled=_HAS_RUN),
    "copy-command": Command(mark("Copy the run as a command"), copy_command, "terminal-window", enabled=_HAS_RUN),
    "export-view": Command(
        mark("Export this view…"), _on_view(lambda view: view.export()), "export", "Ctrl+E", _has_view
    ),
    "quit": Command(mark("Quit"), lambda w: w.close(), shortcut="Ctrl+Q"),
    "undo": Command(
        mark("Undo"), lambda w: w.session.undo(), "arrow-u-up-left", Key.Undo, lambda w: w.session.history.can_undo
    ),
    "redo": Command(
        mark("Redo"), lambda w: w.session.redo(), "arrow-u-up-right", REDO_KEYS, lambda w: w.session.history.can_redo
    ),
    "copy-view": Command(mark("Copy this view"), _on_view(lambda view: view.copy()), "copy", "Ctrl+Shift+C", _has_view),
    "next-page": Command(mark("Next page"), _turn_by(1), "", "Ctrl+PgDown", _has_data),
    "previous-page": Command(mark("Previous page"), _turn_by(-1), "", "Ctrl+PgUp", _has_data),
    "add-step": Command(
        mark("Add a step…"), lambda w: w.preprocess_tab().steps.choose(), "plus", "Ctrl+Shift+A", _has_data
    ),
    "edit-step": Command(mark("Edit the step"), lambda w: w.preprocess_tab().steps.edit.trigger(), enabled=_has_steps),
    "remove-step": Command(
        mark("Remove the step"), lambda w: w.preprocess_tab().steps.remove.trigger(), enabled=_has_steps
    ),
    "choose": Command(
        mark("Choose the algorithm…"),
        _on_tab(lambda tab: tab.editor.picker.open()),
        "magnifying-glass",
        "Ctrl+K",
        _on_tab(bool),
    ),
    "start": Command(mark("Start"), _on_tab(lambda tab: tab.start()), "play", "Ctrl+Return", _on_tab(bool)),
    "run-all": Command(
        mark("Run all learners"), lambda w: w.classify_tab().run_all(), "", "Ctrl+Shift+Return", _has_data
    ),
    "compare": Command(mark("Compare learners…"), lambda w: w.classify_tab().compare(), "scales", "", _has_data),
    "stop": Command(
        mark("Stop"), lambda w: w.session.jobs.stop_titled(), "stop", "Esc", lambda w: w.session.jobs.titled
    ),
    "overlay": Command(
        mark("Compare with the run before"),
        _on_tab(lambda tab: tab.run_list.add_earlier()),
        shortcut="Ctrl+B",
        enabled=_on_tab(lambda tab: tab.run_list.earlier_run),
    ),
    "recall": Command(mark("Load the run into the form"), _on_tab(lambda tab: tab.run_list.recall()), enabled=_HAS_RUN),
    "rename-run": Command(mark("Rename the run"), _on_tab(lambda tab: tab.run_list.rename()), enabled=_HAS_RUN),
    "delete-run": Command(
        mark("Delete the run"), _on_tab(lambda tab: tab.run_list.delete()), "trash", enabled=_HAS_RUN
    ),
    "predict": Command(
        mark("Predict a file…"),
        _on_tab(lambda tab: tab.result_pane.predict_file()),
        "magic-wand",
        "Ctrl+Shift+P",
        _HAS_MODEL,
    ),
    "save-model": Command(
        mark("Save the model…"), _on_tab(lambda tab: tab.result_pane.save_model()), "floppy-disk", "", _HAS_MODEL
    ),
    "paint": Command(mark("Make or paint data…"), lambda w: w.when_ready(partial(paint, w)), "paint-brush"),
    "help": Command(mark("Help on this tab"), _help_on_tab, "question", "F1"),
    "tour": Command(mark("A tour of Galaxy"), lambda w: show_manual(w, w.session, "tour")),
    "teachers": Command(mark("For teachers"), lambda w: show_manual(w, w.session, "teachers")),
    "weka": Command(mark("Coming from WEKA"), lambda w: show_manual(w, w.session, "weka")),
    "about": Command(mark("About Galaxy"), lambda w: w.show_about()),
}

# A dash is a separator. Names that are not commands are menus that the window fills.
MENUS = {
    mark("&File"): (
        "new",
        "open",
        "recent",
        "samples",
        "set-aside",
        "load-model",
        "-",
        "save",
        "save-as",
        "-",
        "add-to-report",
        "edit-report",
        "report",
        "-",
        "save-data",
        "export-view",
        "-",
        "quit",
    ),
    mark("&Edit"): ("undo", "redo", "-", "copy-view", "copy-python", "copy-command", "paste"),
    # Alt+S sorts a table.
    mark("S&teps"): ("add-step", "edit-step", "remove-step"),
    mark("&View"): ("tabs", "next-page", "previous-page", "-", "theme", "language"),
    mark("&Run"): (
        "choose",
        "start",
        "run-all",
        "compare",
        "stop",
        "-",
        "overlay",
        "recall",
        "rename-run",
        "delete-run",
        "-",
        "predict",
        "save-model",
    ),
    mark("&Lessons"): ("lessons", "-", "paint"),
    mark("&Help"): ("help", "tour", "teachers", "weka", "-", "about"),
}
EXPORTS = (
    "add-to-report",
    "edit-report",
    "report",
    "-",
    "export-view",
    "save-data",
    "save-model",
    "-",
    "copy-python",
    "copy-command",
)


def make_actions(window: Frame) -> dict[str, QAction]:
    actions = {}
    for name, command in COMMANDS.items():
        action = actions[name] = QAction(tr(command.text), window)
        if command.icon:
            action.setIcon(icon(command.icon))
        if isinstance(command.shortcut, str):
            action.setShortcuts(QKeySequence.listFromString(command.shortcut))
        else:
            action.setShortcuts(command.shortcut)
        action.triggered.connect(partial(_run, command, window))
    return actions


def _run(command: Command, window: Frame, checked: bool = False) -> None:
    if command.enabled(window):
        command.run(window)
