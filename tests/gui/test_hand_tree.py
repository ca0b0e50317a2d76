from PySide6.QtCore import QPoint, Qt

import galaxy_gui as gx
from galaxy_gui.charts.tree.outline import Item
from galaxy_gui.gui.tabs.classify.hand_tree.split_panel import SplitPanel


def open_builder(user, sample):
    user.open_sample(sample)
    tab = user.go_to("Classify")
    assert not tab.hand_tree.isVisible()
    user.pick_algorithm("UserClassifier")
    user.press("Build the tree…")
    return tab.hand_tree.builder


def on_plot(builder, x, y):
    builder.grab()
    axes = builder.panel.drawing.axes
    return QPoint(round(float(axes.x_pixels(x))), round(float(axes.y_pixels(y))))


def test_a_plot_that_is_still_blank_proposes_no_split(user):
    panel, proposed = SplitPanel(user.session, gx.sample("iris").schema), []
    panel.drawing.proposed.connect(proposed.append)
    panel.grab()
    panel.drawing.click(centre := panel.drawing.area.center(), False)
    assert (proposed, panel.drawing.grab(centre)) == ([], None)


def test_splitting_moving_the_threshold_pruning_and_undoing(user):
    builder = open_builder(user, "iris")
    panel = builder.panel
    assert (panel.test.text(), panel.figures.text()) == ("petallength <= 1.9", "Gain 0.9183, gain ratio 1.0000")
    user.press("Split", builder)
    assert builder.place.text() == "The node where petallength > 1.9"
    user.click(panel.chart.canvas.viewport(), on_plot(builder, 1.35, 5))
    assert panel.split.names == ("petalwidth",)
    assert 1.3 < panel.split.threshold < 1.4
    user.type_into(panel.test, "petalwidth <= 1.75")
    user.press("Split", builder)
    assert builder.score.text() == "96.0%"
    chart = builder.tree.display.chart
    builder.grab()
    root = chart.drawing.to_pixels().map(chart.drawing.cards.box(chart.drawing.cards.index[Item(0)]).center())
    user.click(chart.canvas.viewport(), root.toPoint())
    user.press("Make it a leaf", builder)
    assert builder.score.text() == "33.3%"
    user.click(builder.undo_button)
    assert builder.score.text() == "96.0%"
    builder.close()
    user.wait()
    (result,) = user.tab.result_pane.results
    assert result.algorithm.splits == (("petallength <= 1.9",), ("no", "petalwidth <= 1.75"))
    assert "rows in sight" in user.sees()


def test_drawing_a_region_and_letting_c45_finish(user):
    builder = open_builder(user, "iris")
    viewport = builder.panel.chart.canvas.viewport()
    first, *others = (on_plot(builder, x, y) for x, y in [(0.9, 0.05), (2.5, 0.05), (2.5, 0.9), (0.9, 0.9)])
    user.qtbot.mousePress(viewport, Qt.MouseButton.LeftButton, pos=first)
    for point in others:
        user.qtbot.wait(20)
        user.qtbot.mouseMove(viewport, point)
    user.qtbot.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=others[-1])
    user.wait()
    assert builder.panel.details[0].text() == "yes: 50 Iris-setosa"
    user.press("Split", builder)
    user.press("Let C4.5 finish", builder)
    user.press("Test the tree", builder)
    (result,) = user.tab.result_pane.results
    assert result.algorithm.splits[1] == ("no", "c45")
    assert result.to_dict()["accuracy"] > 0.92
    user.open_sample("weather.nominal")
    assert user.tab.hand_tree.builder is None
