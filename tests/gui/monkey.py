"""Does seeded random things to the real window, also in the middle of runs, and checks it after each."""

import faulthandler
import gc
import random
import re
import sys
import time
from collections import Counter, deque

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QScrollBar,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.charts.canvas import Canvas
from galaxy_gui.core.algorithm import Family
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.gui.jobs import Unexpected
from galaxy_gui.gui.tabs.learning.tab import LearningTab
from galaxy_gui.gui.teaching.canvas import Canvas as PaintCanvas
from galaxy_gui.gui.teaching.lessons import open_lesson
from galaxy_gui.gui.widgets.popup import SearchPopup
from galaxy_gui.testing.data import awkward_data
from galaxy_gui.workspace.lessons import LESSONS
from galaxy_gui.workspace.state import DataState
from tests.gui.invariants import shows_the_right_data

SAMPLES = ("iris", "labor", "weather.nominal", "cpu", "play-tennis", "baskets", "vote", "glass", "kmeans-points")
TYPED = ("", "0", "1", "3", "-1", "0,5", "1e9", "abc", "<b>x", "?", "1,2;3,4", "c45", "none", "'", "mean(", "2*dose")
EXTENSIONS = ("", ".csv", ".xlsx", ".png", ".svg", ".pdf", ".docx", ".html", ".arff", ".gxproject", ".gxmodel")
KEYS = (Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Delete)
# These wait for an answer in a loop of their own, or end the test's window.
LEFT_ALONE = {"quit", "about"}
MOST_RUNS = 12
SECONDS_TO_STOP = 120
SECONDS_TO_HANG = 300
# Each goes on until it is stopped, or for some seconds.
SLOW = {"classify": "mlp epochs=100000", "cluster": "kmeans restarts=1000", "associate": "apriori max_rules=20000"}
CHORDS = ("Tab", "Shift+Tab", "Space", "Down", "Esc", "Ctrl+B", "Ctrl+PgDown", "Ctrl+Return", "Ctrl+W", "Alt+S")
# A sample, a spec and a page of its run. Chance alone would seldom get to these.
PLACES = (
    *(("vote", "naive-bayes", page) for page in ("curves", "predictions", "reasons", "working", "studies")),
    *(("iris", spec, "model") for spec in ("c45", "hand-tree", "mlp", "bayes-net", "bagging", "stacking", "filtered")),
    *(("cpu", "linear", page) for page in ("curves", "reasons", "working", "studies")),
    ("iris", "knn", "boundary"),
    ("iris", 'tune search="min_leaf=2,8" folds=3', "model"),
    *(("kmeans-points", "kmeans k=2", page) for page in ("working", "clusters")),
    ("iris", "hierarchical", "dendrogram"),
    *(("baskets", "fp-growth", page) for page in ("network", "working")),
)
TABS = {Family.LEARNER: "classify", Family.CLUSTERER: "cluster", Family.RULE_MINER: "associate"}
MOVES_IN_A_DIALOG, MOVES_IN_A_PLACE = 9, 6
LEFT, NO_BUTTON, PLAIN = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier


class Monkey:
    def __init__(self, user, seed, folder):
        self.user, self.window, self.session = user, user.window, user.session
        self.random, self.folder = random.Random(seed), folder
        self.trail, self.errors, self.faults = deque(maxlen=25), [], set()
        self.datasets = [*awkward_data().values(), *awkward_data(numeric_class=True).values()]
        # The same names and sizes as samples, and other values.
        self.datasets += [backwards(gx.sample(name)) for name in SAMPLES]
        self.in_runs, self.used, self.seen, self.reached, self.dialogs = Counter(), Counter(), set(), set(), []
        gx.save(gx.sample("labor"), folder / "labor.csv")
        (folder / "visits.csv").write_text(visits())
        (folder / "two.cost").write_text("2 2\n0 1\n5 0\n")
        (folder / "broken.arff").write_text("@relation r\n@attribute x numeric\n@data\nx\n")
        self.session.failed.connect(self.errors.append)
        self.moves = {
            self.open: 3,
            self.step: 3,
            self.choose_class: 2,
            self.switch_tab: 6,
            self.start: 10,
            self.start_slowly: 2,
            self.stop: 2,
            self.undo: 3,
            self.delete_runs: 2,
            self.export: 2,
            self.close: 0.5,
            self.command: 10,
            self.hit_key: 6,
            self.use_control: 120,
            self.visit: 2.5,
            self.turn_page: 14,
            self.draft_step: 3,
            self.use_menu: 6,
            self.lesson: 0.7,
            self.switch_theme: 0.2,
            self.resize: 0.5,
            self.close_extra_window: 4,
            self.pause: 10,
            self.await_result: 8,
        }
        self.ways = {
            QAbstractButton: self.press,
            QComboBox: self.pick_from_box,
            QTabBar: self.turn,
            QLineEdit | QPlainTextEdit: self.type_text,
            QAbstractSlider | QAbstractSpinBox: self.slide,
            Canvas | PaintCanvas | QAbstractItemView: self.point_at,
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
            detail = (move if self.session.has_data else self.random.choice((self.open, self.use_control)))()
            self.trail[-1] += f" {detail}"
            self.user.qtbot.wait(1)
            # It closes once a file is written, which may be many moves after it was asked to.
            self.window.show()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.check()
        finally:
            faulthandler.cancel_dump_traceback_later()

    def stop_all(self):
        """Stop everything, and see that it does stop."""
        deadline = time.monotonic() + SECONDS_TO_STOP
        while not self.session.jobs.is_idle:
            self.session.jobs.stop_titled()
            self.user.qtbot.wait(5)
            assert time.monotonic() < deadline, f"work goes on after Stop: {list(self.trail)}"

    def rest(self):
        self.stop_all()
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
        if self.session.has_data and not shows_the_right_data(self.window):
            # A renamed run reaches its list one turn of the event loop later.
            QCoreApplication.processEvents()
            assert shows_the_right_data(self.window), list(self.trail)

    def pick_files(self):
        extension = self.random.choice(EXTENSIONS)
        saved = self.folder / ("absent/out" if self.random.random() < 0.2 else f"out{extension}")
        self.user.will_pick_file(self.random.choice(sorted(self.folder.iterdir())), saved=saved)

    def controls(self, kind=QWidget):
        """Those that the user could reach: a popup or a dialog takes all input while it is open."""
        # It is kept, since PySide's wrappers of the children of Qt's own popups die with the popup's wrapper.
        self.within = QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window
        return [each for each in visible_in(self.within) if isinstance(each, kind) and each.isEnabled()]

    def seldom_used(self, choices, name):
        """Most likely the least used, so that a control deep in a side window gets its turn."""
        names = list(map(name, choices))
        self.seen.update(names)
        (at,) = self.random.choices(range(len(names)), [(0.3 + self.used[each]) ** -2 for each in names])
        self.used[names[at]] += 1
        self.trail[-1] += f" {names[at]}"
        return choices[at]

    def open(self):
        match self.random.randrange(5):
            case 0:
                data = self.random.choice(self.datasets)
                self.session.open("Opening", lambda: DataState(source=data))
                return data
            case 1:
                path = self.random.choice(sorted(self.folder.iterdir()))
                self.window.open_path(path)
                return path.name
            case 2:
                return self.window.open_path(self.folder / "visits.csv")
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

    def draft_step(self):
        cls = self.seldom_used(registry.algorithms(Family.FILTER), lambda cls: ("step", cls.name))
        self.trigger("add-step")
        for popup in self.controls(QLineEdit)[: isinstance(self.within, SearchPopup)]:
            self.write(popup, cls.name)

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
            cls = self.seldom_used(registry.algorithms(tab.family.family), lambda cls: ("algorithm", cls.name))
            tab.editor.set_algorithm(cls(seconds=1) if cls.name == "auto" else cls())
        tab.start()
        return tab.editor.algorithm

    def visit(self):
        sample, spec, page = self.seldom_used(PLACES, lambda place: ("place", " ".join(place)))
        self.close_extra_window()
        self.stop_all()
        self.user.open_sample(sample)
        tab = self.window.tabs.turn_to(TABS[(algorithm := registry.parse(spec)).family])
        tab.editor.set_algorithm(algorithm)
        tab.start()
        self.await_result(300)
        tab.turn_to(page)
        self.await_result()
        if self.random.randrange(2):
            self.trigger("export-view")
        for _ in range(MOVES_IN_A_PLACE):
            self.use_control()
            self.await_result(5)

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
        if isinstance(dialog := QApplication.activeModalWidget(), QDialog) and dialog not in self.dialogs:
            self.work_in(dialog)

    def work_in(self, dialog):
        """Stands for QDialog.exec: a few moves in the dialog, and then Enter or Escape."""
        self.dialogs.append(dialog)
        dialog.open()
        for _ in range(self.random.randrange(MOVES_IN_A_DIALOG)):
            if isValid(dialog) and dialog.isVisible():
                self.use_control()
                self.user.qtbot.wait(1)
        for key in (Qt.Key.Key_Return, Qt.Key.Key_Escape)[self.random.random() < 0.3 :]:
            if isValid(dialog) and dialog.isVisible():
                self.user.qtbot.keyClick(dialog, key)
        self.dialogs.pop()
        return dialog.result() if isValid(dialog) else 0

    def use_control(self):
        found = [each for each in self.controls(tuple(self.ways)) if not is_part_of_a_control(each)]
        if not found:
            return
        popup, control = self.within, self.seldom_used(found, name_of)
        self.reached.update(kind for each in (control, *holders(control)) for kind in type(each).__mro__)
        next(way for kind, way in self.ways.items() if isinstance(control, kind))(control)
        if popup is QApplication.activePopupWidget() and self.random.randrange(2):
            popup.close()
        self.answer_dialogs()

    def use_menu(self):
        """A list's own commands, or the menus that the window fills."""
        if owners := [each for each in self.controls(QAbstractItemView) if each.actions()]:
            menus = [self.window.bars.menus[name] for name in ("set-aside", "recent")]
            self.choose_action(self.random.choice(owners + menus * (self.within is self.window)))
            self.answer_dialogs()

    def choose_action(self, owner):
        if isinstance(owner, QMenu):
            owner.aboutToShow.emit()
        if actions := [each for each in owner.actions() if each.isEnabled() and each.isVisible() and each.text()]:
            action = self.seldom_used(actions, lambda action: ("menu", re.sub(r"/.*|\d", "", action.text())))
            self.choose_action(action.menu()) if action.menu() else action.trigger()

    def press(self, button):
        action = getattr(button, "defaultAction", lambda: None)()
        menu = getattr(button, "menu", lambda: None)() or (action and action.menu())
        self.choose_action(menu) if menu else button.click()

    def turn_page(self):
        if bars := self.controls(QTabBar):
            self.turn(self.random.choice(bars))

    def turn(self, bar):
        if bar.count():
            bar.setCurrentIndex(self.seldom_used(range(bar.count()), lambda at: ("page", bar.tabText(at))))

    def pick_from_box(self, box):
        if box.count():
            position = self.seldom_used(range(box.count()), lambda at: ("item", box.itemText(at)[:40]))
            box.setCurrentIndex(position)
            box.activated.emit(position)

    def point_at(self, view):
        qtbot, target = self.user.qtbot, view.viewport() if hasattr(view, "viewport") else view
        start, end = (
            QPoint(*(self.random.randrange(max(size, 1)) for size in target.size().toTuple())) for _ in range(2)
        )
        way = self.random.choice(("click", "click", "click", "double click", "drag", "drag", "key"))
        self.trail[-1] += f" {way}"
        if way == "key":
            qtbot.keyClick(view, self.random.choice(KEYS))
        elif way == "drag":
            qtbot.mousePress(target, LEFT, pos=start)
            for place in ((start + end) / 2, end):
                move = QMouseEvent(QEvent.Type.MouseMove, place, target.mapToGlobal(place), NO_BUTTON, LEFT, PLAIN)
                QApplication.sendEvent(target, move)
            qtbot.mouseRelease(target, LEFT, pos=end)
        else:
            qtbot.mouseClick(target, LEFT, pos=start)
            if way == "double click":
                qtbot.mouseDClick(target, LEFT, pos=start)

    def type_text(self, line):
        self.write(line, self.random.choice(TYPED))

    def write(self, line, text):
        self.trail[-1] += f": {text}"
        line.selectAll()
        self.user.qtbot.keyClick(line, Qt.Key.Key_Backspace)
        self.user.qtbot.keyClicks(line, text)
        self.user.qtbot.keyClick(line, Qt.Key.Key_Return)

    def slide(self, control):
        least = int(max(control.minimum(), 0))
        control.setValue(value := self.random.randint(least, max(least, int(min(control.maximum(), least + 30)))))
        self.trail[-1] += f": {value}"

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

    def await_result(self, looks=20):
        """Without it, few pages would be seen finished."""
        for _ in range(looks):
            if not self.session.jobs.is_idle:
                self.user.qtbot.wait(10)


def name_of(control):
    """The nearest of Galaxy's own widgets that holds it, its type, and what it is called."""
    owner = next((each for each in holders(control) if type(each).__module__.startswith("galaxy_gui")), None)
    called = control.accessibleName() or (control.text() if isinstance(control, QAbstractButton) else "")
    # A chart is called after its data, and so is each cell of a loss matrix.
    called = type(control._drawing).__name__ if isinstance(control, Canvas) else " ".join(called.split()[:3])
    return type(owner).__name__, type(control).__name__, re.sub(r"\d", "", called)


def holders(widget):
    while (widget := widget.parentWidget()) is not None:
        yield widget


def is_part_of_a_control(widget):
    return isinstance(widget, QScrollBar) or isinstance(widget.parent(), QAbstractSpinBox)


def own_widgets(kind=QWidget):
    """Galaxy's own widgets, as far as they are imported."""
    found = {each for each in kind.__subclasses__() if each.__module__.startswith("galaxy_gui")}
    return found.union(*map(own_widgets, kind.__subclasses__()))


def visits():
    """Groups, dates, times, text and a missing-value code, as the samples have none."""
    pick, lines = random.Random(0), ["patient_id,day,time,ward,dose,weight,note,better"]
    for row in range(80):
        note = " ".join(pick.sample(("pain", "sleeps", "well", "no", "fever", "eats", "walks", "tired"), 5))
        weight = -999 if row % 9 == 0 else pick.randrange(50, 99)
        cells = f"P{row // 4}", f"2024-{1 + row // 8:02}-{1 + row % 8:02}", f"{8 + row % 9}:{row % 60:02}"
        lines.append(
            ",".join(map(str, (*cells, pick.choice("ABC"), row % 7, weight, note, pick.choice(("yes", "no")))))
        )
    return "\n".join(lines)


def visible_in(widget):
    """`findChildren` would tie the wrappers of Qt's own widgets to the window for good, which looks like a leak."""
    for child in widget.children():
        if isinstance(child, QWidget) and child.isVisible():
            yield child
            yield from visible_in(child)


def backwards(data):
    return Dataset(data.schema, [column[::-1] for column in data.columns], name=data.name)
