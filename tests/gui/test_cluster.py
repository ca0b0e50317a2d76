import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, Qt

import galaxy_gui as gx
from galaxy_gui.core.runtime.shell import shell_word
from galaxy_gui.gui.tabs.cluster.names_dialog import NamesDialog
from galaxy_gui.workspace.scripts import command_script


def test_three_clusters_are_plotted_in_two_clicks_and_every_page_opens(user):
    user.open_sample("iris")
    tab = user.go_to("Cluster")
    result = user.run()
    assert (user.clicks, tab.display.view.key, sorted(result.to_dict()["sizes"])) == (2, "clusters", [39, 50, 61])
    titles = ("Centres", "Classes", "Silhouettes", "Choose k", "Rows")
    assert [user.turn_to_page(title).view.key for title in titles] == [
        "sizes",
        "classes",
        "silhouettes",
        "elbow",
        "rows",
    ]


def test_the_courses_iterations_can_be_stepped_through(user):
    user.open_sample("kmeans-points")
    user.go_to("Cluster")
    user.run("kmeans centres=1,1;2.5,2.5")
    user.turn_to_page("Working")
    for expected in (
        "(2 + 2 + 4 + 5 + 6) / 5 = 3.8",
        "(2 + 4 + 5 + 6) / 4 = 4.25",
        "(4 + 5 + 6) / 3 = 5",
        "work is done",
    ):
        user.press("Step")
        assert expected in user.sees()
    user.press("Back")
    assert "Iteration 3" in user.sees()


def test_dragging_the_cut_regroups_the_run(user):
    user.open_sample("iris")
    tab = user.go_to("Cluster")
    user.run("hierarchical")
    chart = user.turn_to_page("Dendrogram").chart
    chart.grab()
    drawing, canvas = chart.drawing, chart.canvas.viewport()
    x, left = round(drawing.area.center().x()), Qt.MouseButton.LeftButton
    start, end = QPoint(x, round(drawing.cut_y())), QPoint(x, round(float(drawing.axes.y_pixels(5.0))))
    user.qtbot.mousePress(canvas, left, pos=start)
    for at in ((start + end) / 2, end):
        # pyqtgraph drops moves that come less than 10 ms apart.
        user.qtbot.wait(15)
        user.qtbot.mouseMove(canvas, at)
    user.qtbot.mouseRelease(canvas, left, pos=end)
    user.wait()
    (run,) = tab.run_list.runs
    assert run.result.to_dict()["sizes"] == [50, 100]
    assert tab.result_pane.results[0] is run.result
    assert (tab.editor.algorithm.k, tab.run_list.names[run], tab.display.view.key) == (
        2,
        "hierarchical k=2",
        "dendrogram",
    )


def test_the_clusters_become_a_column_by_a_step_that_can_be_undone(user):
    user.open_sample("cpu")
    tab = user.go_to("Cluster")
    assert not tab.add_button.isEnabled()
    result = user.run()
    user.press("Add as column")
    assert user.session.data.column("cluster").tolist() == result.labels.tolist()
    assert not tab.add_button.isEnabled()
    user.session.undo()
    assert tab.add_button.isEnabled()
    user.open_sample("iris")
    assert "The data has changed" in tab.add_button.toolTip()


def test_use_training_set_gives_wekas_key(user):
    user.open_sample("iris")
    tab = user.go_to("Cluster")
    tab.mode_panel.modes.setCurrentText("Use training set")
    assert round(user.run("SimpleKMeans").partition.sse, 2) == 62.14
    tab.mode_panel.modes.setCurrentText("Percentage split")
    assert user.run().test.sizes.sum() == 51
    assert user.turn_to_page("Test").view.key == "test"
    tab.mode_panel.modes.setCurrentText("Supplied test set")
    assert not tab.start_button.isEnabled()
    tab.mode_panel.modes.setCurrentText("Classes to clusters evaluation")
    assert user.run().agreement.right == 100


def test_leaving_out_what_decides_the_clusters_and_naming_them(user, tmp_path):
    age, spend = np.random.default_rng(0).uniform(20, 70, (2, 100))
    gx.save(gx.load(pd.DataFrame({"sex": ["f", "m"] * 50, "age": age, "spend": spend})), tmp_path / "mall.csv")
    user.drop(tmp_path / "mall.csv")
    tab = user.go_to("Cluster")
    user.run("kmeans k=4 use_class=yes")
    user.press("Leave it out")
    assert tab.result_pane.results[0].algorithm.ignore == ("sex",)
    user.click(tab.name_button)
    dialog = tab.findChild(NamesDialog)
    for line in dialog.lines[:2]:
        user.type_into(line, "Big & old")
    user.press("Apply", dialog)
    assert "is taken" in user.sees(dialog)
    user.type_into(dialog.lines[1], "Rest")
    user.press("Apply", dialog)
    assert tab.display.view.layers[0].group_names == ("Big & old", "Rest", "cluster3", "cluster4")
    assert "--names " + shell_word('"Big & old",Rest,"",""') in command_script(tab.run_list.selected_runs)
    user.session.undo()
    user.wait()
    assert user.session.runs.all[-1].result.names[0] == "cluster1"
