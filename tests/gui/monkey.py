"""Does seeded random things to the real window, also in the middle of runs, and checks it after each."""

import faulthandler
import gc
import random
import sys
import threading
import time
from collections import Counter, deque

import psutil
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QSpinBox,
    QTabBar,
    QWidget,
)

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.api.result import Result
from galaxy_gui.charts.canvas import Canvas
from galaxy_gui.core.algorithm import Family
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.gui.jobs import Unexpected
from galaxy_gui.gui.tabs.learning.tab import LearningTab
from galaxy_gui.gui.tabs.preprocess.rows_page import RowsPage
from galaxy_gui.gui.teaching.lessons import open_lesson
from galaxy_gui.gui.widgets.saving_dialog import SavingDialog
from galaxy_gui.testing.data import awkward_data
from galaxy_gui.workspace.lessons import LESSONS
from galaxy_gui.workspace.state import DataState

SAMPLES = ("iris", "labor", "weather.nominal", "cpu", "play-tennis", "baskets", "vote", "glass", "kmeans-points")
TYPED = ("", "0", "1", "3", "-1", "0,5", "1e9", "abc", "<b>x", "?", "1,2;3,4", "c45", "none", "'")
KEYS = (Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Delete)
# These wait for an answer in a loop of their own, or end the test's window.
LEFT_ALONE = {"quit", "about", "new"}
MOST_RUNS = 12
SECONDS_TO_STOP = 120
SECONDS_TO_HANG = 300
# Each goes on until it is stopped, or for some seconds.
SLOW = {"classify": "mlp epochs=100000", "cluster": "kmeans restarts=1000", "associate": "apriori max_rules=20000"}
CHORDS = ("Tab", "Shift+Tab", "Space", "Down", "Esc", "Ctrl+B", "Ctrl+PgDown", "Ctrl+Return", "Ctrl+W", "Alt+S")


class Monkey:
    def __init__(self, user, seed, folder):
        self.user, self.window, self.session = user, user.window, user.session
        self.random, self.folder = random.Random(seed), folder
        self.trail, self.errors, self.faults = deque(maxlen=25), [], set()
        self.datasets = [*awkward_data().values(), *awkward_data(numeric_class=True).values()]
        # The same names and sizes as samples, and other values.
        self.datasets += [backwards(gx.sample(name)) for name in SAMPLES]
        self.in_runs = Counter()
        gx.save(gx.sample("labor"), folder / "labor.csv")
        (folder / "broken.arff").write_text("@relation r\n@attribute x numeric\n@data\nx\n")
        self.session.failed.connect(self.errors.append)
        self.moves = {
            self.open: 3,
            self.step: 3,
            self.choose_class: 2,
            self.switch_tab: 6,
            self.start: 10,
            self.start_slowly: 5,
            self.stop: 2,
            self.undo: 3,
            self.delete_runs: 2,
            self.export: 2,
            self.close: 0.5,
            self.command: 10,
            self.hit_key: 6,
            self.press: 12,
            self.turn_page: 14,
            self.pick_from_box: 8,
            self.click_in_view: 14,
            self.type_text: 5,
            self.slide: 2,
            self.lesson: 0.7,
            self.switch_theme: 0.2,
            self.resize: 0.5,
            self.close_extra_window: 4,
            self.pause: 10,
        }

    def play(self, count):
        for number in range(count):
            self.make(*self.random.choices(list(self.moves), list(self.moves.values())))
            if number % 100 == 99:
                self.rest()

    def make(self, move):
        """If it hangs, the process ends with every thread's stack."""
        faulthandler.dump_traceback_later(SECONDS_TO_HANG, exit=True, file=sys.__stderr__)
        try:
            self.pick_files()
            self.trail.append(move.__name__)
            self.in_runs[move.__name__] += any(tab.is_running for tab in self.window.findChildren(LearningTab))
            detail = move() if self.session.has_data else self.open()
            self.trail[-1] += f" {detail}"
            self.user.qtbot.wait(1)
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.check()
        finally:
            faulthandler.cancel_dump_traceback_later()

    def rest(self):
        """Stop everything, and see that it does stop."""
        deadline = time.monotonic() + SECONDS_TO_STOP
        while not self.session.jobs.is_idle:
            self.session.jobs.stop_titled()
            self.user.qtbot.wait(5)
            assert time.monotonic() < deadline, f"work goes on after Stop: {list(self.trail)}"
        self.session.runs.remove(self.session.runs.all[:-MOST_RUNS])
        self.session.runs_changed.emit()
        gc.collect()

    def check(self):
        faults = [error.details for error in self.errors if isinstance(error, Unexpected)]
        self.errors.clear()
        for fault in faults:
            # Each kind is noted once and play goes on, so that one long run finds them all.
            if (last_lines := tuple(fault.splitlines()[-4:])) not in self.faults:
                self.faults.add(last_lines)
                print(*list(self.trail)[-6:], fault, sep="\n")
        if self.session.has_data:
            assert shows_the_right_data(self.window), list(self.trail)

    def pick_files(self):
        extension = self.random.choice(("", ".csv", ".png", ".svg", ".arff", ".gxproject", ".gxmodel"))
        saved = self.random.choice([self.folder / f"out{extension}", self.folder / "absent" / "out"])
        self.user.will_pick_file(self.random.choice(sorted(self.folder.iterdir())), saved=saved)

    def widget(self, kind):
        """One that the user could reach: a popup takes all input while it is open."""
        # It is kept, since PySide's wrappers of the children of Qt's own popups die with the popup's wrapper.
        self.within = QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window
        found = [each for each in visible_in(self.within) if isinstance(each, kind) and each.isEnabled()]
        return self.random.choice(found) if found else None

    def open(self):
        match self.random.randrange(4):
            case 0:
                data = self.random.choice(self.datasets)
                self.session.open("Opening", lambda: DataState(source=data))
                return data
            case 1:
                path = self.random.choice(sorted(self.folder.iterdir()))
                self.window.open_path(path)
                return path.name
        name = self.random.choice(SAMPLES)
        self.session.open_sample(name)
        return name

    def step(self):
        cls, name = (
            self.random.choice(registry.algorithms(Family.FILTER)),
            self.random.choice(self.session.data.schema.names),
        )
        options = {field.name for field in cls.options()}
        named = {"attributes": (name,), "attribute": name} if self.random.random() < 0.6 else {}
        step = cls(**{key: value for key, value in named.items() if key in options})
        self.session.add_step(step)
        return step

    def choose_class(self):
        box = self.window.bars.class_box
        box.activated.emit(position := self.random.randrange(box.count()))
        return position

    def switch_tab(self):
        self.window.tabs.setCurrentIndex(position := self.random.randrange(self.window.tabs.count()))
        return position

    def start(self):
        if (tab := self.window.learning_tab) is None:
            return None
        if self.random.random() < 0.7:
            tab.editor.set_algorithm(self.random.choice(registry.algorithms(tab.family.family))())
        tab.start()
        return tab.editor.algorithm

    def start_slowly(self):
        tab = self.window.learning_tab or self.window.classify_tab()
        tab.editor.set_algorithm(registry.parse(SLOW[tab.key]))
        tab.start()

    def stop(self):
        self.trigger("stop")

    def undo(self):
        self.trigger(self.random.choice(("undo", "undo", "redo")))

    def delete_runs(self):
        self.trigger("delete-run")

    def export(self):
        self.trigger(self.random.choice(("export-view", "export-view", "report", "save-data")))

    def close(self):
        """Whatever the answer to its question, the window comes back, so that play can go on."""
        self.window.close()
        self.user.qtbot.wait(1)
        self.window.show()

    def hit_key(self):
        chord = self.random.choice(CHORDS)
        within = QApplication.activePopupWidget() or QApplication.activeWindow() or self.window
        target = within.focusWidget() or within
        self.trail[-1] += f" {chord} on {type(target).__name__} {target.accessibleName()[:40]}"
        if not getattr(target, "menu", lambda: None)():
            self.user.qtbot.keySequence(target, QKeySequence(chord))
            self.answer_dialogs()

    def command(self):
        self.trigger(self.random.choice(sorted(set(self.window.bars.actions) - LEFT_ALONE)))

    def trigger(self, name):
        self.window.bars.enable_actions()
        self.trail[-1] += f" {name}"
        self.window.bars.actions[name].trigger()
        self.answer_dialogs()

    def answer_dialogs(self):
        for dialog in [each for each in self.window.findChildren(SavingDialog) if each.isVisible()]:
            if self.random.randrange(2):
                dialog.save.click()
            dialog.close()

    def press(self):
        button = self.widget(QAbstractButton)
        if button is not None and not getattr(button, "menu", lambda: None)():
            self.trail[-1] += f" {button.text()}"
            button.click()
            self.answer_dialogs()

    def turn_page(self):
        if (bar := self.widget(QTabBar)) is not None and bar.count():
            bar.setCurrentIndex(position := self.random.randrange(bar.count()))
            return bar.tabText(position)
        return None

    def pick_from_box(self):
        if (box := self.widget(QComboBox)) is not None and box.count():
            position = self.random.randrange(box.count())
            self.trail[-1] += f" {box.accessibleName()}: {box.itemText(position)[:40]}"
            box.setCurrentIndex(position)
            box.activated.emit(position)

    def click_in_view(self):
        if (view := self.widget(self.random.choice((Canvas, QAbstractItemView)))) is not None:
            target = view.viewport() if hasattr(view, "viewport") else view
            place = QPoint(
                self.random.randrange(max(target.width(), 1)), self.random.randrange(max(target.height(), 1))
            )
            self.trail[-1] += f" {type(view).__name__} {view.accessibleName()[:40]}"
            if self.random.random() < 0.7:
                self.user.qtbot.mouseClick(target, Qt.MouseButton.LeftButton, pos=place)
            else:
                self.user.qtbot.keyClick(view, self.random.choice(KEYS))

    def type_text(self):
        if (line := self.widget(QLineEdit)) is not None and not isinstance(line.parent(), QSpinBox):
            text = self.random.choice(TYPED)
            self.trail[-1] += f" {line.accessibleName()}: {text}"
            line.selectAll()
            self.user.qtbot.keyClick(line, Qt.Key.Key_Backspace)
            self.user.qtbot.keyClicks(line, text)
            self.user.qtbot.keyClick(line, Qt.Key.Key_Return)

    def slide(self):
        if (control := self.widget(self.random.choice((QAbstractSlider, QSpinBox)))) is not None:
            control.setValue(
                value := self.random.randint(
                    max(control.minimum(), 0), max(0, min(control.maximum(), control.minimum() + 30), control.minimum())
                )
            )
            return control.accessibleName(), value
        return None

    def lesson(self):
        open_lesson(self.window, lesson := self.random.choice(LESSONS))
        return lesson.key

    def switch_theme(self):
        self.session.set_theme(self.random.choice(("light", "dark")))

    def resize(self):
        self.window.resize(self.random.randint(900, 1500), self.random.randint(600, 900))

    def close_extra_window(self):
        for other in list(visible_in(self.window)):
            if other.isWindow():
                other.close()

    def pause(self):
        self.user.qtbot.wait(self.random.choice((5, 20, 60)))


def visible_in(widget):
    """`findChildren` would tie the wrappers of Qt's own widgets to the window for good, which looks like a leak."""
    for child in widget.children():
        if isinstance(child, QWidget) and child.isVisible():
            yield child
            yield from visible_in(child)


def backwards(data):
    return Dataset(data.schema, [column[::-1] for column in data.columns], name=data.name)


def shows_the_right_data(window):
    session, tab = window.session, window.tabs.current
    if window.bars.data_name.text() != session.data.name:
        return False
    if not isinstance(tab, LearningTab):
        rows = tab.pages.custom.display.view.data if isinstance(tab.pages.custom, RowsPage) else session.data
        return rows is session.data and tab.attributes.table.view.columns[0].values == session.data.schema.names
    pane, runs = tab.result_pane, tab.run_list.selected_runs
    if pane.is_previewing:
        return True
    # A run that is scored by another measure is shown as a copy of its result.
    shown = [(each.algorithm, id(each.preparation)) for each in pane.results]
    expected = [(run.result.algorithm, id(run.result.preparation)) for run in runs]
    if shown != expected or not set(tab.run_list.runs) <= set(session.runs.all):
        return False
    return len(runs) != 1 or bool(pane.remark.text()) or was_made_on(runs[0].result, session.state)


def was_made_on(result, state):
    """Judged by the rows that the result itself holds."""
    made = result.preparation
    if made.steps != state.steps or made.source != state.source.schema:
        return False
    return bool(made.steps) or made.shown.to_pandas().equals(state.source.take(made.shown.row_ids).to_pandas())


def footprint():
    """Counts that must not creep upward."""
    return {
        "widgets": len(QApplication.allWidgets()),
        "threads": threading.active_count(),
        "results": sum(issubclass(type(each), Result) for each in gc.get_objects()),
        "objects": len(gc.get_objects()),
        "megabytes": psutil.Process().memory_info().rss // 2**20,
    }
