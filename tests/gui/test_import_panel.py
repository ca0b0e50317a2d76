import pytest
from PySide6.QtCore import Qt

from galaxy_gui import formats
from galaxy_gui.formats.samples import samples
from galaxy_gui.gui.widgets.import_panel import ImportPanel
from tests.formats.files import cells, workbook

TEXT = "day;weight\n01/02/2024;60,5\n03/04/2024;82,1\n"


@pytest.fixture
def panel(qtbot):
    panel = ImportPanel()
    qtbot.addWidget(panel)
    panel.sent = []
    panel.changed.connect(panel.sent.append)
    panel.show()
    return panel


def shown(panel):
    visible = {name: control for name, control in panel.controls.items() if control.isVisible()}
    return {name: getattr(control, "currentText", None) or control.text for name, control in visible.items()}


def test_it_shows_what_was_detected_and_sends_nothing(panel):
    panel.show_reading(formats.read_text(TEXT, "pasted"))
    assert {name: text() for name, text in shown(panel).items()} == {
        "separator": "Semicolon",
        "quote": "Double",
        "first_row": "1",
        "header": "Yes",
        "decimal": "Comma",
        "missing": "",
        "day_first": "Day first",
        "layout": "Table",
    }
    assert panel.sent == []
    assert not panel.reset_button.isVisible()


def test_an_arff_file_has_only_an_encoding(panel):
    panel.show_reading(formats.read(samples()[0].path))
    assert list(shown(panel)) == ["encoding"]
    panel.show_reading(None)
    assert not shown(panel)


def test_changes_add_up_and_can_be_reset(panel, qtbot):
    panel.show_reading(formats.read_text(TEXT, "pasted"))
    qtbot.keyClick(panel.controls["day_first"], Qt.Key.Key_Down)
    qtbot.keyClick(panel.controls["first_row"], Qt.Key.Key_Up)
    assert panel.sent == [{"day_first": False}, {"day_first": False, "first_row": 2}]
    panel.show_reading(formats.read_text(TEXT, "pasted", **panel.sent[-1]))
    assert shown(panel)["header"]() == "No"
    qtbot.mouseClick(panel.reset_button, Qt.MouseButton.LeftButton)
    assert panel.sent[-1] == {}


def test_missing_codes_are_typed_in(panel, qtbot):
    text = "a,b\n1,x\n-9,unknown\n"
    panel.show_reading(formats.read_text(text, "pasted"))
    qtbot.keyClicks(panel.controls["missing"], "-9, unknown")
    qtbot.keyClick(panel.controls["missing"], Qt.Key.Key_Return)
    (overrides,) = panel.sent
    reading = formats.read_text(text, "pasted", **overrides)
    assert cells(reading.data) == {"a": [1, None], "b": ["x", None]}
    panel.show_reading(reading)
    assert shown(panel)["missing"]() == "-9,unknown"


def test_types_are_dropped_when_the_names_may_change(panel, qtbot):
    panel.show_reading(formats.read_text(TEXT, "pasted", types={"weight": "nominal"}))
    qtbot.keyClick(panel.controls["day_first"], Qt.Key.Key_Down)
    qtbot.keyClick(panel.controls["header"], Qt.Key.Key_Down)
    assert ["types" in overrides for overrides in panel.sent] == [True, False]


def test_another_sheet_starts_afresh(panel, qtbot, tmp_path):
    path = workbook(tmp_path, {"<b>one": [["a", "b"], [1, 2]], "two": [["c"], [3]]})
    panel.show_reading(formats.read(path, header=False))
    assert shown(panel)["sheet"]() == "<b>one"
    qtbot.keyClick(panel.controls["sheet"], Qt.Key.Key_Down)
    assert panel.sent == [{"sheet": "two"}]
