"""The real window in Polish."""

import re

import polib
import pytest
from PySide6.QtCore import QLocale, QUrl
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QDialogButtonBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QTabBar,
    QTableView,
    QToolBar,
    QWidget,
)

from galaxy_gui import registry
from galaxy_gui.charts.text import Style
from galaxy_gui.core import jobs
from galaxy_gui.core.i18n import CATALOGUES, language, tr
from galaxy_gui.gui.language import apply_language
from galaxy_gui.gui.manual import Manual
from galaxy_gui.gui.teaching.lessons import open_lesson
from galaxy_gui.workspace.lessons import LESSONS


@pytest.fixture(autouse=True)
def english_afterwards(preferences):
    yield
    preferences.set_text("language", "en")
    apply_language(preferences)


def choose_language(user, title):
    next(action for action in user.window.bars.menus["language"].actions() if action.text() == title).trigger()


def switch(user, title="Polski", code="pl"):
    choose_language(user, title)
    user.qtbot.waitUntil(lambda: language() == code)
    user.wait()


def words(texts):
    return set(re.findall(r"[^\W\d_]{3,}", " ".join(texts).lower()))


@pytest.fixture(scope="module")
def english():
    """The words that only the English texts have. Specs are English in every language."""
    entries = polib.pofile(CATALOGUES / "pl.po")
    source = [re.sub(r"\{.*?\}", " ", f"{entry.msgid} {entry.msgid_plural}") for entry in entries]
    polish = [
        re.sub(r"\{.*?\}", " ", text) for entry in entries for text in (entry.msgstr, *entry.msgstr_plural.values())
    ]
    # The menu names each language in that language.
    return words(source) - words(polish) - {"english"}


# Specs, markup, words that were cut short, the names of keys, and what an option's help says to type.
_NOT_PROSE = re.compile(r"\S+=\S*|<p[^>]*>\w+: |<[^>]*>|\w+…|\(Return\)|Wartość: .*")


class Reader:
    """Gathers what the window says, and what its charts draw."""

    def __init__(self, user, monkeypatch):
        self.user, self.texts, self.own_words = user, set(), words(cls.name for cls in registry.algorithms())
        draw = Style.draw

        def noted(style, painter, x, y, text, *rest, **named):
            self.texts.add(text)
            draw(style, painter, x, y, text, *rest, **named)

        monkeypatch.setattr(Style, "draw", noted)

    def read(self):
        window = self.user.window
        self.user.wait()
        window.grab()
        for widget in window.findChildren(QWidget):
            if widget.isVisible() or isinstance(widget, QMenu):
                self.texts.update(texts_of(widget))
        if window.session.has_data:
            data = window.session.data
            self.own_words |= words([data.name, *data.schema.names, *(" ".join(each.labels) for each in data.schema)])

    def read_pages(self, pages):
        for position in range(pages.tabs.count()):
            pages.tabs.setCurrentIndex(position)
            self.read()

    def english_in(self, english):
        foreign = english - self.own_words
        return [(found, text) for text in self.texts if (found := words([_NOT_PROSE.sub(" ", text)]) & foreign)]


def texts_of(widget):
    yield from (widget.toolTip(), widget.accessibleName(), widget.windowTitle())
    yield from (text for action in widget.actions() for text in (action.text(), action.toolTip()))
    if isinstance(widget, QLabel | QAbstractButton):
        yield widget.text()
    elif isinstance(widget, QLineEdit):
        yield widget.placeholderText()
    elif isinstance(widget, QPlainTextEdit):
        yield from widget.toPlainText().splitlines()
    elif isinstance(widget, QComboBox):
        yield from map(widget.itemText, range(widget.count()))
    elif isinstance(widget, QTabBar):
        yield from map(widget.tabText, range(widget.count()))
    elif isinstance(widget, QHeaderView):
        yield from (str(widget.model().headerData(n, widget.orientation())) for n in range(min(widget.count(), 20)))
    elif isinstance(widget, QAbstractItemView):
        model = widget.model()
        columns = min(model.columnCount(), 20) if isinstance(widget, QTableView) else 1
        yield from (model.index(r, c).data() or "" for r in range(min(model.rowCount(), 12)) for c in range(columns))


@pytest.fixture
def reader(user, monkeypatch):
    switch(user)
    return Reader(user, monkeypatch)


def test_the_reader_notices_english(user, monkeypatch, english):
    reader = Reader(user, monkeypatch)
    reader.read()
    assert "Drop a data file here" in [text for _, text in reader.english_in(english)]


@pytest.mark.parametrize(
    ("sample", "tab", "specs"),
    [
        ("weather.numeric", "classify", ["c45", "naive-bayes", "knn", "mlp"]),
        ("cpu", "classify", ["linear"]),
        ("iris", "cluster", ["kmeans k=3", "hierarchical"]),
        ("weather.nominal", "associate", ["apriori"]),
    ],
)
def test_no_page_has_english(user, reader, english, sample, tab, specs):
    reader.read()
    user.open_sample(sample)
    reader.read_pages(user.window.preprocess_tab().pages)
    user.window.tabs.turn_to(tab)
    for spec in specs:
        user.run(spec)
        reader.read_pages(user.tab.result_pane.pages)
    user.tab.run_list.select(user.tab.run_list.runs)
    user.wait()
    reader.read_pages(user.tab.result_pane.pages)
    assert reader.english_in(english) == []


@pytest.mark.thorough
def test_no_lesson_or_other_window_has_english(user, reader, english):
    for lesson in LESSONS:
        open_lesson(user.window, lesson)
        reader.read()
    for command in ("paint", "compare", "add-step"):
        user.trigger(command)
        reader.read()
    for window in user.window.findChildren(QWidget):
        if window.isWindow():
            window.close()
    assert reader.english_in(english) == []


def test_a_switch_keeps_the_work(user, tmp_path):
    (tmp_path / "bare.csv").write_text("".join(f"{n % 7},{n % 3},{'ab'[n % 2]}\n" for n in range(40)))
    user.drop(tmp_path / "bare.csv")
    user.session.add_step("normalize")
    user.wait()
    user.go_to("Classify")
    first = user.run("oner")
    user.run("knn k=3")
    user.tab.run_list.select(user.session.runs.all[:1])
    user.tab.plan_panel.folds.setValue(4)
    user.turn_to_page("Curves")
    user.will_pick_file(tmp_path / "work.gxproject")
    user.trigger("save")
    state = user.session.state

    switch(user)
    pane = user.tab.result_pane
    assert user.session.state is state
    assert (user.tab.editor.algorithm.spec, user.tab.plan_panel.test) == ("knn k=3", "cv:4")
    assert (list(pane.results), pane.pages.tabs.tabText(pane.pages.tabs.currentIndex())) == ([first], "Krzywe")
    assert (user.window.projects.path.name, user.window.projects.is_unsaved) == ("work.gxproject", False)
    user.go_to("Dane")
    assert "Plik nie ma nagłówka" in user.sees()
    user.trigger("undo")
    assert user.session.state.steps == ()

    switch(user, "English", "en")
    assert "The file has no header" in user.sees()
    assert len(user.window.findChildren(QToolBar)) == 1
    shortcuts = [action.shortcut().toString() for action in user.window.findChildren(QAction)]
    assert (shortcuts.count("Ctrl+O"), shortcuts.count("Ctrl+2")) == (1, 1)


def test_an_open_comparison_outlives_switches(user):
    user.open_sample("iris")
    user.trigger("compare")
    comparison = user.tab.compare_window
    switch(user)
    switch(user, "English", "en")
    assert comparison.isVisible()
    comparison.close()


def test_a_switch_waits_for_running_work(user):
    done, released = [], []

    def work():
        while not released:
            jobs.checkpoint()

    user.session.jobs.start(user.window.welcome, work, done.append, title="Working")
    choose_language(user, "Polski")
    user.qtbot.wait(120)
    assert language() == "en"
    released.append(True)
    user.qtbot.waitUntil(lambda: language() == "pl")
    assert done == [None]


def test_the_system_decides_until_the_user_does(qapp, preferences, monkeypatch):
    monkeypatch.delenv("GALAXY_LANGUAGE")
    monkeypatch.setattr(QLocale, "system", lambda: QLocale("pl_PL"))
    cancel = QDialogButtonBox.StandardButton.Cancel
    said = []
    for choice in ("system", "en"):
        preferences.set_text("language", choice)
        apply_language(preferences)
        box = QDialogButtonBox(cancel)
        said.append((tr("Rows"), box.button(cancel).text().replace("&", "")))
    assert said == [("Wiersze", "Anuluj"), ("Rows", "Cancel")]


def test_f1_opens_the_polish_pages_of_the_manual(user):
    switch(user)
    user.trigger("help")
    manual = user.window.findChild(Manual)
    assert manual.browser.toPlainText().startswith("Przewodnik po Galaxy")
    first = [manual.contents.item(row).text() for row in range(3)]
    assert first == ["Po polsku", "Przewodnik po Galaxy", "Dla prowadzących zajęcia"]
    user.trigger("teachers")
    assert manual.browser.toPlainText().startswith("Dla prowadzących zajęcia")
    manual.browser.anchorClicked.emit(QUrl("../teachers.md"))
    assert manual.browser.toPlainText().startswith("For teachers")
    manual.browser.anchorClicked.emit(QUrl("pl/teachers.md"))
    assert manual.browser.toPlainText().startswith("Dla prowadzących zajęcia")
    manual.close()
