"""Stumps, REP trees, random trees and forests, against WEKA 3.9.7's output and scikit-learn's trees."""

import numpy as np
import pytest
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import galaxy_gui as gx
from galaxy_gui.algorithms.classify.quicksort import MOST_EQUAL, equal_orders, quicksort_order
from galaxy_gui.algorithms.classify.row_seed import row_random
from galaxy_gui.core.data.sparse import sparse_form
from galaxy_gui.core.sampling.java_random import JavaRandom
from tests.algorithms.classify.reading import board, fit
from tests.helpers import mixed, table

WEKA_LINES = {
    ("RandomTree", "weather.numeric"): ["outlook = sunny", "|   humidity < 77.5: yes (2/0)", "Size of the tree: 8"],
    ("REPTree", "labor"): [
        "|   working-hours < 36: good (2.18/1) [1/0]",
        "|   working-hours >= 36: bad (9.82/0.82) [4.32/0.32]",
        "|   statutory-holidays >= 10.5: good (19.5/0) [10.43/1]",
    ],
    ("REPTree", "contact-lenses"): ["|   astigmatism = yes: hard (4/2) [2/0]"],
    ("REPTree -L 2", "cpu"): ["(110/1908.4) [55/760.29]", "MMAX >= 48000: 961.25 (2/13110.25) [2/84681.25]"],
    ("DecisionStump", "labor"): ["pension = none: bad", "pension ≠ none: good", "pension is missing: good", "0.4375"],
    ("DecisionStump", "cpu"): ["MMAX <= 48000: 88.9268", "MMAX > 48000: 961.25"],
    ("RandomForest -O -attribute-importance", "iris"): ["Out-of-bag error: 0.0533", "(   238)  petallength"],
    ("J48 -B", "contact-lenses"): ["|   |   spectacle-prescrip = myope: hard (3.0)", "Size of the tree: 7"],
}


@pytest.mark.parametrize(("spec", "name"), WEKA_LINES)
def test_the_text_has_wekas_figures(spec, name):
    text = fit(spec, gx.sample(name)).text()
    assert [line for line in WEKA_LINES[spec, name] if line not in text] == [], text


def test_equal_values_are_left_in_wekas_order():
    assert quicksort_order(np.zeros(11)).tolist() == [0, 6, 7, 8, 9, 5, 3, 4, 1, 2, 10]
    assert quicksort_order(np.array([0, np.nan, 0, np.nan, 0, np.nan, 0])).tolist() == [0, 4, 6, 2, 5, 1, 3]


@pytest.mark.parametrize(
    ("number", "label", "text"),
    [(0.0078125, "it's", r"0.007813,'it\'s'"), (-4e-7, "a,b", "-0,'a,b'"), (1e21, "é", "1000000000000000000000,é")],
)
def test_a_seed_comes_from_the_row_as_weka_writes_it(number, label, text):
    code = sum(ord(letter) * 31**place for place, letter in enumerate(reversed(text)))
    drawn = row_random(table(x=[number], y=[label]), 5)
    assert drawn.next_signed() == JavaRandom((code + 2**31) % 2**32 - 2**31 + 5).next_signed()


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize("missing", [0, 0.2])
def test_a_binary_tree_that_tries_every_attribute_is_scikit_learns(classes, missing):
    # Too few rows for bins.
    data = mixed(360, nominal=0, classes=classes, missing=missing)
    (member,) = fit("random-forest trees=1 tried=99 max_depth=3", data).members()
    bag = member.rows(data)
    x = np.column_stack([bag.column(index) for index in bag.schema.inputs])
    peer = DecisionTreeClassifier(criterion="entropy", max_depth=3) if classes else DecisionTreeRegressor(max_depth=3)
    peer.fit(x, bag.target, bag.weights)
    # Equally good tests may differ, but leave the same loss.
    loss, expected = (log_loss, peer.predict_proba(x)) if classes else (mean_squared_error, peer.predict(x))
    own, theirs = (loss(bag.target, each, sample_weight=bag.weights) for each in (member.model.scores(bag), expected))
    assert own == pytest.approx(theirs)


@pytest.mark.parametrize("classes", [0, 3])
def test_a_stump_on_weighted_rows_is_scikit_learns(classes):
    weights = np.random.default_rng(1).random(300).round(1)
    data = mixed(300, nominal=0, classes=classes, missing=0).replace(weights=weights)
    x = data.block(data.schema.inputs).T
    peer = DecisionTreeClassifier(criterion="entropy", max_depth=1) if classes else DecisionTreeRegressor(max_depth=1)
    peer.fit(x, data.target, weights)
    np.testing.assert_allclose(
        fit("decision-stump", data).scores(data), (peer.predict_proba if classes else peer.predict)(x)
    )


@pytest.mark.parametrize(
    ("spec", "classes"), [("adaboost", 2), ("logit-boost rounds=3", 3), ("additive-regression", 0)]
)
def test_boosted_stumps_are_those_of_their_own_rows_and_answer_as_trees(spec, classes):
    data = mixed(200, classes=classes, missing=0.1)
    members, unseen = list(fit(spec, data).members()), mixed(90, classes=classes, missing=0.3)
    assert len(members) > 3
    for member in members:
        assert member.model.text() == fit("decision-stump", member.rows(data)).text()
        np.testing.assert_allclose(member.model.scores(unseen).ravel(), member.model.trees.scores(unseen).ravel())


def test_a_forest_tests_one_label_against_the_rest_and_learns_from_gaps():
    labels = ["a", "b", "c", "d", None] * 20
    data = table(x=labels, y=["yes" if label in ("c", None) else "no" for label in labels])
    model = fit("random-forest trees=3", data)
    np.testing.assert_array_equal(model.scores(data).max(axis=1), 1)
    np.testing.assert_array_equal(model.decide(model.scores(data)), data.target)
    assert model.facts()["leaves"] == 9


def test_leaves_keep_their_least_size():
    trees = fit("random-forest trees=5 min_leaf=7", mixed(300, missing=0.1)).trees
    assert trees.weights.min() == 7


@pytest.mark.parametrize("spec", ["random-forest trees=4", "RandomForest -I 4", "bagging bags=4"])
def test_members_open_with_the_bags_that_the_working_shows(spec):
    data = mixed(missing=0.1)
    model = fit(spec, data)
    members, working = list(model.members()), model.explain(data)
    np.testing.assert_allclose(np.mean([each.model.scores(data) for each in members], axis=0), model.scores(data))
    for member, shown in zip(members, working.steps[0].views[0].columns[1:], strict=True):
        bag = member.rows(data)
        np.testing.assert_array_equal(np.bincount(bag.row_ids, bag.weights, len(data)), shown.values)
        np.testing.assert_allclose(member.model.trees.counts[0], bag.label_weights(data.schema.target.name))
    assert "(1 − 1/60)^60 = 0.3648" in board(working)


@pytest.mark.parametrize("spec", ["decision-stump", "rep-tree", "random-tree", "random-forest trees=3"])
@pytest.mark.parametrize(("offset", "unit"), [(1e9, 0.1), (0, 1e-9)])
def test_a_class_in_awkward_units_is_learned(spec, offset, unit):
    data = table(x=[0.0, 1.0] * 20, y=[offset, offset + unit] * 20)
    np.testing.assert_allclose(fit(spec, data).scores(data) - offset, data.target - offset, atol=unit / 1000)


def test_the_working_of_binary_splits_names_the_label():
    data = gx.sample("weather.nominal")
    assert "Why outlook = overcast wins" in board(fit("J48 -B -U", data).explain(data))


@pytest.mark.parametrize("spec", ["RandomForest -I 2", "Bagging -I 2"])
def test_a_run_says_when_its_bags_are_not_wekas(spec):
    data = table(x=[1.0, 2.0, 3.0, 4.0], y=["a", "b", "a", None])
    assert ["without a class" in str(note) for note in fit(spec, data).notes] == [True]
    assert not fit(spec, data.take([0, 1, 2])).notes


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize("missing", [0, 0.2])
def test_a_large_node_finds_the_exact_cut_within_its_bins(classes, missing):
    random = np.random.default_rng(2)
    x = random.random(5000)
    y = np.where(x > 0.3137, 2.0, random.integers(2, size=len(x)))
    x[random.random(len(x)) < missing * (y < 2)] = np.nan
    data = table(noise=random.random(len(x)), x=x, y=[f"k{each}" for each in y] if classes else y)
    (member,) = fit("random-forest trees=1 tried=2 max_depth=1", data).members()
    seen, tree = member.rows(data).column("x"), member.model.trees
    assert tree.thresholds[0] == pytest.approx((seen[seen <= 0.3137].max() + seen[seen > 0.3137].min()) / 2)
    assert tree.missing[0] == (0 if missing else 1)


def test_a_forests_bins_know_nothing_of_the_rows_outside_its_fold():
    data = mixed(3000, missing=0.1)
    fold = data.take(np.flatnonzero(~(data.column(data.schema.numeric_inputs[0]) > 0.5)))
    one, other = (fit("random-forest trees=3", rows).trees for rows in (fold, fold.replace()))
    np.testing.assert_array_equal(one.thresholds, other.thresholds)


def test_a_tree_cuts_rows_whose_ranks_lie_far_apart_as_scikit_learn_does():
    random = np.random.default_rng(3)
    x = random.random((9000, 2)).astype(np.float32).astype(np.float64)
    y = x.sum(axis=1) + random.normal(size=len(x))
    model = fit("random-tree tried=2 min_variance=0 max_depth=9", table(a=x[:, 0], b=x[:, 1], y=y))
    peer = DecisionTreeRegressor(max_depth=9).fit(x, y)
    assert mean_squared_error(y, model.scores(table(a=x[:, 0], b=x[:, 1], y=y))) == pytest.approx(
        mean_squared_error(y, peer.predict(x))
    )


@pytest.mark.parametrize("count", [4, 5, 11, 64, 255])
def test_the_table_of_equal_values_orders_is_quicksorts(count):
    assert equal_orders()[count * MOST_EQUAL :][:count].tolist() == quicksort_order(np.zeros(count)).tolist()


def test_only_wekas_random_tree_counts_rows_again_after_a_gap():
    data = table(x=[None, "a", "a", "b", "b"], y=[0.0, 0, 2, 10, 12])
    assert fit("RandomTree -depth 1", data).scores(data)[[1, 3]] == pytest.approx([3.11, 7.56], abs=0.005)
    assert "(4.5/0.53)" in fit("RandomTree -depth 1", data).text()
    assert fit("random-tree max_depth=1", data).scores(data)[[1, 3]] == pytest.approx([0.8, 8.8])


def test_a_rep_tree_on_weighted_rows_with_gaps_is_pruned_as_wekas():
    data, sizes = gx.sample("vote"), []
    for seed in range(1, 16, 2):
        random = np.random.default_rng(seed)
        weights = random.choice(random.random(3) * 2, len(data))
        sizes.append(fit(f"REPTree -S {seed}", data.replace(weights=weights)).facts()["size"])
    assert sizes == [9, 7, 17, 11, 11, 7, 9, 7]


def test_a_held_out_row_gets_a_leaf_in_a_branch_that_no_other_took():
    data = table(x=["a", "b"] * 15 + ["c"], y=["no", "yes"] * 15 + ["yes"])
    assert "x = c: yes (1/0) [0/0]" in fit("REPTree -S 4", data).text()
    assert "x = c: yes (0/0) [1/0]" in fit("REPTree -S 5", data).text()


def test_one_hot_columns_leave_a_row_plain_and_a_few_sparse_ones_get_a_note():
    data = table(x=list("abcdefgh") * 2, y=["p", "q"] * 8)
    coded = gx.apply_filters(data, ["one-hot"])
    plain = gx.Dataset(coded.schema, coded.columns)
    assert coded.is_sparse.any() and not plain.is_sparse.any()
    assert len({row_random(each, 1).next_signed() for each in (coded, plain)}) == 1
    assert not fit("RandomTree", coded).notes
    data = table(a=np.arange(16.0), b=np.eye(16)[0], y=["p", "q"] * 8)
    partly = data.with_values([(1, sparse_form(data.column("b")))])
    assert ["as sparse" in str(note) for note in fit("RandomTree", partly).notes] == [True]


@pytest.mark.parametrize(("weights", "notes"), [([0.3, 0.1, 0.2], 1), ([0.4, 0.2, 0.2], 0), ([0.3, 0.2, 0.2], 0)])
def test_a_rep_tree_says_when_only_rounding_parts_two_classes(weights, notes):
    data = table(x=[1.0, 1.0, 1.0], y=["a", "b", "b"]).replace(weights=np.array(weights))
    assert len(fit("REPTree -P", data).notes) == notes
