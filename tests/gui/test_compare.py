import threading

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

import galaxy_gui as gx
from galaxy_gui.core.goal import Goal
from galaxy_gui.core.jobs import checkpoint


@pytest.fixture
def window(user, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    user.open_sample("iris")
    user.session.add_step("discretize")
    user.wait()
    tab = user.go_to("Classify")
    user.run("zeror")
    user.run("c45")
    user.press("Compare…")
    tab.compare_window.repeats.setValue(2)
    yield tab.compare_window
    tab.compare_window.close()


def test_setting_up_reading_and_saving_a_comparison(user, window, tmp_path, monkeypatch):
    gx.save(gx.sample("vote"), tmp_path / "vote.arff")
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *given: ([str(tmp_path / "vote.arff")], ""))
    user.press("Files…", window)
    user.press("Sample", window)
    user.pick("glass")
    user.press("Add", window)
    user.pick("NaiveBayes")
    user.click(window.start_button)
    figures = window.result.to_dict()
    assert (len(figures["data_sets"]), figures["learners"]) == (3, ["zeror", "c45", "naive-bayes"])
    alone = gx.compare(gx.sample("iris"), ["zeror", "c45"], repeats=2, filters="discretize", cache=False)
    assert figures["cells"][:2] == alone.to_dict()["cells"]
    user.choose(window.baseline, "c45")
    user.choose(window.measure, "Kappa")
    assert window.pages.display.view.title == "Kappa"
    assert window.pages.display.view.columns[1].values[3] == "0/0/3"
    user.click_tab(window.pages.tabs, "Ranks")
    assert window.pages.display.view.key == "ranks"
    user.will_pick_file(tmp_path / "table.tex")
    user.press("Save the results…", window)
    assert "0/0/3 & baseline" in (tmp_path / "table.tex").read_text()


def test_start_says_why_it_is_disabled(user, window):
    window.learners.list.item(1).setText("c54")
    assert not window.start_button.isEnabled()
    assert "Did you mean “c45”" in user.sees(window)
    window.learners.list.selectAll()
    user.press("Remove", window.learners)
    assert "at least one" in user.sees(window)


def test_stop(user, window):
    window.repeats.setValue(1000)
    user.click(window.start_button, wait=False)
    user.qtbot.waitUntil(lambda: "Comparing learners…" in user.sees(window))
    user.click(window.stop_button)
    assert window.result is None
    assert "Finished cells are kept" in user.sees(window)
    assert window.start_button.isEnabled()


def test_closing_asks_before_it_stops_a_comparison(user, window, answers, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(
        "galaxy_gui.gui.compare.window.compare", lambda *given, **more: (released.wait(20), checkpoint())
    )
    window.start()
    (task,) = [task for task in user.session.jobs.tasks if task.makes_work]
    for answer, is_stopped in ((QMessageBox.StandardButton.Cancel, False), (QMessageBox.StandardButton.Discard, True)):
        answers.append(answer)
        window.close()
        assert (answers, window.isHidden(), task.job.is_stopped) == ([], is_stopped, is_stopped)
    released.set()
    user.wait()


def test_a_repeated_split(user, window):
    user.choose(window.method, "Percentage split")
    assert (window.share.isVisible(), window.folds.isVisible()) == (True, False)
    window.share.setValue(80)
    user.click(window.start_button)
    assert "over 2 splits, with 80% to train" in user.sees(window)


def test_the_classify_tabs_costs_price_the_learners(user, window):
    losses = ((0, 1, 1), (5, 0, 1), (1, 1, 0))
    user.tab.plan_panel.goal_row.set_goal(Goal(losses=losses))
    user.click(window.start_button)
    assert (window.result.experiment.measure, window.result.experiment.losses) == ("cost", losses)
