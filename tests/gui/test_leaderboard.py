import math

from galaxy_gui import registry
from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.gui.tabs.classify import tab as classify_tab
from tests.gui.test_classify import Endless, cells
from tests.gui.user import PATIENCE


def run_all(user, monkeypatch, *learners):
    """Presses the button, and waits until the endless learner is running."""
    monkeypatch.setattr(classify_tab, "all_learners", lambda rows: learners)
    user.open_sample("iris")
    tab = user.go_to("Classify")
    Endless.begun.clear()
    user.click(tab.run_all_button, wait=False)
    user.qtbot.waitUntil(lambda: Endless.begun.is_set() and tab.display is not None, timeout=PATIENCE)
    return tab


def test_results_are_ranked_as_they_come_and_a_slow_learner_is_skipped(user, monkeypatch):
    oner, id3, c45 = map(registry.parse, ("oner", "id3", "c45"))
    tab = run_all(user, monkeypatch, ZeroR(), oner, id3, Endless(), c45)
    user.qtbot.waitUntil(lambda: "3 of 4" in user.sees() and tab.display.view.key == "scores", timeout=PATIENCE)
    assert cells(tab.display, 0) == ["oner", "zeror"]
    user.press("Skip")
    assert cells(tab.display, 0) == ["c45", "oner", "zeror"]
    assert "zeror: Skipped." in user.sees()
    assert not tab.leaderboard.skip_button.isVisible()


def test_a_run_that_the_user_turned_to_stays_in_view(user, monkeypatch):
    tab = run_all(user, monkeypatch, ZeroR(), registry.parse("oner"), Endless(), registry.parse("c45"))
    user.qtbot.waitUntil(lambda: len(tab.run_list.runs) == 2, timeout=PATIENCE)
    tab.run_list.select(tab.run_list.runs[:1])
    user.press("Skip")
    assert [result.algorithm.name for result in tab.result_pane.results] == ["oner"]
    assert len(tab.run_list.runs) == 3


def test_stop_keeps_the_learners_that_had_finished(user, monkeypatch):
    tab = run_all(user, monkeypatch, ZeroR(), Endless(), registry.parse("c45"))
    user.click(tab.stop_button)
    assert [type(run.result.algorithm) for run in user.session.runs.all] == [ZeroR]


def test_after_many_runs_curves_and_compare_keep_to_the_best(user, monkeypatch):
    specs = ["zeror", "decision-stump", "oner", *(f"knn k={k}" for k in (3, 5, 7, 9)), "c45", "naive-bayes"]
    monkeypatch.setattr(classify_tab, "all_learners", lambda rows: list(map(registry.parse, specs)))
    monkeypatch.setattr(classify_tab, "_QUICK_SECONDS", math.inf)
    user.open_sample("iris")
    tab = user.go_to("Classify")
    user.click(tab.run_all_button)
    ranked = cells(tab.display, 0)
    view = user.turn_to_page("Curves").view
    assert [line.name.split(" (")[0] for line in view.layers if "area" in line.name] == ranked[:7]
    assert view.caption.startswith("The best 7 of the 9 runs")
    user.press("Compare…")
    assert len(tab.compare_window.learners.specs) == 6
    assert not {"zeror", "decision-stump", "oner"} & set(tab.compare_window.learners.specs)
    tab.compare_window.close()


def test_compare_starts_without_the_slow_network(user):
    user.open_sample("iris")
    tab = user.go_to("Classify")
    user.press("Compare…")
    assert {"zeror", "c45", "knn"} <= set(tab.compare_window.learners.specs)
    assert "mlp" not in tab.compare_window.learners.specs
    tab.compare_window.close()
