import pytest
from PySide6.QtCore import Qt


@pytest.fixture
def editor(user):
    user.open_sample("weather.numeric")
    user.trigger("add-step")
    user.pick("formula")
    return user.tab.steps.editor


def formula_of(editor):
    return editor.options.form.editors["expression"]


def test_names_are_completed_and_the_first_rows_are_shown(user, editor):
    formula = formula_of(editor)
    assert formula.box.hasFocus()
    assert not editor.apply.isEnabled()
    for typed, key in (("sq", Qt.Key.Key_Tab), ("temp", Qt.Key.Key_Return)):
        user.write(typed)
        user.qtbot.keyClick(formula.box.popup, key)
    user.write(" - 4)")
    assert formula.value() == "sqrt(temperature - 4)"
    user.qtbot.waitUntil(lambda: "8.7178" in user.sees(formula))
    user.qtbot.keyClick(formula.box, Qt.Key.Key_Return)
    user.wait()
    assert user.session.data.column("sqrt(temperature - 4)")[0] == 9


def test_a_mistake_is_underlined_until_it_is_mended(user, editor):
    box = formula_of(editor).box
    box.setPlainText("length('😀') + humidty")
    user.wait()
    (mark,) = box.extraSelections()
    assert mark.cursor.selectedText() == "humidty"
    assert "Did you mean “humidity”?" in user.sees(editor)
    assert not editor.apply.isEnabled()
    box.setPlainText("humidity")
    assert not box.extraSelections()
    assert editor.apply.isEnabled()


def test_escape_closes_the_offers_before_the_editor(user, editor):
    popup = formula_of(editor).box.popup
    user.write("hu")
    assert popup.isVisible()
    user.qtbot.keyClick(popup, Qt.Key.Key_Escape)
    assert not popup.isVisible()
    assert user.tab.steps.editor is editor
    user.hit("Escape")
    assert user.tab.steps.editor is None
