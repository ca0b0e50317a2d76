import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QMenu

import galaxy_gui as gx
from galaxy_gui.gui.actions import COMMANDS
from galaxy_gui.gui.manual import Manual
from galaxy_gui.gui.tabs.main_tabs import TABS
from galaxy_gui.gui.window import MainWindow
from tests.helpers import table


def test_a_sample_opens_with_one_click(user):
    samples = user.window.welcome.lists[0]
    user.click(samples.viewport(), samples.visualItemRect(samples.item(0)).center())
    assert "150 rows, 5 attributes" in user.sees()


def test_a_dropped_file_opens_and_is_remembered(user, tmp_path, preferences):
    gx.save(gx.sample("vote"), tmp_path / "votes.csv")
    user.drop(tmp_path / "votes.csv")
    assert (len(user.session.data), preferences.recent_files) == (435, [tmp_path / "votes.csv"])


def test_a_table_is_pasted(user):
    QGuiApplication.clipboard().setText("height\tkind\n1,5\ta\n2,5\tb\n")
    user.trigger("paste")
    assert user.session.data.column("height").tolist() == [1.5, 2.5]


def test_a_broken_file_names_its_line_and_what_was_open_stays(user, tmp_path):
    user.open_sample("iris")
    (tmp_path / "broken.arff").write_text("@relation r\n@attribute x numeric\n@data\n1\noops\n")
    user.will_pick_file(tmp_path / "broken.arff")
    user.trigger("open")
    assert "line 5" in user.window.notice.text.lower()
    assert user.session.data.name == "iris"


def test_choosing_the_class_can_be_undone_and_redone(user):
    user.open_sample("iris")
    user.choose(user.window.bars.class_box, "petalwidth")
    assert user.session.data.schema.target.name == "petalwidth"
    user.trigger("undo")
    assert user.window.bars.class_box.currentText() == "class"
    user.trigger("redo")
    assert user.window.bars.class_box.currentText() == "petalwidth"


def test_undo_brings_back_the_data_that_was_replaced(user):
    user.open_sample("iris")
    user.session.add_step("normalize")
    user.wait()
    user.open_sample("vote")
    user.trigger("undo")
    assert (user.session.data.name, [step.name for step in user.session.state.steps]) == ("iris", ["normalize"])


def test_quick_changes_all_land_in_order(user):
    user.open_sample("iris")
    for name in ("sepallength", "sepalwidth", "petallength"):
        user.session.add_step(f"remove attributes={name}")
    user.wait()
    assert user.session.data.schema.names == ("petalwidth", "class")


def test_an_attribute_made_the_class_is_no_longer_filled_in_by_a_step(user):
    user.open_sample("vote")
    user.session.add_step("impute")
    user.wait()
    user.choose(user.window.bars.class_box, "crime")
    assert user.session.data.missing("crime").sum() == gx.sample("vote").missing("crime").sum() > 0


def test_the_data_is_saved_in_the_chosen_format(user, tmp_path):
    user.open_sample("labor")
    user.will_pick_file(tmp_path / "copy", "Excel workbook (*.xlsx)")
    user.trigger("save-data")
    assert len(gx.load(tmp_path / "copy.xlsx")) == 57


def test_every_command_is_in_a_menu(user):
    listed = {action for menu in user.window.menuBar().findChildren(QMenu) for action in menu.actions()}
    assert [name for name in COMMANDS if user.window.bars.actions[name] not in listed] == []


@pytest.mark.parametrize("title", [cls.title for cls in TABS])
def test_a_tab_fits_the_small_window_and_names_its_controls(user, title):
    user.open_data(table(**{"<b>long " * 60: ["x" * 500, "y"] * 6, "class & " * 50: ["<i>" * 99, "b"] * 6}))
    user.go_to(title)
    smallest = user.window.minimumSizeHint()
    assert smallest.width() <= 1024
    assert smallest.height() <= 680
    for kind in (QComboBox, QAbstractSpinBox, QLineEdit, QAbstractButton):
        for control in user.window.findChildren(kind):
            is_part = isinstance(control.parent(), QComboBox | QAbstractSpinBox)
            if control.isVisible() and control.focusPolicy() != Qt.FocusPolicy.NoFocus and not is_part:
                assert control.accessibleName() or (kind is QAbstractButton and control.text())


def test_the_theme_changes_charts_too(user):
    user.open_sample("iris")
    user.go_to("Classify")
    user.run()
    chart = user.turn_to_page("Model")
    lightness = []
    for theme in ("dark", "light"):
        user.session.set_theme(theme)
        lightness.append(chart.grab().toImage().pixelColor(2, 2).lightness())
    assert lightness[0] < 80 < 200 < lightness[1]


def test_f1_opens_the_page_of_the_current_tab_and_links_work(user):
    user.open_sample("iris")
    for cls in TABS:
        user.go_to(cls.title)
        user.trigger("help")
        manual = user.window.findChild(Manual)
        assert manual.browser.source().fileName() == f"{cls.key}.md"
    manual.resize(990, 660)
    assert manual.browser.width() > 3 * manual.contents.width()
    assert manual.browser.horizontalScrollBar().maximum() == 0
    manual.browser.anchorClicked.emit(QUrl("weka.md"))
    assert manual.browser.toPlainText().startswith("Coming from WEKA")
    assert user.window.bars.actions["help"].shortcut().toString() == "F1"


def test_notes_on_a_file_are_seen_whichever_tab_is_open(user, tmp_path):
    user.open_sample("iris")
    user.go_to("Classify")
    user.run("zeror")
    (tmp_path / "answers.csv").write_text("x,y\n1,Yes\n2,yes\n3,No\n4,No\n")
    user.drop(tmp_path / "answers.csv")
    assert str(user.session.data.notes[0]) in user.sees()


def test_a_new_window_fits_the_screen_with_its_title_bar(user, preferences):
    window = MainWindow(preferences)
    room = window.screen().availableSize()
    assert window.width() < room.width()
    assert window.height() + 30 < room.height()
    window.deleteLater()
