"""The measure, costs, tests by time and thresholds, in the window."""

import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

import galaxy_gui as gx
from galaxy_gui.gui.model_window import ModelWindow
from galaxy_gui.workspace.scripts import python_script


@pytest.fixture
def tab(user):
    user.open_sample("credit-g")
    return user.go_to("Classify")


def test_the_measure_and_the_costs_are_chosen_once(user, tab, tmp_path):
    row = tab.plan_panel.goal_row
    user.run("zeror")
    user.choose(row.measure, "Recall")
    by_recall = user.run("naive-bayes")
    assert {"Recall of “bad”", f"95% interval: {by_recall.headline()[0].interval_text}"} <= set(user.sees().split("\n"))
    assert tab.run_list.items[tab.run_list.runs[1]].text(1) == "0.000"
    (tmp_path / "loan.cost").write_text("2 2\n0 1\n5 0\n")
    user.will_pick_file(tmp_path / "loan.cost")

    def fill_in():
        for text in ("Open a file…", "Use these costs"):
            user.press(text, within=QApplication.activeModalWidget())

    QTimer.singleShot(0, fill_in)
    user.click(row.costs)
    assert tab.plan_panel.goal.measure == "recall"
    user.choose(row.measure, "Mean cost")
    priced = user.run("zeror")
    assert (priced.headline()[0].label, priced.headline()[0].value) == ("Mean cost", 1.5)
    assert "costs='0,1;5,0'" in python_script(tab.run_list.runs[:1])
    tab.recall(tab.run_list.runs[1])
    assert tab.plan_panel.goal == by_recall.goal


def test_earlier_runs_follow_a_new_measure_at_once(user, tab):
    user.run("zeror")
    recall = user.run("naive-bayes").to_dict()["per_class"][1]["recall"]
    user.choose(tab.plan_panel.goal_row.measure, "Recall")
    assert [item.text(1) for item in tab.run_list.items.values()] == [f"{recall:.3f}", "0.000"]
    assert (tab.result_pane.figures[0].label, tab.result_pane.figures[0].value) == ("Recall of “bad”", recall)
    user.trigger("overlay")
    assert "Ranked by: Recall of “bad”." in user.sees()
    assert tab.run_list.runs[0].result.to_dict()["measure"] == "accuracy"


def test_a_project_goes_on_with_the_settings_of_its_newest_run(user, tab, tmp_path):
    user.choose(tab.plan_panel.method, "Percentage split")
    user.choose(tab.plan_panel.goal_row.measure, "Recall")
    result = user.run("oner")
    user.will_pick_file(tmp_path / "loans.gxproject")
    user.trigger("save")
    user.trigger("new")
    user.drop(tmp_path / "loans.gxproject")
    tab = user.go_to("Classify")
    assert (tab.editor.algorithm.name, tab.plan_panel.plan, tab.plan_panel.goal) == ("oner", result.plan, result.goal)


def test_a_test_by_time_starts_from_the_date(user):
    frame = pd.DataFrame(
        {"x": range(40), "sold": pd.date_range("2024-01-01", periods=40)[::-1], "y": [1.5, 2, 4, 7] * 10}
    )
    user.open_data(gx.load(frame, target="y"))
    panel = user.go_to("Classify").plan_panel
    user.choose(panel.method, "By time, one split")
    result = user.run("zeror")
    assert (result.plan.spec, result.predictions.rows.tolist()) == ("split:66 order=sold", list(range(14)))


def dragged(user):
    user.run("naive-bayes")
    chart = user.turn_to_page("Curves").chart
    user.click(chart.canvas.viewport(), chart.drawing.area.topRight().toPoint() + QPoint(-150, 10))
    assert chart.drawing.handle.cutoff < 0.3
    return chart.drawing.handle.matrix()


def test_one_click_makes_a_model_of_the_dragged_threshold(user, tab):
    (hits, misses), (alarms, rejections) = dragged(user)
    user.press("Use this threshold")
    (result,) = tab.result_pane.results
    assert tab.result_pane.subject.text() == "Threshold (Naive Bayes) on credit-g"
    assert result.to_dict()["confusion"] == [[rejections, alarms], [misses, hits]]


@pytest.mark.parametrize(("answer", "name"), [("Yes", "threshold"), ("No", "naive-bayes")])
def test_predict_asks_about_a_dragged_threshold(user, tab, answers, tmp_path, answer, name):
    dragged(user)
    user.turn_to_page("Summary")
    gx.save(gx.sample("credit-g").take(range(5)), tmp_path / "new.csv")
    user.will_pick_file(tmp_path / "new.csv")
    answers.append(QMessageBox.StandardButton[answer])
    user.press("Predict a file")
    assert not answers
    assert name in user.window.findChild(ModelWindow).windowTitle().lower().replace(" ", "-")
