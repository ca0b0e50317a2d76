from PySide6.QtWidgets import QPushButton

from galaxy_gui import registry
from galaxy_gui.algorithms.classify.auto import portfolio
from galaxy_gui.algorithms.classify.linear.least_squares import LeastSquares
from tests.gui.test_classify import Endless
from tests.gui.user import PATIENCE


def test_stop_keeps_the_best_so_far_and_the_winner_goes_into_the_form(user, monkeypatch):
    monkeypatch.setattr(portfolio, "portfolio", lambda data, seconds: [LeastSquares(ridge=2)])
    monkeypatch.setattr(portfolio, "variations", lambda learner: [Endless()])
    user.open_sample("cpu")
    tab = user.go_to("Classify")
    tab.editor.set_algorithm(registry.parse("auto seconds=600"))
    user.click(tab.start_button, wait=False)
    user.qtbot.waitUntil(lambda: tab.result_pane.is_previewing, timeout=PATIENCE)
    user.click(tab.stop_button)
    assert "Stop cut the search short" in user.sees()
    assert user.turn_to_page("Model").view.key == "candidates"
    user.click(tab.result_pane.notes.findChild(QPushButton))
    user.press("Load the winner into the form")
    assert tab.editor.algorithm == LeastSquares(ridge=2)
