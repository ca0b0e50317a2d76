from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt

import galaxy_gui as gx
from galaxy_gui.charts.text import LEGIBLE
from galaxy_gui.charts.theme import LIGHT
from galaxy_gui.charts.tree.cards import Cards
from galaxy_gui.charts.tree.drawing import TreeDrawing
from galaxy_gui.charts.tree.layout import TreeLayouter, fitted
from galaxy_gui.charts.tree.outline import ALL, Item, Outline
from tests.charts import samples
from tests.helpers import table

WORDS = ("x", "age", "other_payment_plans", *samples.AWKWARD)


def overlaps(cards):
    """Pairs of cards, edge labels and fold buttons that overlap, apart from a card and its own button."""
    layout = cards.layout
    handles = [(index, box) for index in range(len(layout.items)) if (box := cards.handle(index))]
    labelled = [index for index, card in enumerate(layout.cards) if card.label]
    buttons = np.array([box.getCoords() for _, box in handles]).reshape(-1, 4)
    left, top, right, bottom = np.vstack([layout.boxes, layout.label_boxes[labelled], buttons]).T
    owners = np.array([*range(len(layout.items)), *(-index - 1 for index in labelled), *(at for at, _ in handles)])
    apart = (right[:, None] <= left) | (left[:, None] >= right) | (bottom[:, None] <= top) | (top[:, None] >= bottom)
    assert QRectF(QPointF(), layout.size).contains(
        QRectF(QPointF(left.min(), top.min()), QPointF(right.max(), bottom.max()))
    )
    return np.argwhere(~apart & (owners[:, None] != owners)).tolist()


def accounted_for(cards):
    return sum(
        cards.folded_count(item)
        if cards.outline.is_other_branches(item)
        else len(item.members) or 1 + (cards.folded_count(item) or 0)
        for item in cards.layout.items
    )


def card(user, node):
    return user.drawing.to_pixels().mapRect(user.drawing.cards.box(user.drawing.cards.index[Item(node)])).center()


def button(user, item):
    return user.drawing.to_pixels().mapRect(user.drawing.cards.handle(user.drawing.cards.index[item])).center()


@given(st.integers(0, 10**6), st.integers(1, 150), st.integers(2, 12), st.booleans(), st.floats(0.5, 1))
def test_nothing_overlaps_however_a_tree_is_folded(qapp, seed, nodes, widest, sideways, share):
    outline, random = Outline(samples.tree(nodes, seed, widest, words=WORDS)), np.random.default_rng(seed)
    planner = TreeLayouter(outline, sideways, {})
    for node in outline.to_depth(ALL):
        if random.random() < share:
            planner.unfold(node, int(random.integers(2, 12)))
            planner.shown(), planner.scale_in(QSizeF(1, 1))
    cards = Cards(outline, planner.layout(QSizeF(*random.integers(200, 3000, 2).tolist())), planner.opened, False)
    assert overlaps(cards) == []
    assert accounted_for(cards) == len(outline.parents)


@pytest.mark.parametrize("sideways", [False, True])
def test_long_crooked_chains_side_by_side_stay_apart(qapp, sideways):
    parents, tips = [-1, 0, 0], [1, 2]
    for _ in range(60):
        for side, tip in enumerate(tips):
            tips[side] = len(parents) + 1 - side
            parents += [tip, tip]
    outline = Outline(samples.tree_of(parents, empty=0))
    planner = TreeLayouter(outline, sideways, outline.to_depth(ALL))
    assert overlaps(Cards(outline, planner.layout(), planner.opened, False)) == []


def test_a_larger_pane_shows_more_and_stays_legible(qapp):
    outline, rooms = Outline(samples.tree(2000)), (QSizeF(400, 250), QSizeF(690, 400), QSizeF(1600, 900))
    planners = [fitted(outline, room, None) for room in rooms]
    assert all(planner.scale_in(room) >= LEGIBLE for planner, room in zip(planners, rooms, strict=True))
    assert planners[0].shown() < planners[1].shown() < planners[2].shown()


@pytest.mark.parametrize(("name", "nodes"), [("credit-g", 140), ("letter", 2451)])
def test_classic_trees_open_legible(use, shared, name, nodes):
    view = gx.evaluate(gx.load(shared / "data/arff" / f"{name}.arff"), "c45", test="train").view("tree")
    tree = use(view).drawing
    assert tree.scale >= LEGIBLE
    assert len(tree.cards.layout.items) >= 20
    assert (overlaps(tree.cards), accounted_for(tree.cards)) == ([], nodes)
    assert tree.map_box() is None


def test_a_click_picks_and_the_button_folds(use):
    user = use(samples.tree_of([-1, 0, 0, 1, 1], empty=0))
    user.click(card(user, 1))
    assert (user.explained, user.selected[0].row_ids.tolist()) == ([1], [1])
    user.click(button(user, Item(1)))
    assert user.drawing.cards.layout.items == [Item(0), Item(1), Item(2)]
    assert user.drawing.cards.folded_count(Item(1)) == 2
    user.click(button(user, Item(1)))
    assert len(user.drawing.cards.layout.items) == 5
    assert len(user.selected) == 1


def test_a_picked_node_stays_in_view_while_the_pane_shrinks(use):
    user = use(samples.tree(300, empty=0))
    items, scale = user.drawing.cards.layout.items, user.drawing.scale
    user.click(card(user, items[-1].node))
    for height in (200, 440):
        user.chart.resize(690, height)
        user.look()
        assert (user.drawing.cards.layout.items, user.drawing.scale) == (items, scale)
        assert user.drawing.area.contains(card(user, items[-1].node))
    assert user.drawing.is_fitted


def test_hover_gives_the_path_as_a_rule(use):
    view = replace(
        samples.tree_of([-1, 0, 0, 1, 1], classes=2),
        labels=["age", "balance", "class 1", "class 2", "class 1"],
        branches=["", "<= 30", "> 30", "= <0", "= a&b"],
        counts=np.array([[6, 4], [3, 4], [3, 0], [1, 3], [2, 1.0]]),
    )
    user = use(view)
    expected = (
        "If age <= 30\nand balance = <0\nthen kind = class 2\n\n"
        "Rows: 4 (40.0% of all)\nclass 2: 3 (75%)\nclass 1: 1 (25%)"
    )
    assert user.drawing.tip(card(user, 3)) == expected


def test_a_long_name_is_wrapped_on_its_card_and_whole_on_hover(use):
    name = "share of the household's income that goes on rent, heating and other fixed costs " * 3
    view = replace(samples.tree_of([-1, 0, 0], classes=2), labels=[name.strip(), "class 1", "class 2"])
    user = use(view)
    assert len(user.drawing.cards.layout.cards[0].lines) > 1
    assert name.strip() in " ".join(user.drawing.tip(card(user, 0)).split())


def test_empty_branches_are_gathered(use):
    view = replace(samples.tree_of([-1, 0, 0, 0, 0], classes=1), counts=np.array([[5], [0], [5], [0], [0.0]]))
    assert use(view).drawing.cards.layout.items == [Item(0), Item(2), Item(0, (1, 3, 4))]


def test_the_keyboard_walks_folds_and_picks(use):
    user = use(samples.tree_of([-1, 0, 0, 2, 2], empty=0))
    user.press("Down", "Down", "Right", "Space")
    assert Item(3) not in user.drawing.cards.index
    user.press("Down", "Right", "Return", "Up", "Return")
    assert user.explained == [4, 2]


def test_depth_refits_after_panning(use):
    user = use(samples.tree(300))
    user.wheel(QPointF(100, 100), 4)
    user.drag(QPointF(20, 60), QPointF(300, 300))
    assert user.drawing.map_box() is not None
    user.chart.controls().levels.setValue(2)
    user.look()
    assert max(user.drawing.outline.depths[item.node] for item in user.drawing.cards.layout.items) == 2
    assert user.drawing.map_box() is None


def test_the_wheel_zooms_about_the_pointer_and_the_map_pans(use):
    user = use(samples.tree(300))
    at = QPointF(300, 200)
    before, scale = user.drawing.to_plane(at), user.drawing.scale
    user.wheel(at, 3)
    assert user.drawing.scale > 1.5 * scale
    assert (user.drawing.to_plane(at) - before).manhattanLength() < 2
    user.click(user.drawing.map_box().bottomRight() - QPointF(8, 8))
    assert user.drawing.window.center().x() > 0.75 * user.drawing.size().width()


def test_left_to_right_puts_children_to_the_right(use):
    user = use(samples.tree_of([-1, 0, 0], empty=0))
    user.chart.controls().sideways.trigger()
    user.look()
    assert card(user, 0).x() < card(user, 1).x()
    assert card(user, 1).y() < card(user, 0).y() < card(user, 2).y()


@pytest.mark.parametrize(
    "parents", [[-1] + [0] * 3000, [-1] + [2 * (at // 2) for at in range(4000)]], ids=["wide", "deep"]
)
def test_search_reaches_any_node(use, qtbot, parents):
    view = samples.tree_of(parents, empty=0)
    user = use(replace(view, branches=[*view.branches[:-1], "= Needle"]))
    assert user.drawing.scale >= LEGIBLE
    controls = user.chart.controls()
    qtbot.keyClicks(controls.search, "needle")
    qtbot.keyClick(controls.search, Qt.Key.Key_Return)
    user.look()
    assert controls.matches.text() == "1 of 1"
    assert user.drawing.area.contains(card(user, len(parents) - 1))
    assert user.drawing.scale > 0.7


def test_a_wide_split_shows_its_heaviest_branches_and_more_on_request(use):
    view = samples.tree_of([-1] + [0] * 500, empty=0)
    user = use(view)
    *shown, rest = user.drawing.cards.layout.items[1:]
    weights = view.counts.sum(axis=1)
    assert min(weights[item.node] for item in shown) >= weights[list(rest.members)].max()
    user.click(button(user, rest))
    assert len(user.drawing.cards.layout.items) > 2 * len(shown)


def test_export_draws_the_part_shown_or_the_whole(use, tmp_path):
    view = samples.tree(200, empty=0)
    user, path = use(replace(view, branches=[*view.branches[:-1], "= needle"])), tmp_path / "tree.svg"
    user.chart.export(path)
    assert "needle" not in path.read_text()
    user.chart.controls().whole.trigger()
    user.chart.export(path)
    assert "needle" in path.read_text()


def test_a_large_tree_unfolds_over_several_turns_and_a_later_choice_wins(use, qtbot):
    user = use(samples.tree(3000))
    drawing, everything = (
        user.drawing,
        TreeLayouter(user.drawing.outline, False, user.drawing.outline.to_depth(ALL)).shown(),
    )
    drawing.set_depth(drawing.outline.depth)
    assert not drawing.is_complete
    qtbot.waitUntil(lambda: drawing.is_complete)
    user.look()
    assert len(drawing.cards.index) == everything
    drawing.set_depth(drawing.outline.depth)
    drawing.set_depth(1)
    qtbot.wait(20)
    user.look()
    assert list(drawing.planner.opened) == [0]


@pytest.mark.parametrize("branch", ["<= 1000000000.007422", "> -1.59064023132e-12"])
def test_a_number_on_an_edge_is_not_broken(use, branch):
    view = replace(samples.tree_of([-1, 0, 0], empty=0), branches=["", branch, branch])
    (line,) = use(view).drawing.cards.layout.cards[1].label
    assert line.split()[1] == branch.split()[1]


@given(st.lists(st.floats(0, 1, exclude_max=True), max_size=60))
def test_depths_and_sizes_agree_with_the_paths(choices):
    outline = Outline(samples.tree_of([-1, *(int(share * (at + 1)) for at, share in enumerate(choices))]))
    paths = [outline.path(node) for node in range(len(choices) + 1)]
    for node, path in enumerate(paths):
        assert outline.depths[node] == len(path) - 1
        assert outline.descendants[node] == sum(node in other for other in paths) - 1
        assert outline.children(node) == [other[-1] for other in paths if other[-2:-1] == [node]]


def test_the_card_of_further_branches_has_their_rows_and_those_with_no_value(use):
    shops = [f"shop {number}" for number in range(80) for _ in range(4 + number % 5)] + [None] * 3
    data = table(shop=shops, y=["a" if shop is None or shop[-1] in "02468" else "b" for shop in shops])
    user = use(gx.evaluate(data, "c45 pruning=none", test="train").view("tree"))
    cards, view = user.drawing.cards, user.drawing.view
    rest = next(item for item in cards.index if item.members)
    user.click(user.drawing.to_pixels().map(cards.box(cards.index[rest]).center()))
    names = {None, *(view.branches[node].removeprefix("= ") for node in rest.members)}
    assert user.selected[0].row_ids.tolist() == [row for row, shop in enumerate(shops) if shop in names]


def test_the_depth_can_be_set_before_the_tree_is_first_drawn(qapp):
    drawing = TreeDrawing(samples.tree(40, 1, 3), LIGHT)
    drawing.set_depth(1)
    drawing.place(QRectF(0, 0, 600, 400))
    assert set(drawing.planner.opened) == {0}
