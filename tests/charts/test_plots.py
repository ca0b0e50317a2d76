from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QScrollArea

from galaxy_gui.charts.plots.scale import Scale
from galaxy_gui.charts.primitives import channels
from galaxy_gui.charts.theme import class_colour
from galaxy_gui.core.views import Axis, Bars, Line, PlotGrid, Points, Regions
from tests.charts import samples


def share_in_colour(picture, code):
    """Of the pixels that are this colour at half strength or more, on white."""
    ink, wanted = 255.0 - samples.pixels(picture), 255.0 - channels([class_colour(code)])[0]
    strength = ink @ wanted / (wanted @ wanted)
    return ((np.abs(ink - strength[..., None] * wanted).max(axis=2) < 12) & (strength > 0.5)).mean()


def tick_texts(axis, *values):
    return [text for _, text in Scale.around(axis, [np.array(values, float)], upright=False).ticks(0, 1, 600, 100)]


def test_ticks_read_as_the_values_do(qapp):
    assert tick_texts(Axis("", (0, 1))) == ["0.0", "0.2", "0.4", "0.6", "0.8", "1.0"]
    assert tick_texts(Axis(""), 0, 2) == ["0", "1", "2"]
    assert tick_texts(Axis(""), 1e9 + 0.1, 1e9 + 0.3)[0] == "1000000000.10"
    assert tick_texts(Axis(""), 0, 4e-12) == ["0", "1e-12", "2e-12", "3e-12", "4e-12"]
    assert tick_texts(Axis(""), 0, 2e6) == ["0", "0.5M", "1M", "1.5M", "2M"]
    assert tick_texts(Axis(""), 20_001, 20_003) == ["20001", "20002", "20003"]
    assert tick_texts(Axis("", logarithmic=True), -1, 0, 1, 1000) == ["1", "10", "100", "1000"]
    assert "2020" in tick_texts(Axis("", dates=True), 1.5e9, 1.7e9)


@given(st.floats(), st.floats(), st.booleans(), st.booleans())
def test_ticks_differ_and_lie_on_the_axis(qapp, one, other, logarithmic, dates):
    axis = Axis("", logarithmic=logarithmic, dates=dates and not logarithmic)
    scale = Scale.around(axis, [np.array([one, other])], upright=False)
    ticks = scale.ticks(0, 1, 600, 60)
    assert len({text for _, text in ticks}) == len(ticks) < 60
    assert all(-0.01 < scale.shares(value) < 1.01 for value, _ in ticks)


def test_a_box_selects_the_points_in_it(use):
    points = Points(x=np.array([1, 2, 3, np.nan, 9.0]), y=np.array([1, 5, 6, 5, 9.0]), row_ids=np.arange(5) + 10)
    user = use(samples.plot(points))
    user.drag(user.point(4, 4), user.point(1.5, 8))
    user.click(user.point(9, 9))
    assert [selection.row_ids.tolist() for selection in user.selected] == [[11, 12], [14]]
    assert user.drawing.tip(user.point(3, 6)) == "width: 3\nheight: 6"


def test_a_jittered_point_tells_its_true_value(use):
    user = use(samples.plot(Points(x=np.array([2.13]), y=np.array([5.0]), describe=lambda point: "width: 2")))
    assert user.drawing.tip(user.point(2.13, 5)) == "width: 2\nheight: 5"


def test_a_curve_tells_its_nearest_point(use):
    user = use(samples.roc())
    assert user.drawing.tip(user.point(0.6, 0.96)) == "ill\nFP rate: 0.5\nTP rate: 0.95"


def test_a_bar_gives_its_counts_and_its_rows(use):
    bars = Bars(
        centres=np.array([1, 3.0]), heights=np.array([[1, 2], [3, 4.0]]), width=2, names=("a", "b"), select=samples.pick
    )
    user = use(samples.plot(replace(bars, describe=["under 2", "2 to 4"].__getitem__)))
    assert user.drawing.tip(user.point(3, 1)) == "2 to 4\nheight: 6\na: 2\nb: 4"
    for height, code in ((1, 0), (5, 1)):
        assert user.look().pixelColor(user.point(3, height).toPoint()).name() == class_colour(code)
    user.click(user.point(3, 1))
    assert user.selected[0].row_ids.tolist() == [1]


@pytest.mark.parametrize("inverted", [False, True])
def test_regions_lie_where_their_values_say(use, inverted):
    regions = Regions(values=np.array([[0, 1], [0, 0]]).repeat(20, 0).repeat(20, 1), names=("no", "yes"))
    user = use(samples.plot(regions, x=Axis("x", (0, 2)), y=Axis("y", (0, 2), inverted=inverted)))
    for x, y, answer in ((0.4, 1.6, "yes"), (0.4, 0.4, "no"), (1.6, 1.6, "no")):
        colour = user.look().pixelColor(user.point(x, y).toPoint())
        assert (colour.red() > colour.blue()) == (answer == "yes")
        assert user.drawing.tip(user.point(x, y)).endswith(answer)


@pytest.mark.parametrize("rare", [0, 1])
def test_a_rare_class_shows_through_a_crowd(use, rare):
    x, y = np.random.default_rng(0).random((2, 300_000))
    groups = np.sort(np.where(np.arange(len(x)) < 3000, rare, 1 - rare))
    picture = use(samples.plot(Points(x=x, y=y, groups=groups))).look()
    assert share_in_colour(picture, rare) > 0.02
    assert share_in_colour(picture, 1 - rare) > 0.2


@pytest.mark.parametrize("copies", [1, 50_000])
def test_points_on_one_spot_make_a_larger_dot_sliced_by_class(use, copies):
    x, groups = np.repeat([0.0, 0, 0, 0, 1], copies), np.repeat([0, 0, 0, 1, 2], copies)
    user = use(samples.plot(Points(x=x, y=x, groups=groups)))
    most, some, lone = (share_in_colour(user.look(), code) for code in range(3))
    assert most / some == pytest.approx(3, rel=0.3)
    assert (most + some) / lone == pytest.approx(4, rel=0.3)
    assert user.drawing.tip(user.point(0, 0)).endswith(f"{4 * copies:,} points lie here")


def test_a_spot_that_a_sample_misses_is_still_drawn(use):
    x = np.zeros(100_000)
    x[12_345] = 1
    assert share_in_colour(use(samples.plot(Points(x=x, y=x, groups=x.astype(int)))).look(), 1) > 0


def test_regions_of_categories_have_sharp_borders(use):
    regions = Regions(values=np.array([[0], [1]]), names=("no", "yes"))
    user = use(samples.plot(regions, x=Axis("x", (-0.5, 1.5), ("p", "q")), y=Axis("y", (-0.5, 0.5), ("r",))))
    middle, near_border = (user.look().pixelColor(user.point(x, 0).toPoint()) for x in (0, 0.47))
    assert middle == near_border


def test_labels_that_are_cut_short_can_be_told_apart(use):
    labels = samples.names("a long name that is the same in all but its number", 8)
    bars = Bars(centres=np.arange(8.0), heights=np.eye(8), names=labels)
    user = use(samples.plot(bars, x=Axis("x", labels=labels)))
    assert len({lines for _, lines in user.drawing.axes._x_ticks}) == 8
    assert user.drawing.tip(QPointF(40, 44)) == ""


def test_every_bar_of_a_long_ranking_is_named(use):
    bars = Bars(centres=np.arange(30.0), heights=np.ones((1, 30)), horizontal=True)
    view = samples.plot(bars, y=Axis("", labels=samples.names("input", 30)), caption="The top 30.")
    assert len(use(view).drawing.axes._y_ticks) == 30


def test_a_web_of_links_does_not_hide_its_points(use):
    points = samples.clouds(300)
    x, y = (np.c_[side, np.roll(side, 1), np.full(300, np.nan)].ravel() for side in (points.x, points.y))
    alone, linked = (use(samples.plot(points, *more)).look() for more in ((), (Line(x=x, y=y),)))
    assert share_in_colour(linked, 1) > 0.7 * share_in_colour(alone, 1)


def test_one_spike_in_a_million_points_is_drawn(use):
    y = np.zeros(1_000_000)
    y[654_321] = 1
    user = use(samples.plot(Line(x=np.arange(len(y), dtype=float), y=y, colour=0)))
    assert share_in_colour(user.look().copy(user.point(654_321, 0.9).toPoint().x() - 3, 100, 6, 20), 0) > 0.1


def test_zoom_and_pan_outlast_a_new_view_until_fit(use):
    user = use(samples.walk(100))
    at = user.point(30, 0)
    user.wheel(at, 3)
    assert user.point(30, 0).x() == pytest.approx(at.x(), abs=8)
    zoomed = user.point(30, 0).x()
    user.drag(QPointF(400, 200), QPointF(300, 200))
    assert user.point(30, 0).x() == pytest.approx(zoomed - 100, abs=2)
    user.chart.set_view(samples.walk(1000))
    user.look()
    assert user.point(30, 0).x() == pytest.approx(zoomed - 100, abs=2)
    user.chart.fit()
    user.look()
    assert user.point(999, 0).x() < user.drawing.area.right()


def test_shift_pans_where_a_drag_would_select(use):
    user = use(samples.plot(samples.clouds()))
    user.press("Plus", "Plus")
    before = user.point(0, 0)
    user.drag(QPointF(300, 200), QPointF(340, 200), Qt.KeyboardModifier.ShiftModifier)
    assert (user.point(0, 0) - before).x() == pytest.approx(40, abs=2)
    assert user.selected == []


def test_the_threshold_moves_its_matrix(use):
    user = use(samples.roc())
    assert user.drawing.area.width() == user.drawing.area.height()
    assert user.drawing.handle.matrix() == [[32, 8], [12, 48]]
    user.drag(user.point(0.2, 0.8), user.point(0.55, 0.9))
    assert user.drawing.handle.matrix() == [[38, 2], [30, 30]]
    user.press("Left", "Left")
    assert (user.drawing.handle.cutoff, user.drawing.handle.matrix()) == (0.9, [[20, 20], [3, 57]])


def test_the_threshold_opens_where_the_model_decides(use):
    view = samples.roc()
    assert use(replace(view, threshold=replace(view.threshold, own=3))).drawing.handle.cutoff == 0.3


def test_a_square_plot_lists_all_its_curves_beside_it(use):
    lines = [Line(x=np.arange(2.0), y=np.arange(2.0), name=name) for name in samples.names("curve", 26)]
    user = use(samples.plot(*lines, square=True))
    assert user.drawing.area.height() > 340
    assert user.drawing.tip(QPointF(user.drawing.body.right() + 30, 60)) == ""


def test_the_wheel_scrolls_a_page_until_the_chart_is_clicked(use, qtbot):
    user, page = use(samples.walk()), QScrollArea()
    page.setWidget(user.chart)
    page.resize(720, 200)
    with qtbot.waitActive(page):
        page.show()
    page.setFocus()
    user.wheel(QPointF(300, 100), 1)
    assert user.drawing.window.width() == 1
    user.click(QPointF(300, 100))
    user.wheel(QPointF(300, 100), 1)
    assert user.drawing.window.width() < 1
    page.takeWidget()


def test_a_hundred_classes_leave_room_for_the_data(use):
    user = use(samples.plot(samples.clouds(1000, 100)))
    assert user.drawing.area.height() > 300
    assert user.drawing.tip(QPointF(40, 44)).endswith("class 100")


def test_a_confusion_cell_is_picked_by_mouse_or_keys(use):
    user = use(replace(samples.heatmap(2), values=np.array([[6, 2], [1, 3.0]])))
    at = user.drawing.cell_box(0, 1).center()
    assert user.drawing.tip(at) == "Actual: class 1\nPredicted: class 2\n2 (25.0% of this row)"
    user.click(at)
    user.press("Down", "Left", "Return")
    assert [selection.row_ids.tolist() for selection in user.selected] == [[0, 1], [1, 0]]


def test_one_mistake_among_a_thousand_classes_is_visible(use):
    values = np.eye(1000)
    values[101, 803] = 1
    user = use(replace(samples.heatmap(1000), values=values))
    at = user.drawing.cell_box(101, 803).center().toPoint()
    near = samples.pixels(user.look().copy(at.x() - 3, at.y() - 3, 7, 7))
    assert (near[..., 0] - near[..., 1]).max() > 100


def test_a_grid_scrolls_picks_and_enlarges(use):
    user = use(samples.grid(200))
    grid = user.drawing
    user.wheel(QPointF(300, 200), -200)
    assert grid.body.contains(grid.cell_box(199).center())
    user.click(grid.plot(199).area.center() + QPointF(3, 0))
    assert user.selected[0].row_ids.tolist() == [7]
    user.double_click(grid.cell_box(199).center())
    assert grid.enlarged == 199
    user.wheel(QPointF(300, 200), 2)
    assert grid.plot(199).window.width() < 0.8
    user.press("Escape")
    assert grid.enlarged is None


def test_a_scatter_matrix_lines_its_plots_up(use):
    user = use(samples.scatter_matrix(3))
    areas = [user.drawing.plot(index).area for index in range(9)]
    assert len({area.size().toTuple() for area in areas}) == 1
    assert len({area.left() for area in areas}) == len({area.top() for area in areas}) == 3


def test_the_arrows_go_from_bar_to_bar(use):
    user = use(samples.histogram(bins=3))
    user.press("Right", "Right", "Right", "Right", "Left")
    assert [int(selection.row_ids[0]) for selection in user.selected] == [0, 1, 2, 2, 1]


def test_the_arrows_reach_every_point_from_left_to_right(use):
    points = Points(x=np.array([2, 1, 1, np.nan, 1]), y=np.array([0.0, 5, 3, 1, 3]), row_ids=np.arange(5))
    user = use(samples.plot(points))
    user.press("Right", "Right", "Right", "Right", "Left")
    assert [selection.row_ids.tolist() for selection in user.selected] == [[2, 4], [1], [0], [0], [1]]


def test_a_legend_names_what_the_colours_stand_for(use):
    view = replace(samples.histogram(classes=2), legend_title="Survived")
    keys = use(view).drawing.legend_items()
    assert [key.name for key in keys] == ["Survived:", *view.layers[0].names]


def test_a_scatter_matrix_names_its_categories(use):
    labels, points = ("sunny", "overcast", "rainy"), Points(x=np.arange(3.0), y=np.arange(3.0))
    axes = [Axis(name, labels=labels) for name in "abcde"]
    plots = tuple(samples.plot(points, x=x, y=y) for y in axes for x in axes)
    user = use(PlotGrid(key="matrix", title="Matrix", plots=plots, columns=5))
    corner = user.drawing.plot(20).axes
    assert tuple(text for _, (text,) in corner._x_ticks) == tuple(text for _, text in corner._y_ticks) == labels


def test_predicted_and_actual_numbers_share_one_colour_scale(use):
    points = Points(x=np.zeros(2), y=np.arange(2.0), shades=np.array([5.0, 50]), shade_title="price")
    view = samples.plot(Regions(values=np.array([[-10.0, 40]])), points, x=Axis("x", (0, 1)), y=Axis("y", (0, 1)))
    keys = use(view).drawing.legend_items()
    assert [(key.low, key.high) for key in keys] == [(5, 50)]


@pytest.mark.parametrize("days", [3, 40, 600, 9000])
def test_date_ticks_keep_their_distance(qapp, days):
    scale = Scale(Axis("day", dates=True), 1.7e9, 1.7e9 + days * 86_400)
    assert 1 <= len(scale.ticks(0, 1, 150, 26)) <= 6
