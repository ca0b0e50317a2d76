import pytest
from PySide6.QtWidgets import QToolButton

from galaxy_gui.charts.theme import DARK, LIGHT
from galaxy_gui.gui.style import apply_theme, icon
from tests.charts.samples import pixels


def button(qtbot, width, height):
    made = QToolButton()
    qtbot.addWidget(made)
    made.setIcon(icon("square-fill"))
    made.setFixedSize(width, height)
    return made


def test_a_button_squeezed_to_nothing_draws_its_icon_without_warnings(qtbot, qtlog):
    for side in range(1, 16):
        button(qtbot, side, 30).grab()
        button(qtbot, 30, side).grab()
    assert [record.message for record in qtlog.records] == []


@pytest.mark.parametrize("theme", [DARK, LIGHT])
def test_an_icon_has_the_colour_of_the_text(qtbot, theme):
    apply_theme(theme)
    middle = pixels(button(qtbot, 31, 31).grab().toImage())[15, 15]
    assert bytes(middle.tolist()).hex() == theme.text[1:]
