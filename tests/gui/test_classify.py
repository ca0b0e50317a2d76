import json
import re
import threading
import time
from dataclasses import dataclass

import pandas as pd
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QLabel

import galaxy_gui as gx
from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.cli.app import run_command
from galaxy_gui.core import jobs
from galaxy_gui.gui.jobs import Unexpected
from galaxy_gui.gui.model_window import ModelWindow
from tests.gui.user import PATIENCE


@pytest.fixture
def tab(user):
    user.open_sample("credit-g")
    return user.go_to("Classify")


def tick(user, position):
    runs = user.tab.run_list
    user.click(runs.viewport(), QPoint(10, runs.visualItemRect(runs.items[runs.runs[position]]).center().y()))


def cells(display, column):
    model = display.table.table_model
    return [model.index(row, column).data() for row in range(model.rowCount())]


def test_the_main_job_takes_three_clicks_and_the_curve_one_more(user, tab, tmp_path):
    user.press("Start")
    assert {"70.5%", "0.2467", "Accuracy · baseline 70.0%"} <= set(user.sees().split("\n"))
    assert tab.display.view.values.tolist() == [[588, 112], [183, 117]]
    assert (len(user.turn_to_page("Model").view.parents), user.clicks) == (140, 3)
    user.press("Export", within=tab)
    user.save_as(tmp_path / "tree.svg")
    # In a wide font the name takes two lines.
    assert "checking_status" in "".join(re.findall(r">([^<]*)</text>", (tmp_path / "tree.svg").read_text("utf-8")))
    assert user.turn_to_page("Curves").view.layers[-1].name == "bad (area 0.639)"
    user.press("Copy", within=tab)
    assert not QGuiApplication.clipboard().image().isNull()


def test_form_and_spec_follow_each_other_and_reset(user, tab):
    user.type_into(tab.editor.spec, "J48 -C 0.1 -M 5")
    assert tab.editor.form.editors["confidence"].line.text() == "0.1"
    user.type_into(tab.editor.form.editors["confidence"].line, "0,3")
    assert tab.editor.spec.text() == "c45 confidence=0.3 min_leaf=5"
    user.press("Reset")
    assert tab.editor.spec.text() == "c45"


def test_options_show_only_when_they_apply(user, tab):
    editors = tab.editor.form.editors
    user.choose(editors["pruning"].box, "none")
    assert not editors["confidence"].isVisible()
    assert "unpruned" in str(user.run().model)


def test_a_bad_value_disables_start_and_says_why(user, tab):
    user.type_into(tab.editor.form.editors["confidence"].line, "7")
    assert not tab.start_button.isEnabled()
    assert "confidence must be" in user.sees()


def test_wekas_name_finds_the_algorithm(user, tab):
    user.pick_algorithm("ZeroR")
    user.pick_algorithm("j48")
    assert tab.editor.algorithm.name == "c45"


def test_unsuitable_data_gets_its_reason_and_the_fix_as_a_button(user, tab):
    user.pick_algorithm("id3")
    assert not tab.start_button.isEnabled()
    assert "ID3 needs categories" in user.sees()
    user.press("Discretize")
    assert user.run().to_dict() == gx.evaluate(gx.sample("credit-g"), "id3", filters=["discretize"]).to_dict()


@pytest.mark.parametrize(("method", "test"), [("Percentage split", "split:66"), ("Training rows", "train")])
def test_the_window_gives_the_apis_numbers(user, tab, method, test):
    user.choose(tab.plan_panel.method, method)
    assert user.run().to_dict() == gx.evaluate(gx.sample("credit-g"), "c45", test=test).to_dict()


def test_a_test_file(user, tab, tmp_path):
    gx.save(gx.sample("credit-g").take(range(50)), tmp_path / "test.csv")
    user.will_pick_file(tmp_path / "test.csv")
    user.choose(tab.plan_panel.method, "Test file")
    assert user.run().scores.confusion.total == 50


def test_one_tick_overlays_a_second_run_and_names_show_what_differs(user, tab):
    user.run("c45")
    user.run("c45 min_leaf=20")
    user.turn_to_page("Curves")
    tick(user, 1)
    assert [line.name.split(" (")[0] for line in tab.display.view.layers[1:]] == ["c45 min_leaf=2", "c45 min_leaf=20"]
    assert cells(user.turn_to_page("Summary"), 0) == ["c45 min_leaf=20", "c45 min_leaf=2"]


def test_a_run_keeps_its_data_and_can_be_recalled_renamed_and_deleted(user, tab):
    user.run("c45 min_leaf=9")
    user.open_sample("iris")
    user.go_to("Classify")
    user.run("zeror")
    tick(user, 0)
    tick(user, 1)
    assert "This run was made on “credit-g”" in user.sees()
    assert len(cells(user.turn_to_page("Predictions"), 0)) == 1000
    user.trigger("recall")
    assert tab.editor.spec.text() == "c45 min_leaf=9"
    user.trigger("rename-run")
    box = tab.run_list.viewport().focusWidget()
    user.qtbot.keyClicks(box, "<mine>")
    user.qtbot.keyClick(box, Qt.Key.Key_Return)
    user.qtbot.waitUntil(lambda: user.session.runs.all[0].title == "<mine>")
    user.trigger("delete-run")
    assert [run.result.algorithm.name for run in user.session.runs.all] == ["zeror"]


def test_a_run_says_when_the_steps_have_changed_under_it(user, tab):
    user.run()
    user.session.add_step("normalize")
    user.wait()
    assert "have changed since this run" in user.sees()
    user.trigger("undo")
    assert "have changed" not in user.sees()


def test_a_doubt_about_a_new_file_is_brought_into_sight(user, tab, tmp_path):
    (tmp_path / "years.csv").write_text("1955;1956\n242;284\n233;277\n")
    user.drop(tmp_path / "years.csv")
    assert next(note.text for note in user.session.data.notes if note.doubt) in user.sees()


def test_a_confusion_cell_shows_its_rows_ready_to_export(user, tab, tmp_path):
    user.run()
    tab.display.chart.selected.emit(tab.display.view.select(1, 0))
    user.wait()
    user.press("Export", within=tab.result_pane.pages.drawer)
    user.save_as(tmp_path / "rows.csv")
    rows = pd.read_csv(tmp_path / "rows.csv")
    assert (len(rows), set(rows["class"]), set(rows["predicted"])) == (183, {"bad"}, {"good"})


def test_predictions_sort_and_narrow_to_errors(user, tab):
    user.run()
    user.turn_to_page("Predictions")
    box = next(box for box in tab.findChildren(QCheckBox) if box.text() == "Errors only")
    user.click(box, QPoint(8, box.height() // 2))
    assert cells(tab.display, 2) == ["wrong"] * 295
    header = tab.display.table.horizontalHeader()
    user.click(header.viewport(), QPoint(header.sectionViewportPosition(3) + 15, 5))
    shown = [float(text) for text in cells(tab.display, 3)]
    assert shown == sorted(shown)
    assert shown[0] < shown[-1]


def test_a_numeric_class_switches_to_regression(user, tab):
    user.choose(user.window.bars.class_box, "credit_amount")
    assert user.run().algorithm.name == "linear"
    assert "Correlation" in user.sees()
    assert tab.display.view.key == "predicted"
    assert user.turn_to_page("Errors").view.key == "residuals"


def test_a_saved_model_is_loaded_and_predicts_a_file_with_no_class(user, tab, tmp_path):
    gx.save(gx.apply_filters(gx.sample("credit-g").take(range(5)), "remove attributes=class"), tmp_path / "new.csv")
    expected = user.run().model.predict(tmp_path / "new.csv")["predicted"].tolist()
    user.will_pick_file(tmp_path / "m.gxmodel")
    user.press("Save the model")
    user.will_pick_file(tmp_path / "new.csv")
    user.press("Predict a file")
    user.drop(tmp_path / "m.gxmodel")
    from_run, loaded = user.window.findChildren(ModelWindow)
    user.click(loaded.choose)
    assert cells(from_run.pages.display, 0) == cells(loaded.pages.display, 0) == expected


@dataclass(frozen=True, kw_only=True)
class Endless(ZeroR):
    begun = threading.Event()

    def _fit(self, data):
        self.begun.set()
        while not threading.Event().wait(0.005):
            jobs.checkpoint(0.5)


@dataclass(frozen=True, kw_only=True)
class Faulty(ZeroR):
    def _fit(self, data):
        return 1 / 0


def test_stop_ends_a_run_in_the_middle_of_a_fold(user, tab):
    tab.editor.set_algorithm(Endless())
    user.click(tab.start_button, wait=False)
    user.qtbot.waitUntil(lambda: Endless.begun.is_set() and user.window.status.progress.isVisible(), timeout=60_000)
    user.click(user.window.status.stop_button, wait=False)
    assert tab.start_button.isEnabled()
    user.wait()
    assert (user.session.runs.all, user.window.notice.text) == ([], "")


def test_a_fault_in_a_learner_leaves_the_work_open(user, tab):
    user.run()
    errors = []
    user.session.failed.disconnect()
    user.session.failed.connect(errors.append)
    tab.editor.set_algorithm(Faulty())
    user.press("Start")
    assert isinstance(errors[0], Unexpected)
    assert "ZeroDivisionError" in errors[0].details
    assert "70.5%" in user.sees()


def test_a_class_of_two_numbers_is_labels_wherever_it_is_chosen(user, tmp_path, capsys):
    path = tmp_path / "d.csv"
    path.write_text("survived,fare\n" + "".join(f"{int(n % 3 == 0)},{n % 3 * 10 + n / 10}\n" for n in range(30)))
    user.drop(path)
    user.choose(user.window.bars.class_box, "survived")
    user.go_to("Classify")
    run_command(["classify", str(path), "--target", "survived", "--learner", "c45", "--json"])
    by_api = gx.evaluate(gx.load(path, target="survived"), "c45")
    for figures in (user.run().to_dict(), json.loads(capsys.readouterr().out), by_api.to_dict()):
        assert (figures["classes"], figures["confusion"]) == (["0", "1"], by_api.to_dict()["confusion"])


def test_too_many_folds_are_mended_by_a_button(user):
    user.open_sample("knn-points")
    user.go_to("Classify")
    assert not user.tab.start_button.isEnabled()
    user.press("Use leave-one-out")
    assert user.run().plan.method == "loo"


def test_a_loss_matrix_is_typed_into_a_grid_of_the_classes(user):
    user.open_sample("credit-g")
    editor = user.go_to("Classify").editor
    user.pick_algorithm("loss")
    losses = editor.form.editors["losses"]
    assert [[cell.text() for cell in row] for row in losses.cells] == [["0", "1"], ["1", "0"]]
    assert losses.cells[1][0].accessibleName() == "Loss of answering good for bad"
    user.type_into(losses.cells[1][0], "2,5")
    assert editor.algorithm.losses == ((0, 1), (2.5, 0))
    user.type_into(losses.cells[0][1], "x")
    assert not user.tab.start_button.isEnabled()
    user.type_into(losses.cells[0][1], "3")
    # The matrix does not suit three classes, so it is shown as text, to be put right.
    user.open_sample("iris")
    user.go_to("Classify")
    assert (losses.cells, losses.line.isVisible(), losses.line.text()) == ([], True, "0,3;2.5,0")


def test_the_search_prefers_a_title_to_a_description(user):
    user.open_sample("iris")
    editor = user.go_to("Classify").editor
    user.pick_algorithm("neural n")
    assert editor.algorithm.name == "mlp"


def test_rows_keep_their_numbers_when_only_some_are_shown(user):
    user.open_sample("iris")
    user.go_to("Classify")
    result = user.run()
    user.turn_to_page("Predictions")
    user.press("Errors only")
    model = user.tab.display.table.table_model
    wrong = result.predictions.rows[result.predictions.actual != result.predictions.predicted]
    shown = [model.headerData(row, Qt.Orientation.Vertical) for row in range(model.rowCount())]
    assert shown == [str(row + 1) for row in wrong]


def test_compared_runs_say_when_they_were_made_on_other_data(user):
    user.open_sample("iris")
    runs = user.go_to("Classify").run_list
    user.run("c45")
    user.run("zeror")
    runs.select(runs.runs)
    assert "None of these runs" not in user.sees()
    user.open_sample("glass")
    user.go_to("Classify")
    assert "None of these runs" in user.sees()


def test_a_chart_is_copied_white_from_the_dark_theme(user):
    user.open_sample("iris")
    user.go_to("Classify")
    user.run()
    user.turn_to_page("Model")
    user.session.set_theme("dark")
    user.trigger("copy-view")
    user.session.set_theme("light")
    assert QGuiApplication.clipboard().image().pixelColor(1, 1).name() == "#ffffff"
    QGuiApplication.clipboard().clear()


def test_a_network_is_drawn_while_it_trains(user):
    user.open_sample("diabetes")
    tab = user.go_to("Classify")
    user.type_into(tab.editor.spec, "mlp epochs=1000000")
    user.click(tab.start_button, wait=False)
    page = tab.result_pane.pages.main

    def epochs_drawn():
        return page.displays[1].view.layers[0].x[-1] if len(page.displays) == 2 else 0

    user.qtbot.waitUntil(lambda: epochs_drawn() > 0, timeout=PATIENCE)
    diagram, first_epochs, first_weights = page.display, epochs_drawn(), page.display.view.weights[0].copy()
    user.qtbot.waitUntil(lambda: epochs_drawn() > first_epochs, timeout=PATIENCE)
    assert page.display is diagram
    assert (diagram.view.weights[0] != first_weights).any()
    user.click(tab.stop_button)
    assert "Press Start" in user.sees()


def test_a_summary_keeps_together_in_a_large_window(user):
    user.open_sample("iris")
    pane = user.go_to("Classify").result_pane
    user.run()

    def places():
        user.qtbot.wait(20)
        kappa = next(label for label in pane.findChildren(QLabel) if label.text() == "Kappa")
        return [widget.mapTo(pane, QPoint()) for widget in (kappa, *pane.pages.main.displays)]

    before = places()
    user.window.resize(1900, 1100)
    assert places() == before


def test_leaving_a_page_stops_its_work(user, monkeypatch):
    def endless(*arguments):
        while True:
            jobs.checkpoint()
            time.sleep(0.005)

    monkeypatch.setattr("galaxy_gui.gui.tabs.classify.studies_page.sweep", endless)
    user.open_sample("iris")
    tab = user.go_to("Classify")
    user.run()
    tab.turn_to("studies")
    assert [task.title for task in user.session.jobs.titled] == ["Running the study"]
    tab.turn_to("summary")
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    user.wait()
    assert not user.session.jobs.titled
